"""The Euclidean distance from each of three points to each of two others.

Row i of the result belongs to point i of x1.
cdist.cpp is the same program in C++.
"""

import sys

import numpy as np

from pyacl_sim import *
from pyacl_sim.test_utils import LOG_PRINT, CleanupResources, CreateAclTensor, GetShapeSize, Init, PrintResult


class Resources:
    """What must be released, however far the program gets."""

    def __init__(self) -> None:
        self.x1Addr = c_void_p()
        self.x1 = aclTensor()
        self.x2Addr = c_void_p()
        self.x2 = aclTensor()
        self.outAddr = c_void_p()
        self.out = aclTensor()
        self.workspaceAddr = c_void_p()


def Compute(res: Resources, stream: aclrtStream) -> int:
    p = 2.0
    computeMode = 2  # The only mode that a card accepts with p = 2.
    x1Shape = [3, 2]
    x2Shape = [2, 2]
    outShape = [3, 2]
    x1Data = np.array([0, 0, 3, 4, -2, 1.5], np.float32)
    x2Data = np.array([3, 0, -5, 12], np.float32)
    outData = np.zeros(GetShapeSize(outShape), np.float32)

    # Each tensor is device memory and a descriptor of it.
    ret = CreateAclTensor(x1Data, x1Shape, byref(res.x1Addr), ACL_FLOAT, byref(res.x1))
    if ret != ACL_SUCCESS:
        return ret
    ret = CreateAclTensor(x2Data, x2Shape, byref(res.x2Addr), ACL_FLOAT, byref(res.x2))
    if ret != ACL_SUCCESS:
        return ret
    ret = CreateAclTensor(outData, outShape, byref(res.outAddr), ACL_FLOAT, byref(res.out))
    if ret != ACL_SUCCESS:
        return ret

    # Phase 1 checks the arguments and plans the work.
    workspaceSize = c_uint64()
    executor = aclOpExecutor()
    ret = aclnnCdistGetWorkspaceSize(res.x1, res.x2, p, computeMode, res.out, byref(workspaceSize), byref(executor))
    if ret != ACL_SUCCESS:
        return ret
    if workspaceSize.value > 0:
        ret = aclrtMalloc(byref(res.workspaceAddr), workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST)
        if ret != ACL_SUCCESS:
            aclDestroyAclOpExecutor(executor)
            return ret

    # Phase 2 queues the work and uses up the executor. The result is there once the stream is synchronised.
    ret = aclnnCdist(res.workspaceAddr, workspaceSize, executor, stream)
    if ret != ACL_SUCCESS:
        return ret
    ret = aclrtSynchronizeStream(stream)
    if ret != ACL_SUCCESS:
        return ret

    return PrintResult(outShape, byref(res.outAddr), "distances", np.float32)


def Free(deviceAddr: c_void_p) -> None:
    if deviceAddr:
        aclrtFree(deviceAddr)


def Release(res: Resources) -> None:
    aclDestroyTensor(res.x1)
    aclDestroyTensor(res.x2)
    aclDestroyTensor(res.out)
    Free(res.x1Addr)
    Free(res.x2Addr)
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
        LOG_PRINT("cdist failed. ERROR: %d\n", ret)
    Release(res)
    CleanupResources(deviceId, stream)
    return ret


if __name__ == "__main__":
    sys.exit(main())
