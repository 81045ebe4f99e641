"""Runs the hardening programs briefly. .ci/sanitize runs them again, against toolkits built with sanitizers.

HARDENING_TOOLKIT and HARDENING_SANITIZE name such a toolkit and its sanitizers. HARDENING_EFFORT=60 makes it a minute
of stress for each schedule and over a million fuzzed calls.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pyacl_sim._toolkit import home
from tests.hardening import fuzz_calls

HERE = Path(__file__).parent
SAMPLES = sorted((HERE.parents[1] / "samples").glob("*.cpp"))
TOOLKIT = Path(os.environ.get("HARDENING_TOOLKIT") or home())
SANITIZE = os.environ.get("HARDENING_SANITIZE")
EFFORT = int(os.environ.get("HARDENING_EFFORT", "0"))

unsanitized = pytest.mark.skipif(bool(SANITIZE), reason="a sanitizer does this job in its own way")


def build(folder, *sources, compiler="cc"):
    flags = ["-g", "-w", "-D_GNU_SOURCE", "-pthread", f"-I{HERE}", f"-I{TOOLKIT}/include"]
    flags += [f"-fsanitize={SANITIZE}", "-no-pie"] if SANITIZE else []
    links = [f"-L{TOOLKIT}/lib64", f"-Wl,-rpath,{TOOLKIT}/lib64", "-lascendcl", "-ldl", "-lm"]
    subprocess.run([compiler, *flags, *sources, "-o", folder / "program", *links], check=True)
    return folder / "program"


def run(*command, **variables):
    variables = {name: value for name, value in os.environ.items() if name != "LD_LIBRARY_PATH"} | variables
    variables |= {"UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1"}
    result = subprocess.run(
        [str(word) for word in command], env=variables, capture_output=True, text=True, timeout=120 + 20 * EFFORT
    )
    assert result.returncode == 0, result.stdout + result.stderr[-5000:]
    return result.stdout


def test_eight_threads_on_two_devices(tmp_path):
    program = build(tmp_path, HERE / "stress.c")
    for schedule in "eager", "lazy", "random":
        run(program, EFFORT, PYACL_SIM_SCHEDULE=schedule)


@pytest.mark.skipif(SANITIZE == "thread", reason="its wrong programs race on purpose")
def test_no_order_of_calls_crashes_or_hangs(tmp_path):
    (tmp_path / "calls.c").write_text(fuzz_calls.source(TOOLKIT / "include"))
    program, calls = build(tmp_path, HERE / "fuzz.c", tmp_path / "calls.c"), 20_000 * (1 + EFFORT)
    # Arrays from aclGetViewShape are for delete[], which C lacks.
    options = "alloc_dealloc_mismatch=0:allocator_may_return_null=1:use_sigaltstack=0"
    successes = run(program, EFFORT, calls, PYACL_SIM_QUIET="1", PYACL_SIM_MEMORY="64M", ASAN_OPTIONS=options)
    assert calls / 5 < int(successes) < calls * 4 / 5


@unsanitized
def test_every_host_allocation_may_fail(tmp_path):
    assert int(run(build(tmp_path, HERE / "scarcity.c"), PYACL_SIM_QUIET="1", PYACL_SIM_THREADS="2")) > 100


@pytest.mark.skipif(not SANITIZE, reason="tests/cli runs them without sanitizers")
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_sample_is_clean(tmp_path, sample):
    assert run(build(tmp_path, sample, compiler="c++"), PYACL_SIM_EXIT_STATUS="66", PYACL_SIM_STRICT="1")


@unsanitized
@pytest.mark.parametrize(
    "launcher",
    [["valgrind", "-q", "--error-exitcode=9"], ["taskset", "-c", min(os.sched_getaffinity(0))]],
    ids=["valgrind", "one-cpu"],
)
def test_confined_process(tmp_path, launcher):
    if not shutil.which(launcher[0]):
        pytest.skip(f"needs {launcher[0]}")
    program = build(tmp_path, HERE.parents[1] / "samples/gaussian_sort.cpp", compiler="c++")
    assert run(*launcher, program).splitlines() == [f"sortedGsIds[{i}] is: 1" for i in range(10)]


@unsanitized
def test_loading_and_unloading():
    code = f"""if True:
        import ctypes, _ctypes
        for _ in range(3):
            library = ctypes.CDLL({str(TOOLKIT / "lib64/libascendcl.so")!r})
            work = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: print("ran"))
            steps = [library.aclInit(None), library.aclrtSetDevice(0), library.aclrtLaunchHostFunc(None, work, None)]
            print(steps + [library.aclrtResetDevice(0), library.aclFinalize()])
            _ctypes.dlclose(library._handle)
    """
    assert run(sys.executable, "-c", code) == "ran\n[0, 0, 0, 0, 0]\n" * 3
