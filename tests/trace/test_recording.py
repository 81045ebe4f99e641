"""What a trace holds. The files are read as plain JSON, as docs/trace.md describes them."""

import base64
import json
import re
import signal
import sys

import numpy as np
import pytest

from pyacl_sim._trace import schema

OPENING = "import numpy as np\nfrom pyacl_sim import *\naclInit(None)\naclrtSetDevice(0)\n"


class Recorded:
    def __init__(self, path, process=0):
        self.document = json.loads(path.read_text(encoding="utf-8"))
        schema.check_document(self.document)
        self.events = self.document["processes"][process]["events"]

    def all(self, kind, /, **members):
        return [each for each in self.events if each["event"] == kind and members.items() <= each.items()]

    def one(self, kind, /, **members):
        (event,) = self.all(kind, **members)
        return event

    def of(self, name, kind):
        """The event of this kind that belongs to the only call of a function."""
        return self.one(kind, call=self.one("call", name=name)["call"])

    def lines(self, call):
        """The text of each line of its stack."""
        sources = self.document["sources"]
        frames = [frame for frame in self.one("site", site=call["site"])["stack"] if frame.get("file") in sources]
        return [sources[frame["file"]].split("\n")[frame["line"] - 1].strip() for frame in frames]


@pytest.fixture
def two_streams(recorded, programs):
    return Recorded(recorded(programs / "two_streams.py"))


@pytest.fixture
def record(shell):
    def run(body, **variables):
        shell.write("main.py", OPENING + "\n".join(body))
        result = shell("run", "--trace", "trace.json", "main.py", **variables)
        assert "Traceback" not in result.stderr
        return Recorded(shell.folder / "trace.json")

    return run


def bytes_of(copy):
    return b"".join(map(base64.b64decode, copy["rows"]))


def test_each_call_has_its_line_and_its_status(two_streams):
    calls = two_streams.all("call")

    assert [call["call"] for call in calls] == list(range(1, 29))
    for call in calls:
        assert f"{call['name']}(" in two_streams.lines(call)[0]
        ending = two_streams.one("return", call=call["call"])
        assert (ending["status"], call["thread"]) == (0, 1)
        assert ending["time"] >= call["time"]
    assert two_streams.lines(two_streams.all("call", name="aclrtMalloc")[1])[1] == "yAddr, y = tensor(ACL_FLOAT16, 16)"


def test_native_calls_have_their_lines_too(recorded, programs):
    trace = Recorded(recorded(programs / "long_run.c"))

    assert [f"{call['name']}(" in trace.lines(call)[0] for call in trace.all("call")] == [True] * 16


def test_arguments_are_decoded(two_streams):
    memory = two_streams.one("open", type="device memory", bytes=16)["object"]
    out = two_streams.one("call", name="aclnnExpGetWorkspaceSize")["arguments"]["out"]

    assert two_streams.one("call", name="aclrtMemcpy")["arguments"] == {
        "dst": "host",
        "destMax": 16,
        "src": {"object": memory, "offset": 0},
        "count": 16,
        "kind": "ACL_MEMCPY_DEVICE_TO_HOST",
    }
    assert out == {
        "object": two_streams.all("open", type="aclTensor")[1]["object"],
        "dtype": "ACL_FLOAT16",
        "shape": [2, 4],
        "strides": [4, 1],
        "offset": 0,
        "format": "ACL_FORMAT_ND",
        "storage": [2, 4],
        "address": {"object": memory, "offset": 0},
    }


def test_numbers_that_json_lacks_and_wild_handles_are_recorded(record):
    trace = record(
        [
            "aclCreateFloatArray(np.float32([0.1, -0.0, np.inf, np.nan]), 4)",
            "aclCreateScalar(np.int64([-(2**63)]), ACL_INT64)",
            "aclrtSynchronizeStream(aclrtStream(12345))",
        ]
    )

    assert trace.of("aclCreateFloatArray", "return")["result"]["items"] == [0.1, "-0", "inf", "nan"]
    assert trace.of("aclCreateScalar", "return")["result"]["value"] == -(2**63)
    assert trace.one("call", name="aclrtSynchronizeStream")["arguments"] == {"stream": "unknown"}
    assert trace.of("aclrtSynchronizeStream", "return")["status"] != 0


