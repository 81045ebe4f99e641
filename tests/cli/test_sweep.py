"""`pyacl-sim sweep`, and the injected failures that it rests on."""

import re

import pytest

import pyacl_sim as acl

PROGRAM = """\
#include <unistd.h>
#include "acl/acl.h"
#define ALLOCATE(p) aclrtMalloc(&p, 64, ACL_MEM_MALLOC_HUGE_FIRST)
int main(void)
{
    void *a = NULL, *b = NULL, *pinned = NULL;
    int status = 1;
    if (aclInit(NULL)) return 1;
    if (aclrtSetDevice(0)) goto finalize;
    if (ALLOCATE(a)) goto reset;
    STEP;
    status = 0;
release:
    aclrtFree(a);
reset:
    aclrtResetDevice(0);
finalize:
    aclFinalize();
    return status;
}
"""


def sweep(shell, step, *options):
    shell.write("main.c", PROGRAM.replace("STEP", step))
    result = shell("sweep", *options, "main.c")
    calls = re.findall(r"^(acl\S+) at (\S+)", result.stdout, re.MULTILINE)
    return result, calls, set(re.findall(r"^  (\w+): ", result.stdout, re.MULTILINE))


@pytest.mark.parametrize(
    "step",
    [
        "if (aclrtMemset(a, 64, 0, 64)) goto release",
        "if (ALLOCATE(b) && ALLOCATE(b)) goto release; aclrtFree(b)",
        "if (aclrtMemsetAsync(a, 64, 0, 64, NULL) || aclrtSynchronizeStream(NULL)) goto release",
    ],
    ids=["checked", "retried", "failed-sync"],
)
def test_handled_failures_are_not_listed(shell, step):
    result, calls, _ = sweep(shell, step)

    assert (result.returncode, calls) == (0, [])
    assert re.fullmatch(r"Calls made to fail: (\d) \(\1 handled\)\.\n", result.stdout)


@pytest.mark.parametrize(
    ("step", "call", "kinds"),
    [
        ("aclrtMemset(a, 64, 0, 64)", "aclrtMemset:1", {"ignored"}),
        ("if (ALLOCATE(b)) goto reset; aclrtFree(b)", "aclrtMalloc:2", {"leak"}),
        ("if (aclrtMemset(a, 64, 0, 64)) { aclrtFree(a); goto release; }", "aclrtMemset:1", {"misuse"}),
        ("aclrtMallocHost(&pinned, 64); *(char *)pinned = 1; aclrtFreeHost(pinned)", "aclrtMallocHost:1", {"crash"}),
        ("if (aclrtMemset(a, 64, 0, 64)) pause()", "aclrtMemset:1", {"hang"}),
    ],
)
def test_a_mishandled_failure_is_listed_at_its_line(shell, step, call, kinds):
    result, calls, found = sweep(shell, step, *(["--timeout", "2"] if "pause" in step else []))

    assert (result.returncode, calls, found) == (66, [(call, "main.c:11")], kinds)
    assert f"pyacl-sim run --fail-call {call} main.c" in result.stdout


def test_a_loop_is_tried_a_few_times(shell):
    result, calls, _ = sweep(shell, "for (int i = 0; i < 500; i++) aclrtMemset(a, 64, 0, 64)", "--repeats", "2")

    assert [call for call, _ in calls] == ["aclrtMemset:1", "aclrtMemset:2"]
    assert "Repeats left out: 498" in result.stdout


def test_a_sample_handles_every_failure(shell, checkout):
    result = shell("sweep", checkout / "samples" / "nonzero.cpp")

    assert (result.returncode, result.stdout) == (0, "Calls made to fail: 15 (15 handled).\n")


def test_a_python_program(shell):
    shell.write("main.py", "from pyacl_sim import *\naclInit(None)\naclFinalize()\n")

    result = shell("sweep", "main.py")

    assert result.stdout.startswith("aclInit:1 at main.py:2\n")
    assert "ignored:" in result.stdout


def test_a_program_that_fails_undisturbed_is_refused(shell):
    result, _, _ = sweep(shell, "goto release")

    assert result.returncode == 2
    assert "fails even undisturbed" in result.stderr


@pytest.mark.acl_settings(fail_call="aclrtMalloc:2")
def test_only_the_chosen_call_fails(device, findings):
    addresses = [acl.c_void_p() for _ in range(3)]

    statuses = [acl.aclrtMalloc(acl.byref(address), 64, acl.ACL_MEM_MALLOC_HUGE_FIRST) for address in addresses]

    assert statuses == [0, 207001, 0]
    assert findings.take("call-refused").call == "aclrtMalloc"
    assert [acl.aclrtFree(address) for address in addresses if address] == [0, 0]
