// Sorts the Gaussians of 16 image tiles by depth: the smallest use of aclnnGaussianSort.
// Every depth is 0 and every id is 1; splatting.py does the job on a real scene.
// gaussian_sort.py is the same program in Python.
#include <cstdio>
#include <vector>

#include "acl/acl.h"
#include "aclnnop/aclnn_gaussian_sort.h"
#include "test_utils.h"

// What must be released, however far the program gets.
struct Resources {
    void *scheduleAddr = nullptr;
    aclTensor *schedule = nullptr;
    void *countsAddr = nullptr;
    aclTensor *counts = nullptr;
    void *depthsAddr = nullptr;
    aclTensor *depths = nullptr;
    void *idsAddr = nullptr;
    aclTensor *ids = nullptr;
    void *offsetsAddr = nullptr;
    aclTensor *offsets = nullptr;
    void *sortedAddr = nullptr;
    aclTensor *sorted = nullptr;
    void *workspaceAddr = nullptr;
};

int Compute(Resources &res, aclrtStream stream)
{
    int64_t tiles = 16;
    int64_t slots = 256;
    int32_t usedSlots = 10;
    int64_t maxTileGauss = 64;
    std::vector<int64_t> scheduleShape = {1, 1, 3 * tiles};
    std::vector<int64_t> countsShape = {1, 1, tiles};
    std::vector<int64_t> slotsShape = {1, 1, tiles, slots};
    std::vector<int64_t> offsetsShape = {1, 1, 1};
    std::vector<int64_t> sortedShape = {tiles * slots};

    // The schedule gives each block one tile. Its three parts are where each block's share ends, the tiles in those
    // shares, and the running total of the tiles' counts.
    std::vector<int64_t> scheduleData(GetShapeSize(scheduleShape), 0);
    for (int64_t tile = 0; tile < tiles; tile++) {
        scheduleData[tile] = tile + 1;
        scheduleData[tiles + tile] = tile;
        scheduleData[2 * tiles + tile] = (tile + 1) * usedSlots;
    }
    std::vector<int32_t> countsData(GetShapeSize(countsShape), usedSlots);
    std::vector<float> depthsData(GetShapeSize(slotsShape), 0);
    std::vector<float> idsData(GetShapeSize(slotsShape), 1);
    std::vector<int64_t> offsetsData(GetShapeSize(offsetsShape), 0);
    std::vector<int32_t> sortedData(GetShapeSize(sortedShape), 0);

    // Each tensor is device memory and a descriptor of it.
    int ret = CreateAclTensor(scheduleData, scheduleShape, &res.scheduleAddr, ACL_INT64, &res.schedule);
    if (ret != ACL_SUCCESS) {
        return ret;
    }
    ret = CreateAclTensor(countsData, countsShape, &res.countsAddr, ACL_INT32, &res.counts);
    if (ret != ACL_SUCCESS) {
        return ret;
    }
    ret = CreateAclTensor(depthsData, slotsShape, &res.depthsAddr, ACL_FLOAT, &res.depths);
    if (ret != ACL_SUCCESS) {
        return ret;
    }
    ret = CreateAclTensor(idsData, slotsShape, &res.idsAddr, ACL_FLOAT, &res.ids);
    if (ret != ACL_SUCCESS) {
        return ret;
    }
    ret = CreateAclTensor(offsetsData, offsetsShape, &res.offsetsAddr, ACL_INT64, &res.offsets);
    if (ret != ACL_SUCCESS) {
        return ret;
    }
    ret = CreateAclTensor(sortedData, sortedShape, &res.sortedAddr, ACL_INT32, &res.sorted);
    if (ret != ACL_SUCCESS) {
        return ret;
    }

    // Phase 1 checks the arguments and plans the work.
    uint64_t workspaceSize = 0;
    aclOpExecutor *executor = nullptr;
    // The third argument is the sort key and the fourth is what gets sorted, although their names say the opposite.
    ret = aclnnGaussianSortGetWorkspaceSize(res.schedule, res.counts, res.depths, res.ids, res.offsets, maxTileGauss,
                                            res.sorted, &workspaceSize, &executor);
    if (ret != ACL_SUCCESS) {
        return ret;
    }
    if (workspaceSize > 0) {
        ret = aclrtMalloc(&res.workspaceAddr, workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST);
        if (ret != ACL_SUCCESS) {
            aclDestroyAclOpExecutor(executor);
            return ret;
        }
    }

    // Phase 2 queues the work and uses up the executor. The result is there once the stream is synchronised.
    ret = aclnnGaussianSort(res.workspaceAddr, workspaceSize, executor, stream);
    if (ret != ACL_SUCCESS) {
        return ret;
    }
    ret = aclrtSynchronizeStream(stream);
    if (ret != ACL_SUCCESS) {
        return ret;
    }

    return PrintIntResult(sortedShape, &res.sortedAddr, "sortedGsIds");
}

void Free(void *deviceAddr)
{
    if (deviceAddr != nullptr) {
        aclrtFree(deviceAddr);
    }
}

void Release(Resources &res)
{
    aclDestroyTensor(res.schedule);
    aclDestroyTensor(res.counts);
    aclDestroyTensor(res.depths);
    aclDestroyTensor(res.ids);
    aclDestroyTensor(res.offsets);
    aclDestroyTensor(res.sorted);
    Free(res.scheduleAddr);
    Free(res.countsAddr);
    Free(res.depthsAddr);
    Free(res.idsAddr);
    Free(res.offsetsAddr);
    Free(res.sortedAddr);
    Free(res.workspaceAddr);
}

int main()
{
    int32_t deviceId = 0;
    aclrtStream stream = nullptr;
    int ret = Init(deviceId, &stream);
    if (ret != ACL_SUCCESS) {
        return ret;
    }

    Resources res;
    ret = Compute(res, stream);
    if (ret != ACL_SUCCESS) {
        LOG_PRINT("gaussian_sort failed. ERROR: %d\n", ret);
    }
    Release(res);
    CleanupResources(deviceId, stream);
    return ret;
}
