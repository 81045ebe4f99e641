"""pyacl_sim.checker, and the Python lines that findings point to."""

import sys

import numpy as np
import pytest

from pyacl_sim import *
from pyacl_sim import checker, host_array


def line():
    return sys._getframe(1).f_lineno


def test_a_finding_has_the_callers_stack_without_our_frames(device, findings):
    def helper(tensor):
        return aclrtFree(tensor.address.value + 1), line()

    tensor, allocated = device.empty(64, np.uint8), line()
    (_, inner), outer = helper(tensor), line()

    finding = findings.take("bad-free")
    assert finding.stack[0] == checker.Frame(__file__, inner, "helper")
    assert finding.stack[1].line == outer
    assert finding.related["allocated"].call == "aclrtMalloc"
    assert finding.related["allocated"].stack[0].line == allocated
    assert f"{__file__}:{inner}" in str(finding)


def test_repeats_are_counted_and_other_lines_are_not_repeats(findings):
    for _ in range(3):
        aclrtSetDevice(-1)
    aclrtSetDevice(-1)

    assert [finding.count for finding in checker.findings()] == [3, 1]
    assert checker.count() == 4
    findings.take_all("call-refused")


def test_code_that_comes_and_goes_keeps_its_own_file(findings):
    names = [f"cell {number}" for number in range(20)]
    for name in names:
        exec(compile("aclrtSetDevice(-1)", name, "exec"))
    assert [finding.stack[0].file for finding in findings.take_all("call-refused")] == names


@pytest.mark.parametrize("read", [np.ndarray.tobytes, np.sum], ids=["with the GIL", "without it"])
def test_a_load_from_memory_in_flight_has_its_python_line(device, findings, read):
    source, pinned = device.upload(np.ones(1 << 16, np.uint8)), c_void_p()
    assert aclrtMallocHost(byref(pinned), 1 << 16) == ACL_SUCCESS
    array = host_array(pinned, np.uint8, 1 << 16)
    assert aclrtMemcpyAsync(array, 1 << 16, source.address, 1 << 16, ACL_MEMCPY_DEVICE_TO_HOST, device.stream) == 0

    _, expected = read(array), line()

    assert (__file__, expected) in [(frame.file, frame.line) for frame in findings.take("missing-sync").stack]
    device.synchronize()
    assert aclrtFreeHost(pinned) == ACL_SUCCESS


def test_raising_stops_at_an_error_and_passes_a_warning(device, findings):
    with checker.raising():
        assert aclrtSetDevice(-1) == ACL_ERROR_RT_INVALID_DEVICEID
        with pytest.raises(checker.FindingError, match=r"error\[invalid-handle\]") as raised:
            aclrtSynchronizeEvent(device.stream)
        device.synchronize()
        with checker.raising(warnings=True), pytest.raises(checker.FindingError, match="call-refused"):
            aclrtCreateBinary(None, 0)
    assert aclrtSynchronizeEvent(device.stream) == ACL_ERROR_RT_INVALID_HANDLE

    assert raised.value.finding == findings.take("invalid-handle")
    findings.take_all()


def test_reset_forgets_findings_and_resources(simulator):
    assert aclCreateIntArray([1], 1)
    checker.report_leaks()
    assert [finding.rule for finding in checker.findings()] == ["leak"]

    checker.reset()

    checker.report_leaks()
    assert checker.findings() == []
