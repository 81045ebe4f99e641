"""What Python may pass for each kind of C parameter, and what it is told otherwise."""

import array
import gc

import ml_dtypes
import numpy as np
import pytest

from pyacl_sim import *
from pyacl_sim import host_array

HUGE_FIRST, UP, DOWN = ACL_MEM_MALLOC_HUGE_FIRST, ACL_MEMCPY_HOST_TO_DEVICE, ACL_MEMCPY_DEVICE_TO_HOST
BYTES = bytes(range(16))


def describe(shape, rank=None, strides=None):
    rank = len(shape) if rank is None else rank
    return aclCreateTensor(shape, rank, ACL_FLOAT, strides, 0, ACL_FORMAT_ND, None, 0, None)


def read_only(values):
    values.flags.writeable = False
    return values


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: aclrtCreateStream(aclrtStream()), TypeError, "aclrtCreateStream: stream .* byref"),
        (lambda: aclrtMalloc(c_void_p(), 8, HUGE_FIRST), TypeError, "devPtr .* byref"),
        (lambda: aclrtGetDevice(0), TypeError, r"deviceId must be byref\(c_int32\(\)\), not int"),
        (lambda: aclrtGetDevice([0]), TypeError, "deviceId must be byref"),
        (lambda: aclrtGetDevice(np.int32(0)), ValueError, "deviceId .* writable"),
        (lambda: aclrtGetMemInfo(0, byref(c_int32()), None), TypeError, "free must point to c_uint64, not to c_int32"),
        (lambda: aclrtGetDevice(np.zeros(1, np.float32)), TypeError, "deviceId must point to c_int32, not to float32"),
        (lambda: aclrtMalloc(byref(c_void_p()), 8.0, HUGE_FIRST), TypeError, "size must be an integer, not float"),
        (lambda: aclrtMalloc(byref(c_void_p()), -1, HUGE_FIRST), ValueError, "size must be from 0"),
        (lambda: aclrtSetDevice(2**31), ValueError, "deviceId must be from"),
        (lambda: aclrtSetDevice("0"), TypeError, "deviceId must be an integer, not str"),
        (lambda: aclrtSynchronizeStream(byref(aclrtStream())), TypeError, r"stream .* not byref\(aclrtStream\)"),
        (lambda: aclDestroyTensor(aclScalar()), TypeError, "tensor must be an aclTensor, not aclScalar"),
        (lambda: aclFloatToFloat16("1"), TypeError, "value must be a real number"),
        (lambda: aclInit(1), TypeError, "configPath must be a str"),
        (lambda: aclInit("a\0b"), ValueError, "configPath holds a null"),
        (lambda: describe([2, 3], rank=3), ValueError, "viewDims has 2 elements, but the call reads 3"),
        (lambda: describe([2, 3], strides=[1]), ValueError, "stride has 1 elements"),
        (lambda: describe([2, 3.5]), TypeError, r"viewDims\[1\] must be an integer"),
        (lambda: describe([2**63]), ValueError, r"viewDims\[0\] must be from"),
        (lambda: describe(5, rank=1), TypeError, "viewDims must be a sequence"),
        (lambda: describe((c_int32 * 2)(2, 3)), TypeError, "viewDims must point to c_int64"),
        (lambda: aclCreateTensorList([aclScalar()], 1), TypeError, r"value\[0\] must be an aclTensor"),
        (lambda: aclCreateScalar(byref(c_float()), ACL_DOUBLE), ValueError, "value holds 4 bytes"),
        (lambda: aclCreateScalar(300, ACL_INT8), ValueError, "value is 300"),
        (lambda: aclCreateScalar(1.5, ACL_INT32), ValueError, "value is 1.5"),
        (lambda: aclrtMemcpy(1, 8, [1.0, 2.0], 8, UP), TypeError, "src must be .* not list"),
        (lambda: aclrtMemcpy(1, 8, np.array([None]), 8, UP), TypeError, "src is an array of Python objects"),
        (lambda: aclrtMemcpy(1, 17, BYTES, 17, UP), ValueError, "src holds 16 bytes, but the call reads 17"),
        (lambda: aclrtMemcpy(byref(c_int64(), 4), 8, 1, 8, DOWN), ValueError, "dst holds 4 bytes"),
        (lambda: aclrtMemcpy(BYTES, 8, 1, 8, DOWN), ValueError, "dst .* writable"),
        (lambda: aclrtMemcpy(read_only(np.zeros(4)), 8, 1, 8, DOWN), ValueError, "dst .* writable"),
        (lambda: aclrtMemcpy(np.zeros(4)[::2], 8, 1, 8, DOWN), ValueError, "dst .* contiguous"),
        (lambda: aclrtMemcpy(np.zeros((2, 2)).T, 8, 1, 8, DOWN), ValueError, "dst .* contiguous"),
        (lambda: aclrtMemcpy(memoryview(bytearray(16))[::2], 8, 1, 8, DOWN), ValueError, "dst .* contiguous"),
        (lambda: aclrtMemcpy2d(1, 8, BYTES, 7, 3, 3, UP), ValueError, "src holds 16 bytes, but the call reads 17"),
        (lambda: aclrtMemcpyBatchV2([1], [17], [BYTES], [17], 1, None, None, 0), ValueError, r"srcs\[0\] holds 16"),
        (lambda: aclsysGetVersionStr("runtime", create_string_buffer(8)), ValueError, "versionStr holds 8 bytes"),
        (lambda: aclrtLaunchHostFunc(None, "print", None), TypeError, "fn must be a function"),
        (lambda: aclAppLog(ACL_INFO, "f", "f.py", 1, "%zu %s", 1), ValueError, "fmt does not fit"),
    ],
)
def test_a_mistake_in_python_names_the_parameter(simulator, call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize(
    "source",
    [
        BYTES,
        bytearray(BYTES),
        array.array("B", BYTES),
        memoryview(np.repeat(np.uint8(list(BYTES)), 2).tobytes())[::2],
        np.frombuffer(BYTES, np.uint8),
        np.frombuffer(BYTES, ml_dtypes.bfloat16),
        np.frombuffer(BYTES, np.complex128)[0],
        np.repeat(np.uint8(list(BYTES)), 2)[::2],
        np.asfortranarray(np.uint8(list(BYTES)).reshape(4, 4)),
        (c_uint8 * 16)(*BYTES),
        byref((c_uint8 * 17)(99, *BYTES), 1),
        pointer((c_uint8 * 16)(*BYTES)),
    ],
    ids=lambda source: type(source).__name__,
)
def test_any_buffer_stands_for_host_memory(device, source):
    address, back = device.empty(32, np.uint8).address, bytearray(16)
    assert aclrtMemcpy(address.value + 16, 16, source, c_size_t(16), UP) == ACL_SUCCESS
    assert aclrtMemcpy(back, np.int64(16), c_void_p(address.value + 16), 16, DOWN) == ACL_SUCCESS
    assert back == BYTES


def test_an_output_may_be_any_variable_of_its_type(simulator):
    expected = c_uint32()
    assert aclrtGetDeviceCount(byref(expected)) == ACL_SUCCESS
    for output in (pointer(c_uint32()), (c_uint32 * 1)(), np.zeros(1, np.uint32)):
        assert aclrtGetDeviceCount(count=output) == ACL_SUCCESS
        assert output[0] == expected.value > 0


def test_a_typed_pointer_takes_the_place_of_void(device):
    floats = POINTER(c_float)()
    assert aclrtMallocHost(byref(floats), 8) == ACL_SUCCESS
    floats[0], floats[1] = 1.5, 2.5
    assert host_array(cast(floats, c_void_p), np.float32, 2).tolist() == [1.5, 2.5]
    with pytest.raises(ValueError, match="pinned memory"):
        host_array(cast(floats, c_void_p), np.float32, (100, 100))
    assert aclrtFreeHost(floats) == ACL_SUCCESS


@pytest.mark.parametrize("shape", [[2, 3], (2, 3), range(2, 4), np.int32([2, 3]), (c_int64 * 2)(2, 3), []])
@pytest.mark.parametrize("variable", [POINTER(c_int64), c_void_p])
def test_a_shape_comes_back_in_an_array_that_python_frees(simulator, shape, variable):
    tensor, dims, rank = describe(shape), variable(), c_uint64()
    assert aclGetViewShape(tensor, byref(dims), byref(rank)) == ACL_SUCCESS
    assert aclDestroyTensor(tensor) == ACL_SUCCESS
    gc.collect(0)
    assert cast(dims, POINTER(c_int64))[: rank.value] == list(shape)


def test_structures_and_strings_cross_both_ways(device):
    attributes, version = aclrtPtrAttributes(), create_string_buffer(ACL_PKG_VERSION_MAX_SIZE)
    assert aclrtPointerGetAttributes(device.empty(4, np.uint8).address, byref(attributes)) == ACL_SUCCESS
    assert attributes.location.type == ACL_MEM_LOCATION_TYPE_DEVICE
    assert aclsysGetVersionStr("runtime", version) == ACL_SUCCESS
    assert version.value[:1].isdigit()


def test_a_path_may_have_any_name(simulator, tmp_path):
    config = tmp_path / "配置 file.json"
    config.write_text("{}")
    assert aclInit(config) == aclFinalize() == ACL_SUCCESS


def test_a_handle_of_the_wrong_kind_is_left_to_the_checker(device, findings):
    assert aclrtSynchronizeEvent(device.stream) == ACL_ERROR_RT_INVALID_HANDLE
    findings.take("invalid-handle")


def test_the_dtype_of_an_upload_reaches_the_checker(device, findings):
    tensor, values, indices = (device.empty(2, dtype) for dtype in (np.float32, np.float32, np.int64))
    assert aclrtMemcpy(tensor.address, 8, np.int32([1, 2]), 8, UP) == ACL_SUCCESS
    device.run(aclnnCummax, tensor, 0, values, indices)
    findings.take("dtype-mismatch")
