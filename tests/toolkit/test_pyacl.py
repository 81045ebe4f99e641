"""Programs for the vendor's Python module, under `pyacl-sim run`."""

import json
import subprocess
import sys
import textwrap

import pytest

PROLOGUE = """\
import acl
import numpy as np

def ok(result):
    *values, status = result if isinstance(result, tuple) else (result,)
    assert status == 0 and type(status) is int, acl.get_recent_err_msg()
    return values[0] if len(values) == 1 else values

ok(acl.init(""))
ok(acl.rt.set_device(0))
context = ok(acl.rt.get_context())
stream = ok(acl.rt.create_stream())
device, host = ok(acl.rt.malloc(4096, 0)), ok(acl.rt.malloc_host(4096))
"""
EPILOGUE = """
ok(acl.rt.free(device)), ok(acl.rt.free_host(host)), ok(acl.rt.destroy_stream(stream))
ok(acl.rt.reset_device(0)), ok(acl.finalize())
"""


@pytest.fixture
def run(tmp_path):
    def execute(body):
        (tmp_path / "main.py").write_text(PROLOGUE + textwrap.dedent(body) + EPILOGUE)
        command = [sys.executable, "-m", "pyacl_sim", "run", "--report", "report.json", "main.py"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
        return result, json.loads((tmp_path / "report.json").read_text())["findings"]

    return execute


def test_round_trip_with_events_and_queries(run):
    result, findings = run("""
        data = np.arange(1024, dtype=np.float32)
        start, end = ok(acl.rt.create_event()), ok(acl.rt.create_event_with_flag(9))
        ok(acl.rt.memcpy(device, 4096, acl.util.bytes_to_ptr(data.tobytes()), 4096, 1))
        ok(acl.rt.record_event(start, 0)), ok(acl.rt.stream_wait_event(stream, start))
        ok(acl.rt.memset_async(device, 4096, 0, 8, stream))
        ok(acl.rt.memcpy_async(host, 4096, device, 4096, 2, stream))
        ok(acl.rt.record_event(end, stream))
        while ok(acl.rt.query_event_status(end)) != 1:
            pass
        last, elapsed = acl.util.ptr_to_bytes(host + 4092, 4), ok(acl.rt.event_elapsed_time(start, end))
        print(acl.util.ptr_to_numpy(host, (2, 2), 11).tolist(), last == data[-1].tobytes())
        print(type(elapsed).__name__, ok(acl.rt.get_device_count()), acl.get_version())
        free, total = ok(acl.rt.get_mem_info(1))
        print(total - free, ok(acl.rt.get_run_mode()), ok(acl.rt.device_can_access_peer(0, 1)), acl.get_soc_name())
        ok(acl.rt.destroy_event(start)), ok(acl.rt.destroy_event(end))
    """)
    assert result.stdout.splitlines() == [
        "[[0.0, 0.0], [2.0, 3.0]] True",
        "float 2 (1, 17, 0, 0)",
        "4128 1 1 Ascend910B1",
    ], result.stderr
    assert (result.returncode, findings) == (0, [])


def test_callbacks_on_a_report_thread(run):
    result, findings = run("""
        def serve(arguments):
            acl.rt.set_context(arguments[0])
            while arguments[1]:
                acl.rt.process_report(10)

        state = [context, True]
        thread = ok(acl.util.start_thread(serve, state))
        ok(acl.rt.subscribe_report(thread, stream))
        ok(acl.rt.launch_callback(print, [1, "two"], 1, stream))
        ok(acl.rt.synchronize_stream(stream)), ok(acl.rt.unsubscribe_report(thread, stream))
        state[1] = False
        ok(acl.util.stop_thread(thread))
    """)
    assert (result.stdout, result.returncode, findings) == ("[1, 'two']\n", 0, []), result.stderr


def test_failures_are_statuses_and_findings_name_the_programs_line(run):
    result, findings = run("""\
        acl.rt.memcpy_async(host, 4096, device, 4096, 2, stream)
        acl.util.ptr_to_bytes(host, 8)
        print(acl.rt.malloc(0, 0), acl.rt.synchronize_stream(stream))
    """)
    first = PROLOGUE.count("\n") + 1
    places = [(finding["rule"], finding["stack"][0]["line"]) for finding in findings]
    assert (result.stdout, result.returncode) == ("(0, 100000) 0\n", 66)
    assert places == [("missing-sync", first + 1), ("call-refused", first + 2)]


def test_what_is_not_simulated_says_so(run):
    assert "pyacl-sim has no acl.mdl" in run("acl.mdl.load_from_file('resnet.om')")[0].stderr
