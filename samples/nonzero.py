"""The coordinates of the elements of a matrix that are not zero.

The output's shape depends on the data, so phase 2 rewrites its descriptor.
nonzero.cpp is the same program in C++.
"""

import sys

import numpy as np

from pyacl_sim import *
from pyacl_sim.test_utils import LOG_PRINT, CleanupResources, CreateAclTensor, GetShapeSize, Init


class Resources:
    """What must be released, however far the program gets."""

    def __init__(self) -> None:
        self.inputAddr = c_void_p()
        self.input = aclTensor()
        self.outAddr = c_void_p()
        self.out = aclTensor()
        self.workspaceAddr = c_void_p()


def Compute(res: Resources, stream: aclrtStream) -> int:
    inputShape = [3, 3]
    outShape = [9, 2]  # Room for the worst case, in which no element is zero.
    inputData = np.array([0, 1.5, 0, -2, 0, 0, 0, 7, 0.25], np.float32)
    outData = np.zeros(GetShapeSize(outShape), np.int64)

    # Each tensor is device memory and a descriptor of it.
    ret = CreateAclTensor(inputData, inputShape, byref(res.inputAddr), ACL_FLOAT, byref(res.input))
    if ret != ACL_SUCCESS:
        return ret
    ret = CreateAclTensor(outData, outShape, byref(res.outAddr), ACL_INT64, byref(res.out))
    if ret != ACL_SUCCESS:
        return ret

    # Phase 1 checks the arguments and plans the work.
    workspaceSize = c_uint64()
    executor = aclOpExecutor()
    ret = aclnnNonzeroGetWorkspaceSize(res.input, res.out, byref(workspaceSize), byref(executor))
    if ret != ACL_SUCCESS:
        return ret
    if workspaceSize.value > 0:
        ret = aclrtMalloc(byref(res.workspaceAddr), workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST)
        if ret != ACL_SUCCESS:
            aclDestroyAclOpExecutor(executor)
            return ret

    # Phase 2 queues the work and uses up the executor. The result is there once the stream is synchronised.
    ret = aclnnNonzero(res.workspaceAddr, workspaceSize, executor, stream)
    if ret != ACL_SUCCESS:
        return ret
    ret = aclrtSynchronizeStream(stream)
    if ret != ACL_SUCCESS:
        return ret

    # The descriptor now says how many were found.
    dims = POINTER(c_int64)()
    rank = c_uint64()
    ret = aclGetViewShape(res.out, byref(dims), byref(rank))
    if ret != ACL_SUCCESS:
        return ret
    found = dims[0]
    del dims

    size = found * 2 * outData.itemsize
    ret = aclrtMemcpy(outData, size, res.outAddr, size, ACL_MEMCPY_DEVICE_TO_HOST)
    if ret != ACL_SUCCESS:
        return ret
    for i in range(found):
        LOG_PRINT("nonzero[%ld] is at: (%ld, %ld)\n", i, outData[2 * i], outData[2 * i + 1])
    return ACL_SUCCESS


def Free(deviceAddr: c_void_p) -> None:
    if deviceAddr:
        aclrtFree(deviceAddr)


def Release(res: Resources) -> None:
    aclDestroyTensor(res.input)
    aclDestroyTensor(res.out)
    Free(res.inputAddr)
    Free(res.outAddr)
    Free(res.workspaceAddr)


def main() -> int:
    deviceId = 0
    stream = aclrtStream()
    ret = Init(deviceId, byref(stream))
    if ret != ACL_SUCCESS:
        return ret

    res = Resources()
    ret = Compute(res, stream)
    if ret != ACL_SUCCESS:
        LOG_PRINT("nonzero failed. ERROR: %d\n", ret)
    Release(res)
    CleanupResources(deviceId, stream)
    return ret


if __name__ == "__main__":
    sys.exit(main())