def test_a_plan_has_its_steps_and_its_workspace_layout(two_streams):
    plan = two_streams.of("aclnnExpGetWorkspaceSize", "plan")
    (slot,) = [each for each in plan["intermediates"] if "offset" in each]

    assert plan["steps"] == ["Exp", "Cast", "ViewCopy"]
    assert plan["workspace"] == two_streams.of("aclnnExpGetWorkspaceSize", "return")["outputs"]["workspaceSize"]
    assert (slot["first_step"], slot["last_step"], slot["dtype"], slot["shape"]) == (0, 1, "ACL_FLOAT", [2, 4])
    assert slot["offset"] + 32 <= slot["offset"] + slot["bytes"] <= plan["workspace"]


@pytest.mark.parametrize("schedule", ["eager", "lazy"])
def test_tasks_have_streams_cores_and_ordering_edges(recorded, programs, schedule):
    trace = Recorded(recorded(programs / "two_streams.py", "--schedule", schedule))
    first, second = (trace.one("stream", name=f"stream {number}")["stream"] for number in (1, 2))
    tasks = trace.all("queue")
    runs = [trace.one("run", task=task["task"]) for task in tasks]

    assert [(task["kind"], task["stream"], task["position"]) for task in tasks] == [
        ("work", first, 1),
        ("record", first, 2),
        ("wait", second, 1),
        ("work", second, 2),
    ]
    assert trace.one("order") == {"event": "order", "first": [first, 2], "then": [second, 1]}
    assert [sync["tasks"][0] for sync in trace.all("sync")[:2]] == [[first, 2], [second, 2]]
    assert {use["name"]: use["usage"] for use in tasks[3]["uses"]} == {
        "self": "read",
        "out": "write",
        "workspace": "scratch",
    }
    assert runs[0]["end"] <= runs[3]["begin"] <= runs[3]["end"]
    assert (runs[3]["cores"], runs[3]["blocks"]) == (1, 1)


def test_every_object_is_opened_and_closed_once(two_streams):
    opened, closed = ([each["object"] for each in two_streams.all(kind)] for kind in ("open", "close"))

    assert opened == sorted(closed) == list(range(1, 12))
    assert two_streams.of("aclnnExp", "close")["object"] == two_streams.one("open", type="aclOpExecutor")["object"]


def test_a_finding_is_recorded_at_its_site(two_streams):
    finding = two_streams.one("finding")

    assert finding["entry"]["rule"] == "missing-sync"
    assert finding["site"] == two_streams.one("call", name="aclrtMemcpy")["site"]


def test_threads_are_told_apart(recorded, programs):
    trace = Recorded(recorded(programs / "tangle.py"))

    assert [call["name"] for call in trace.all("call", thread=2)] == [
        "aclrtSetDevice",
        "aclrtMemsetAsync",
        "aclrtRecordNotify",
        "aclrtResetDevice",
    ]


COPIES = [
    "p, data = c_void_p(), np.arange(100, dtype=np.uint8)",
    "aclrtMalloc(byref(p), 100, ACL_MEM_MALLOC_HUGE_FIRST)",
    "aclrtMemcpy(p, 100, data, 100, ACL_MEMCPY_HOST_TO_DEVICE)",
    "aclrtMemcpyAsync(data, 100, p, 100, ACL_MEMCPY_DEVICE_TO_HOST, None)",
    "aclrtSynchronizeStream(None)",
    "aclrtMemcpy2d(np.empty(6, np.uint8), 2, p, 10, 2, 3, ACL_MEMCPY_DEVICE_TO_HOST)",
    "data[99] = 0",
    "aclrtMemcpy(p, 100, data, 100, ACL_MEMCPY_HOST_TO_DEVICE)",
]


