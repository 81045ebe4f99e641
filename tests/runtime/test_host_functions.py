import numpy as np
import pytest

from pyacl_sim import *
from tests.runtime.calls import answer

pytestmark = pytest.mark.acl_allow("call-refused")


def test_finite_halves_widen_exactly():
    bits = np.arange(0, 1 << 16, 7, dtype=np.uint16)
    bits = bits[np.isfinite(bits.view(np.float16))]
    assert [aclFloat16ToFloat(half) for half in bits] == bits.view(np.float16).tolist()


def test_top_exponent_is_an_ordinary_one():
    assert [aclFloat16ToFloat(half) for half in (0x7C00, 0xFC00, 0x7E00)] == [65536, -65536, 98304]


def test_floats_round_to_nearest_even():
    rng = np.random.default_rng(1)
    values = np.float32(rng.standard_normal(3000) * 10.0 ** rng.integers(-9, 4, 3000))
    values = np.append(values, np.float32([2049, 2051, -0.0, 2.0**-25, 65519]))
    assert [aclFloatToFloat16(value) for value in values] == values.astype(np.float16).view(np.uint16).tolist()


def test_what_is_not_finite_saturates():
    assert [aclFloatToFloat16(x) for x in (1e9, np.inf, np.nan, -np.inf, -np.nan)] == [0x7BFF] * 3 + [0xFBFF] * 2


def test_dtype_sizes():
    sizes = {ACL_STRING: 0, ACL_DT_UNDEFINED: 0, ACL_INT4: 1, ACL_BOOL: 1, ACL_BF16: 2, ACL_COMPLEX32: 4}
    sizes |= {ACL_COMPLEX128: 16, ACL_FLOAT4_E2M1: 8, 1000: 8}
    assert {dtype: aclDataTypeSize(dtype) for dtype in sizes} == sizes


def test_data_buffer():
    buffer = aclCreateDataBuffer(None, 0)
    assert aclUpdateDataBuffer(buffer, 64, 2**32 + 5) == 0
    assert (aclGetDataBufferAddr(buffer).value, aclGetDataBufferSize(buffer), aclGetDataBufferSizeV2(buffer)) == (
        64,
        5,
        2**32 + 5,
    )
    assert [aclDestroyDataBuffer(buffer), aclDestroyDataBuffer(None), aclGetDataBufferSize(None)] == [0, 100000, 0]


def test_versions():
    parts, text = [c_int32() for _ in range(3)], create_string_buffer(128)
    assert aclrtGetVersion(*map(byref, parts)) == aclsysGetVersionStr("runtime", text) == 0
    assert ([part.value for part in parts], text.value) == ([1, 17, 0], b"9.1.0")
    assert answer(aclsysGetVersionNum, c_int32, "runtime") == 90100000
    assert [aclsysGetVersionStr("other", text), aclsysGetVersionStr(None, text)] == [100003, 100000]
    assert answer(aclGetCannAttribute, c_int32, ACL_CANN_ATTR_BF16) == 1


def test_allocator_is_stored_for_its_stream(device):
    descriptor, found, owner = aclrtAllocatorCreateDesc(), aclrtAllocatorDesc(), aclrtAllocator()

    def look_up():
        return aclrtAllocatorGetByStream(device.stream, byref(found), byref(owner), None, None, None, None)

    assert [aclrtAllocatorRegister(device.stream, descriptor), look_up()] == [100000, 100000]
    assert aclrtAllocatorSetObjToDesc(descriptor, 42) == 0
    for setter in (
        aclrtAllocatorSetAllocFuncToDesc,
        aclrtAllocatorSetFreeFuncToDesc,
        aclrtAllocatorSetGetAddrFromBlockFuncToDesc,
    ):
        assert setter(descriptor, print) == 0
    assert [aclrtAllocatorRegister(None, descriptor), aclrtAllocatorRegister(device.stream, descriptor)] == [100000, 0]
    assert (look_up(), found, owner.value) == (0, descriptor, 42)
    assert [aclrtAllocatorUnregister(device.stream), aclrtAllocatorUnregister(device.stream), look_up()] == [
        0,
        0,
        100000,
    ]
    assert aclrtAllocatorDestroyDesc(descriptor) == 0
