"""Descriptors are plain host objects: none of these tests opens a device."""

import pytest

from pyacl_sim import *

NULLPTR = 161001


def dims(getter, tensor):
    values, count = POINTER(c_int64)(), c_uint64()
    assert getter(tensor, byref(values), byref(count)) == 0
    assert values
    return values[: count.value]


def field(getter, handle, variable):
    assert getter(handle, byref(variable)) == 0
    return variable.value


def create(shape, strides=None, storage=(), dtype=ACL_FLOAT, format=ACL_FORMAT_ND, offset=0, address=None):
    return aclCreateTensor(shape, len(shape), dtype, strides, offset, format, storage, len(storage), address)


def test_a_tensor_gives_back_what_it_was_made_of():
    tensor = create([2, 3], [-1, 7], [4, 5, 6], ACL_INT16, ACL_FORMAT_NCL, offset=9, address=0x1000)

    assert dims(aclGetViewShape, tensor) == [2, 3]
    assert dims(aclGetViewStrides, tensor) == [-1, 7]
    assert dims(aclGetStorageShape, tensor) == [4, 5, 6]
    assert field(aclGetViewOffset, tensor, c_int64()) == 9
    assert field(aclGetDataType, tensor, c_int()) == ACL_INT16
    assert field(aclGetFormat, tensor, c_int()) == ACL_FORMAT_NCL
    assert field(aclGetRawTensorAddr, tensor, c_void_p()) == 0x1000
    assert aclSetRawTensorAddr(tensor, None) == 0
    assert field(aclGetRawTensorAddr, tensor, c_void_p()) is None
    assert aclDestroyTensor(tensor) == 0


@pytest.mark.parametrize(("shape", "strides"), [([], []), ([2, 3, 4], [12, 4, 1]), ([2, 0, 3], [0, 3, 1])])
def test_null_strides_are_row_major(shape, strides):
    tensor = create(shape)
    assert dims(aclGetViewStrides, tensor) == strides
    assert dims(aclGetStorageShape, tensor) == []
    aclDestroyTensor(tensor)


def test_an_unknown_dtype_or_format_reads_as_undefined():
    tensor = create([1], dtype=5, format=99)
    assert field(aclGetDataType, tensor, c_int()) == ACL_DT_UNDEFINED
    assert field(aclGetFormat, tensor, c_int()) == ACL_FORMAT_UNDEFINED
    aclDestroyTensor(tensor)


def test_a_shape_holds_25_dimensions(findings):
    tensor = create([1] * 25)
    assert tensor
    aclDestroyTensor(tensor)

    assert not create([1] * 26)
    assert "viewDimsNum is 26" in findings.take("call-refused").message


def test_null_dimensions_with_a_count_are_refused(findings):
    assert not aclCreateTensor([1], 1, ACL_FLOAT, None, 0, ACL_FORMAT_ND, None, 1, None)
    assert "storageDims is null" in findings.take("call-refused").message


def test_init_keeps_the_shapes_and_the_address_that_it_is_not_given():
    tensor = create([2, 3], [1, 2], [6], offset=4, address=0x1000)

    assert aclInitTensor(tensor, None, 0, ACL_INT8, None, 0, ACL_FORMAT_NC, None, 0, None) == 0

    assert dims(aclGetViewShape, tensor) == [2, 3]
    assert dims(aclGetViewStrides, tensor) == [3, 1]
    assert dims(aclGetStorageShape, tensor) == [6]
    assert field(aclGetViewOffset, tensor, c_int64()) == 0
    assert field(aclGetDataType, tensor, c_int()) == ACL_INT8
    assert field(aclGetRawTensorAddr, tensor, c_void_p()) == 0x1000

    assert aclInitTensor(tensor, [5], 1, ACL_INT8, [2], 1, ACL_FORMAT_ND, [10], 1, 0x2000) == 0

    assert (dims(aclGetViewShape, tensor), dims(aclGetViewStrides, tensor)) == ([5], [2])
    assert field(aclGetRawTensorAddr, tensor, c_void_p()) == 0x2000
    aclDestroyTensor(tensor)


@pytest.mark.acl_expect("call-refused")
def test_getters_refuse_null():
    tensor = create([1])
    assert aclGetViewOffset(None, byref(c_int64())) == NULLPTR
    assert aclGetViewOffset(tensor, None) == NULLPTR
    assert aclGetViewShape(tensor, None, byref(c_uint64())) == NULLPTR
    assert aclGetIntArraySize(None, byref(c_uint64())) == NULLPTR
    assert aclInitTensor(None, None, 0, ACL_INT8, None, 0, ACL_FORMAT_ND, None, 0, None) == NULLPTR
    aclDestroyTensor(tensor)


@pytest.mark.acl_expect("call-refused")
@pytest.mark.parametrize("dtype", [ACL_COMPLEX32, ACL_STRING, ACL_INT4, ACL_UINT1, ACL_DT_UNDEFINED])
def test_some_dtypes_make_no_scalar(dtype):
    assert not aclCreateScalar(bytes(16), dtype)


@pytest.mark.parametrize(
    ("make", "size_of", "destroy"),
    [
        (aclCreateIntArray, aclGetIntArraySize, aclDestroyIntArray),
        (aclCreateFloatArray, aclGetFloatArraySize, aclDestroyFloatArray),
        (aclCreateBoolArray, aclGetBoolArraySize, aclDestroyBoolArray),
    ],
)
@pytest.mark.parametrize(("values", "size", "expected"), [([1, 0, 1], 3, 3), ([1], 0, 0), (None, 5, 0)])
def test_arrays(make, size_of, destroy, values, size, expected):
    array = make(values, size)
    assert field(size_of, array, c_uint64()) == expected
    assert destroy(array) == 0


def test_destroying_null_is_fine():
    destroyers = [aclDestroyTensor, aclDestroyScalar, aclDestroyIntArray, aclDestroyTensorList, aclDestroyScalarList]
    assert [destroy(None) for destroy in destroyers] == [0] * 5


def test_a_list_destroys_its_members():
    tensors = aclCreateTensorList([create([1]), None, create([2])], 3)
    scalars = aclCreateScalarList([aclCreateScalar(1.0, ACL_FLOAT)], 1)
    assert field(aclGetTensorListSize, tensors, c_uint64()) == 3
    assert field(aclGetScalarListSize, scalars, c_uint64()) == 1

    assert (aclDestroyTensorList(tensors), aclDestroyScalarList(scalars)) == (0, 0)


def test_destroying_a_member_as_well_is_reported(findings):
    member = create([1])
    tensors = aclCreateTensorList([member], 1)
    aclDestroyTensorList(tensors)

    assert aclDestroyTensor(member) == 0

    assert findings.take("invalid-handle").related["destroyed"].call == "aclDestroyTensorList"


def test_destroying_a_member_first_is_reported(findings):
    member = create([1])
    tensors = aclCreateTensorList([member], 1)
    aclDestroyTensor(member)

    assert aclDestroyTensorList(tensors) == 0

    assert findings.take("invalid-handle").call == "aclDestroyTensorList"


def test_a_descriptor_of_another_kind_is_reported(findings):
    scalar = aclCreateScalar(1.0, ACL_FLOAT)

    aclDestroyTensor(scalar.value)

    assert "aclScalar" in findings.take("invalid-handle").message
    aclDestroyScalar(scalar)


def test_init_and_finalize_always_succeed():
    assert [aclnnFinalize(), aclnnInit("no such file"), aclnnInit(None), aclnnFinalize()] == [0] * 4
