"""Sorts the Gaussians of 16 image tiles by depth: the smallest use of aclnnGaussianSort.

Every depth is 0 and every id is 1; splatting.py does the job on a real scene.
gaussian_sort.cpp is the same program in C++.
"""

import sys

import numpy as np

from pyacl_sim import *
from pyacl_sim.test_utils import LOG_PRINT, CleanupResources, CreateAclTensor, GetShapeSize, Init, PrintIntResult


class Resources:
    """What must be released, however far the program gets."""

    def __init__(self) -> None:
        self.scheduleAddr = c_void_p()
        self.schedule = aclTensor()
        self.countsAddr = c_void_p()
        self.counts = aclTensor()
        self.depthsAddr = c_void_p()
        self.depths = aclTensor()
        self.idsAddr = c_void_p()
        self.ids = aclTensor()
        self.offsetsAddr = c_void_p()
        self.offsets = aclTensor()
        self.sortedAddr = c_void_p()
        self.sorted = aclTensor()
        self.workspaceAddr = c_void_p()


def Compute(res: Resources, stream: aclrtStream) -> int:
    tiles = 16
    slots = 256
    usedSlots = 10
    maxTileGauss = 64
    scheduleShape = [1, 1, 3 * tiles]
    countsShape = [1, 1, tiles]
    slotsShape = [1, 1, tiles, slots]
    offsetsShape = [1, 1, 1]
    sortedShape = [tiles * slots]

    # The schedule gives each block one tile. Its three parts are where each block's share ends, the tiles in those
    # shares, and the running total of the tiles' counts.
    scheduleData = np.zeros(GetShapeSize(scheduleShape), np.int64)
    for tile in range(tiles):
        scheduleData[tile] = tile + 1
        scheduleData[tiles + tile] = tile
        scheduleData[2 * tiles + tile] = (tile + 1) * usedSlots
    countsData = np.full(GetShapeSize(countsShape), usedSlots, np.int32)
    depthsData = np.zeros(GetShapeSize(slotsShape), np.float32)
    idsData = np.ones(GetShapeSize(slotsShape), np.float32)
    offsetsData = np.zeros(GetShapeSize(offsetsShape), np.int64)
    sortedData = np.zeros(GetShapeSize(sortedShape), np.int32)

    # Each tensor is device memory and a descriptor of it.
    ret = CreateAclTensor(scheduleData, scheduleShape, byref(res.scheduleAddr), ACL_INT64, byref(res.schedule))
    if ret != ACL_SUCCESS:
        return ret
    ret = CreateAclTensor(countsData, countsShape, byref(res.countsAddr), ACL_INT32, byref(res.counts))
    if ret != ACL_SUCCESS:
        return ret
    ret = CreateAclTensor(depthsData, slotsShape, byref(res.depthsAddr), ACL_FLOAT, byref(res.depths))
    if ret != ACL_SUCCESS:
        return ret
    ret = CreateAclTensor(idsData, slotsShape, byref(res.idsAddr), ACL_FLOAT, byref(res.ids))
    if ret != ACL_SUCCESS:
        return ret
    ret = CreateAclTensor(offsetsData, offsetsShape, byref(res.offsetsAddr), ACL_INT64, byref(res.offsets))
    if ret != ACL_SUCCESS:
        return ret
    ret = CreateAclTensor(sortedData, sortedShape, byref(res.sortedAddr), ACL_INT32, byref(res.sorted))
    if ret != ACL_SUCCESS:
        return ret

    # Phase 1 checks the arguments and plans the work.
    workspaceSize = c_uint64()
    executor = aclOpExecutor()
    # The third argument is the sort key and the fourth is what gets sorted, although their names say the opposite.
    ret = aclnnGaussianSortGetWorkspaceSize(
        res.schedule,
        res.counts,
        res.depths,
        res.ids,
        res.offsets,
        maxTileGauss,
        res.sorted,
        byref(workspaceSize),
        byref(executor),
    )
    if ret != ACL_SUCCESS:
        return ret
    if workspaceSize.value > 0:
        ret = aclrtMalloc(byref(res.workspaceAddr), workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST)
        if ret != ACL_SUCCESS:
            aclDestroyAclOpExecutor(executor)
            return ret

    # Phase 2 queues the work and uses up the executor. The result is there once the stream is synchronised.
    ret = aclnnGaussianSort(res.workspaceAddr, workspaceSize, executor, stream)
    if ret != ACL_SUCCESS:
        return ret
    ret = aclrtSynchronizeStream(stream)
    if ret != ACL_SUCCESS:
        return ret

    return PrintIntResult(sortedShape, byref(res.sortedAddr), "sortedGsIds")


def Free(deviceAddr: c_void_p) -> None:
    if deviceAddr:
        aclrtFree(deviceAddr)


def Release(res: Resources) -> None:
    aclDestroyTensor(res.schedule)
    aclDestroyTensor(res.counts)
    aclDestroyTensor(res.depths)
    aclDestroyTensor(res.ids)
    aclDestroyTensor(res.offsets)
    aclDestroyTensor(res.sorted)
    Free(res.scheduleAddr)
    Free(res.countsAddr)
    Free(res.depthsAddr)
    Free(res.idsAddr)
    Free(res.offsetsAddr)
    Free(res.sortedAddr)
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
        LOG_PRINT("gaussian_sort failed. ERROR: %d\n", ret)
    Release(res)
    CleanupResources(deviceId, stream)
    return ret


if __name__ == "__main__":
    sys.exit(main())
