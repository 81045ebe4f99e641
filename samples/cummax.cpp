// The running maximum along each row of a matrix, and the column in which it was found.
// Of equal values, the later one counts.
// cummax.py is the same program in Python.
#include <cstdio>
#include <vector>

#include "acl/acl.h"
#include "aclnnop/aclnn_cummax.h"
#include "test_utils.h"

// What must be released, however far the program gets.
struct Resources {
    void *inputAddr = nullptr;
    aclTensor *input = nullptr;
    void *valuesAddr = nullptr;
    aclTensor *values = nullptr;
    void *indicesAddr = nullptr;
    aclTensor *indices = nullptr;
    void *workspaceAddr = nullptr;
};

int Compute(Resources &res, aclrtStream stream)
{
    int64_t dim = 1;
    std::vector<int64_t> shape = {2, 4};
    std::vector<float> inputData = {1, 5, 2, 5, -3, -4, 0.5, 8};
    std::vector<float> valuesData(GetShapeSize(shape), 0);
    std::vector<int32_t> indicesData(GetShapeSize(shape), 0);

    // Each tensor is device memory and a descriptor of it.
    int ret = CreateAclTensor(inputData, shape, &res.inputAddr, ACL_FLOAT, &res.input);
    if (ret != ACL_SUCCESS) {
        return ret;
    }
    ret = CreateAclTensor(valuesData, shape, &res.valuesAddr, ACL_FLOAT, &res.values);
    if (ret != ACL_SUCCESS) {
        return ret;
    }
    ret = CreateAclTensor(indicesData, shape, &res.indicesAddr, ACL_INT32, &res.indices);
    if (ret != ACL_SUCCESS) {
        return ret;
    }

    // Phase 1 checks the arguments and plans the work.
    uint64_t workspaceSize = 0;
    aclOpExecutor *executor = nullptr;
    ret = aclnnCummaxGetWorkspaceSize(res.input, dim, res.values, res.indices, &workspaceSize, &executor);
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
    ret = aclnnCummax(res.workspaceAddr, workspaceSize, executor, stream);
    if (ret != ACL_SUCCESS) {
        return ret;
    }
    ret = aclrtSynchronizeStream(stream);
    if (ret != ACL_SUCCESS) {
        return ret;
    }

    ret = PrintResult<float>(shape, &res.valuesAddr, "values");
    if (ret != ACL_SUCCESS) {
        return ret;
    }
    return PrintIntResult(shape, &res.indicesAddr, "indices");
}

void Free(void *deviceAddr)
{
    if (deviceAddr != nullptr) {
        aclrtFree(deviceAddr);
    }
}

void Release(Resources &res)
{
    aclDestroyTensor(res.input);
    aclDestroyTensor(res.values);
    aclDestroyTensor(res.indices);
    Free(res.inputAddr);
    Free(res.valuesAddr);
    Free(res.indicesAddr);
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
        LOG_PRINT("cummax failed. ERROR: %d\n", ret);
    }
    Release(res);
    CleanupResources(deviceId, stream);
    return ret;
}
