// The Euclidean distance from each of three points to each of two others.
// Row i of the result belongs to point i of x1.
// cdist.py is the same program in Python.
#include <cstdio>
#include <vector>

#include "acl/acl.h"
#include "aclnnop/aclnn_cdist.h"
#include "test_utils.h"

// What must be released, however far the program gets.
struct Resources {
    void *x1Addr = nullptr;
    aclTensor *x1 = nullptr;
    void *x2Addr = nullptr;
    aclTensor *x2 = nullptr;
    void *outAddr = nullptr;
    aclTensor *out = nullptr;
    void *workspaceAddr = nullptr;
};

int Compute(Resources &res, aclrtStream stream)
{
    float p = 2;
    int64_t computeMode = 2; // The only mode that a card accepts with p = 2.
    std::vector<int64_t> x1Shape = {3, 2};
    std::vector<int64_t> x2Shape = {2, 2};
    std::vector<int64_t> outShape = {3, 2};
    std::vector<float> x1Data = {0, 0, 3, 4, -2, 1.5};
    std::vector<float> x2Data = {3, 0, -5, 12};
    std::vector<float> outData(GetShapeSize(outShape), 0);

    // Each tensor is device memory and a descriptor of it.
    int ret = CreateAclTensor(x1Data, x1Shape, &res.x1Addr, ACL_FLOAT, &res.x1);
    if (ret != ACL_SUCCESS) {
        return ret;
    }
    ret = CreateAclTensor(x2Data, x2Shape, &res.x2Addr, ACL_FLOAT, &res.x2);
    if (ret != ACL_SUCCESS) {
        return ret;
    }
    ret = CreateAclTensor(outData, outShape, &res.outAddr, ACL_FLOAT, &res.out);
    if (ret != ACL_SUCCESS) {
        return ret;
    }

    // Phase 1 checks the arguments and plans the work.
    uint64_t workspaceSize = 0;
    aclOpExecutor *executor = nullptr;
    ret = aclnnCdistGetWorkspaceSize(res.x1, res.x2, p, computeMode, res.out, &workspaceSize, &executor);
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
    ret = aclnnCdist(res.workspaceAddr, workspaceSize, executor, stream);
    if (ret != ACL_SUCCESS) {
        return ret;
    }
    ret = aclrtSynchronizeStream(stream);
    if (ret != ACL_SUCCESS) {
        return ret;
    }

    return PrintResult<float>(outShape, &res.outAddr, "distances");
}

void Free(void *deviceAddr)
{
    if (deviceAddr != nullptr) {
        aclrtFree(deviceAddr);
    }
}

void Release(Resources &res)
{
    aclDestroyTensor(res.x1);
    aclDestroyTensor(res.x2);
    aclDestroyTensor(res.out);
    Free(res.x1Addr);
    Free(res.x2Addr);
    Free(res.outAddr);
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
        LOG_PRINT("cdist failed. ERROR: %d\n", ret);
    }
    Release(res);
    CleanupResources(deviceId, stream);
    return ret;
}
