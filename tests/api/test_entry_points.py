"""What the generated entry points do before, or instead of, an implementation."""

import pytest

from pyacl_sim import *

WILD = 0x10


def wild(ctype):
    return cast(WILD, POINTER(ctype))


def test_a_function_that_needs_a_card_is_refused_with_the_reason(findings):
    assert aclrtBinaryLoadFromFile("kernel.o", None, byref(aclrtBinHandle())) == ACL_ERROR_RT_FEATURE_NOT_SUPPORT
    assert "device binaries" in findings.take("call-refused").message


def test_a_refused_function_that_returns_a_pointer_gives_null(findings):
    assert not aclrtCreateBinary(b"\x7fELF", 4)
    assert not aclrtCreateStreamConfigHandle()
    assert len(findings.take_all("call-refused")) == 2


@pytest.mark.parametrize(
    ("call", "parameter", "result"),
    [
        (lambda: aclrtGetDeviceCount(wild(c_uint32)), "count", ACL_ERROR_INVALID_PARAM),
        (lambda: aclInit(c_char_p(WILD)), "configPath", ACL_ERROR_INVALID_PARAM),
        (lambda: aclGetViewOffset(None, wild(c_int64)), "offset", ACLNN_ERR_PARAM_INVALID),
        (lambda: aclCreateIntArray(wild(c_int64), 2), "value", None),
        (lambda: aclCreateIntArray(pointer(c_int64()), 2**61), "value", None),
    ],
)
def test_a_wild_pointer_is_refused_by_name(findings, call, parameter, result):
    assert call() == result
    assert f": {parameter} is 0x" in findings.take("call-refused").message


def test_a_device_address_is_no_place_for_an_output(device, findings):
    address = device.empty(4, "uint32").address
    assert aclrtGetDeviceCount(cast(address, POINTER(c_uint32))) == ACL_ERROR_INVALID_PARAM
    assert {finding.rule for finding in findings.take_all()} == {"host-dereference", "call-refused"}