def test_data_that_crosses_is_kept_and_digested(record):
    up, down, rows, changed = record(COPIES).all("data")

    assert [each["to"] for each in (up, down, rows)] == ["device", "host", "host"]
    assert bytes_of(up) == bytes_of(down) == np.arange(100, dtype=np.uint8).tobytes()
    assert (list(bytes_of(rows)), rows["pitch"]) == ([0, 1, 10, 11, 20, 21], 10)
    assert up["digest"] == down["digest"] != changed["digest"]


def test_the_digest_covers_what_there_is_no_room_for(record):
    copies = record(COPIES, PYACL_SIM_TRACE_DATA="64").all("data")

    assert sum(len(bytes_of(each)) for each in copies) <= 64
    assert copies[0]["digest"] == copies[1]["digest"] != copies[3]["digest"]


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("abort();", 128 + signal.SIGABRT),
        ("raise(SIGKILL);", 128 + signal.SIGKILL),
        ("*(volatile int *)p = 1;", 128 + signal.SIGSEGV),
        ("_exit(3);", 3),
    ],
)
def test_the_trace_survives_a_crash(shell, ending, status):
    shell.write_c(f'aclrtMalloc(&p, 8, ACL_MEM_MALLOC_HUGE_FIRST);\nputs("last words");\nfflush(stdout);\n{ending}')

    result = shell("run", "--trace", "trace.json", "main.c")

    trace = Recorded(shell.folder / "trace.json")
    assert [call["name"] for call in trace.all("call")] == ["aclInit", "aclrtSetDevice", "aclrtMalloc"]
    assert (result.returncode, result.stdout) == (status, "last words\n")
    assert (trace.document["status"], trace.document["output"]) == (status, "last words\n")
    assert f"exit status {status}" in shell("view", "trace.json").stdout


def test_the_file_is_whole_while_the_program_runs_and_needs_no_runner(shell):
    shell.write(
        "main.py", OPENING + "import os, shutil\nshutil.copy('raw.json', 'early.json')\nos.kill(os.getpid(), 9)"
    )

    shell.execute([sys.executable, "main.py"], PYACL_SIM_TRACE="raw.json")

    for name in ("early.json", "raw.json"):
        assert [call["name"] for call in Recorded(shell.folder / name).all("call")] == ["aclInit", "aclrtSetDevice"]
    assert shell("view", "raw.json").stdout == "Wrote raw.html: 2 calls, no findings.\n"


def test_a_trace_that_cannot_be_written_in_full_says_so(shell):
    limit = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))\n"
    shell.write("main.py", OPENING + limit + "for _ in range(200):\n    assert aclrtSynchronizeDevice() == 0")

    result = shell.execute([sys.executable, "main.py"], PYACL_SIM_TRACE="raw.json")

    assert result.returncode == 0
    assert "raw.json ends early" in result.stderr
    assert Recorded(shell.folder / "raw.json").document["processes"][0]["complete"] is False
    assert "raw.json is incomplete" in shell("compare", "raw.json", "raw.json").stderr
    assert "raw.json ends early" in shell("view", "raw.json").stderr


def test_each_process_of_a_run_is_recorded(shell):
    shell.write("child.py", "from pyacl_sim import *\naclrtGetSocName()")
    shell.write("main.py", OPENING + "import subprocess, sys\nsubprocess.run([sys.executable, 'child.py'])")

    shell("run", "--trace", "trace.json", "main.py")

    names = [[call["name"] for call in Recorded(shell.folder / "trace.json", index).all("call")] for index in (0, 1)]
    assert names == [["aclInit", "aclrtSetDevice"], ["aclrtGetSocName"]]


def test_the_manual_names_every_event_and_member(recorded, programs, checkout):
    manual = (checkout / "docs" / "trace.md").read_text(encoding="utf-8")
    rows = dict(re.findall(r"^\| `(\w+)` \|(.*)$", manual.partition("### Events")[2], re.MULTILINE))

    for name in ("two_streams.py", "tangle.py"):
        for event in Recorded(recorded(programs / name)).events:
            assert set(event) - {"event"} <= set(re.findall(r"`(\w+)`", rows[event["event"]])), event
