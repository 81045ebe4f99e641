"""The Python twin of `test_utils.h`, the helpers that operator samples share.

A function that returns a status stops at the first call that fails, prints a line about it, and returns its status.
Where C++ passes `&x`, pass `byref(x)`.
"""

import ctypes
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

import pyacl_sim as acl
from pyacl_sim.cpp import printf

__all__ = [
    "CHECK_RET",
    "LOG_PRINT",
    "CleanupResources",
    "CreateAclTensor",
    "GetShapeSize",
    "Init",
    "PrintIntResult",
    "PrintResult",
]

_PRINTED_ELEMENTS = 10


def CHECK_RET(cond: object) -> bool:
    """Whether the condition holds."""
    return bool(cond)


def LOG_PRINT(message: str, *args: object) -> None:
    """C's `printf`."""
    printf(message, *args)


def GetShapeSize(shape: Sequence[int]) -> int:
    """The number of elements in a shape."""
    return math.prod(map(int, shape))


def Init(deviceId: int, stream: Any) -> int:
    """Initialises ACL, selects the device and creates a stream."""
    return (
        _logged("aclInit", acl.aclInit(None))
        or _logged("aclrtSetDevice", acl.aclrtSetDevice(deviceId))
        or _logged("aclrtCreateStream", acl.aclrtCreateStream(stream))
    )


def CleanupResources(deviceId: int, stream: acl.aclrtStream | None) -> None:
    """Undoes `Init`."""
    if stream:
        acl.aclrtDestroyStream(stream)
    acl.aclrtResetDevice(deviceId)
    acl.aclFinalize()


def CreateAclTensor(
    hostData: NDArray[Any], shape: Sequence[int], deviceAddr: Any, dataType: acl.aclDataType, tensor: Any
) -> int:
    """Allocates device memory, uploads `hostData`, and describes it as a row-major tensor.

    The array's own dtype stands for the template's `T`, and so decides how many bytes there are.
    """
    if not hasattr(hostData, "itemsize"):
        raise TypeError(f"hostData must be a NumPy array, whose dtype gives its bytes, not {type(hostData).__name__}")
    address, descriptor = _target("deviceAddr", deviceAddr), _target("tensor", tensor)
    size = GetShapeSize(shape) * hostData.itemsize
    if ret := _logged("aclrtMalloc", acl.aclrtMalloc(deviceAddr, size, acl.ACL_MEM_MALLOC_HUGE_FIRST)):
        return ret
    if ret := _logged("aclrtMemcpy", acl.aclrtMemcpy(address, size, hostData, size, acl.ACL_MEMCPY_HOST_TO_DEVICE)):
        return ret
    rank = len(shape)
    strides = [GetShapeSize(shape[axis + 1 :]) for axis in range(rank)]
    created = acl.aclCreateTensor(shape, rank, dataType, strides, 0, acl.ACL_FORMAT_ND, shape, rank, address)
    descriptor.value = created.value
    return acl.ACL_SUCCESS


def PrintResult(shape: Sequence[int], deviceAddr: Any, name: str, dtype: DTypeLike = np.float32) -> int:
    """Downloads a tensor and prints its first ten elements; `dtype` stands for `T`. It waits for no stream."""
    return _print_head(shape, deviceAddr, "%s[%ld] is: %f\n", name, dtype, np.float32)


def PrintIntResult(shape: Sequence[int], deviceAddr: Any, name: str) -> int:
    """`PrintResult` for int32, printed as integers."""
    return _print_head(shape, deviceAddr, "%s[%ld] is: %d\n", name, np.int32, np.int32)


def _print_head(shape: Sequence[int], deviceAddr: Any, line: str, name: str, dtype: DTypeLike, shown: DTypeLike) -> int:
    host = np.zeros(GetShapeSize(shape), dtype)
    address = _target("deviceAddr", deviceAddr)
    ret = acl.aclrtMemcpy(host, host.nbytes, address, host.nbytes, acl.ACL_MEMCPY_DEVICE_TO_HOST)
    if not _logged("copy result from device to host", ret):
        for index, value in enumerate(host[:_PRINTED_ELEMENTS].astype(shown)):
            LOG_PRINT(line, name, index, value)
    return ret


def _logged(what: str, status: int) -> int:
    if status != acl.ACL_SUCCESS:
        LOG_PRINT("%s failed. ERROR: %d\n", what, status)
    return status


def _target(parameter: str, reference: Any) -> ctypes.c_void_p:
    """The variable that `byref(x)` or `pointer(x)` refers to."""
    target = reference.contents if isinstance(reference, ctypes._Pointer) else getattr(reference, "_obj", None)
    if not isinstance(target, ctypes.c_void_p):
        raise TypeError(f"{parameter} must be byref(x), where x is a c_void_p or a handle")
    return target
