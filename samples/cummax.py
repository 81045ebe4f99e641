"""The running maximum along each row of a matrix, and the column in which it was found.

Of equal values, the later one counts.
cummax.cpp is the same program in C++.
"""

import sys

import numpy as np

from pyacl_sim import *
from pyacl_sim.test_utils import (
    LOG_PRINT,
    CleanupResources,
    CreateAclTensor,
    GetShapeSize,
    Init,
    PrintIntResult,
    PrintResult,
)


class Resources:
    """What must be released, however far the program gets."""

    def __init__(self) -> None:
        self.inputAddr = c_void_p()
        self.input = aclTensor()
        self.valuesAddr = c_void_p()
        self.values = aclTensor()
        self.indicesAddr = c_void_p()
        self.indices = aclTensor()
        self.workspaceAddr = c_void_p()


def Compute(res: Resources, stream: aclrtStream) -> int:
    dim = 1
    shape = [2, 4]
    inputData = np.array([1, 5, 2, 5, -3, -4, 0.5, 8], np.float32)
    valuesData = np.zeros(GetShapeSize(shape), np.float32)
    indicesData = np.zeros(GetShapeSize(shape), np.int32)

    # Each tensor is device memory and a descriptor of it.
    ret = CreateAclTensor(inputData, shape, byref(res.inputAddr), ACL_FLOAT, byref(res.input))
    if ret != ACL_SUCCESS:
        return ret
    ret = CreateAclTensor(valuesData, shape, byref(res.valuesAddr), ACL_FLOAT, byref(res.values))
    if ret != ACL_SUCCESS:
        return ret
    ret = CreateAclTensor(indicesData, shape, byref(res.indicesAddr), ACL_INT32, byref(res.indices))
    if ret != ACL_SUCCESS:
        return ret

    # Phase 1 checks the arguments and plans the work.
    workspaceSize = c_uint64()
    executor = aclOpExecutor()
    ret = aclnnCummaxGetWorkspaceSize(res.input, dim, res.values, res.indices, byref(workspaceSize), byref(executor))
    if ret != ACL_SUCCESS:
        return ret
    if workspaceSize.value > 0:
        ret = aclrtMalloc(byref(res.workspaceAddr), workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST)
        if ret != ACL_SUCCESS:
            aclDestroyAclOpExecutor(executor)
            return ret

    # Phase 2 queues the work and uses up the executor. The result is there once the stream is synchronised.
    ret = aclnnCummax(res.workspaceAddr, workspaceSize, executor, stream)
    if ret != ACL_SUCCESS:
        return ret
    ret = aclrtSynchronizeStream(stream)
    if ret != ACL_SUCCESS:
        return ret

    ret = PrintResult(shape, byref(res.valuesAddr), "values", np.float32)
    if ret != ACL_SUCCESS:
        return ret
    return PrintIntResult(shape, byref(res.indicesAddr), "indices")


def Free(deviceAddr: c_void_p) -> None:
    if deviceAddr:
        aclrtFree(deviceAddr)


def Release(res: Resources) -> None:
    aclDestroyTensor(res.input)
    aclDestroyTensor(res.values)
    aclDestroyTensor(res.indices)
    Free(res.inputAddr)
    Free(res.valuesAddr)
    Free(res.indicesAddr)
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
        LOG_PRINT("cummax failed. ERROR: %d\n", ret)
    Release(res)
    CleanupResources(deviceId, stream)
    return ret


if __name__ == "__main__":
    sys.exit(main())
