"""`run --narrate`."""

import re
import sys


def told(result):
    """Each line that begins with a place, as that place and the rest."""
    return re.findall(r"^(\S[^:\n]*:\d+) +(.*)$", result.stderr, re.MULTILINE)


def test_each_call_is_told_in_one_line(shell, programs):
    result = shell("run", "--narrate", programs / "two_streams.py")

    source = (programs / "two_streams.py").read_text(encoding="utf-8").splitlines()
    calls = [(place, text) for place, text in told(result) if text.startswith("acl")]
    assert len(calls) == 28
    for place, text in calls:
        assert f"{text.split()[0]}(" in source[int(place.removeprefix("two_streams.py:")) - 1]
    assert {
        "aclrtMalloc allocates memory 2: 16 bytes on device 0",
        "aclCreateTensor makes tensor 2 (float16 [2, 4] in memory 2)",
        "aclrtStreamWaitEvent queues on stream 2: holds later work back until event 1 is reached",
        "aclnnExp queues on stream 2: runs Exp as executor 1 planned",
        "aclrtMemcpy copies 16 bytes from memory 2 to host memory",
    } <= {text for _, text in calls}
    assert re.search(r"aclrtMemcpy copies .*\ntwo_streams.py:\d+ +error\[missing-sync\]", result.stderr)
    assert (result.stdout, result.returncode) == ("", 66)


def test_threads_refusals_and_leaks_are_told(shell, programs):
    lines = [text for _, text in told(shell("run", "--narrate", programs / "tangle.py"))]

    assert "[thread 2] aclrtRecordNotify queues on stream 1: signals notify 1" in lines
    assert any(re.match(r"aclrtMemset fails with ACL_ERROR_\w+ \(\d+\), given .*maxCount = 8", text) for text in lines)
    assert any(text.startswith("warning[leak]") for text in lines)


def test_a_call_is_told_before_the_program_goes_on(shell):
    shell.write_c('fputs("between\\n", stderr);\nputs("output");\naclrtSynchronizeDevice();', "my 程序.c")

    result = shell("run", "--narrate", "--trace", "trace.json", "my 程序.c")

    line = shell.line_of("aclrtSynchronizeDevice", "my 程序.c")
    assert re.search(rf"aclrtSetDevice .*\nbetween\nmy 程序.c:{line} +aclrtSynchronizeDevice waits", result.stderr)
    assert (result.stdout, result.returncode) == ("output\n", 0)
    assert "5 calls" in shell("view", "trace.json").stdout


def test_a_call_that_never_returns_is_told(shell):
    shell.write_c("""
        aclrtLaunchHostFunc(NULL, (aclrtHostFunc)pause, NULL);
        alarm(1);
        aclrtSynchronizeDevice();
    """)

    result = shell("run", "--narrate", "main.c")

    assert "never returns" in told(result)[-1][1]
    assert "SIGALRM" in result.stderr


def test_later_processes_are_labelled(shell):
    shell.write("main.py", "from pyacl_sim import *\naclrtGetSocName()")

    result = shell(
        "run", "--narrate", "--soc", "Ascend910B4", "sh", "--", "-c", '"$0" main.py; "$0" main.py', sys.executable
    )

    sentence = 'aclrtGetSocName gives result = "Ascend910B4"'
    assert told(result) == [("main.py:2", sentence), ("main.py:2", f"[process 2] {sentence}")]


def test_a_file_name_cannot_command_the_terminal(shell):
    shell.write("a\x1b[2Jb.py", "from pyacl_sim import *\naclrtGetSocName()")

    assert shell("run", "--narrate", "a\x1b[2Jb.py").stderr.startswith(r"a\x1b[2Jb.py:2 ")
