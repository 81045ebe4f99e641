// The coordinates of the elements of a matrix that are not zero.
// The output's shape depends on the data, so phase 2 rewrites its descriptor.
// nonzero.py is the same program in Python.
#include <cstdio>
#include <vector>

#include "acl/acl.h"
#include "aclnnop/aclnn_nonzero.h"
#include "test_utils.h"

// What must be released, however far the program gets.
struct Resources {
    void *inputAddr = nullptr;
    aclTensor *input = nullptr;
    void *outAddr = nullptr;
    aclTensor *out = nullptr;
    void *workspaceAddr = nullptr;
};

int Compute(Resources &res, aclrtStream stream)
{
    std::vector<int64_t> inputShape = {3, 3};
    std::vector<int64_t> outShape = {9, 2}; // Room for the worst case, in which no element is zero.
    std::vector<float> inputData = {0, 1.5, 0, -2, 0, 0, 0, 7, 0.25};
    std::vector<int64_t> outData(GetShapeSize(outShape), 0);

    // Each tensor is device memory and a descriptor of it.
    int ret = CreateAclTensor(inputData, inputShape, &res.inputAddr, ACL_FLOAT, &res.input);
    if (ret != ACL_SUCCESS) {
        return ret;
    }
    ret = CreateAclTensor(outData, outShape, &res.outAddr, ACL_INT64, &res.out);
    if (ret != ACL_SUCCESS) {
        return ret;
    }

    // Phase 1 checks the arguments and plans the work.
    uint64_t workspaceSize = 0;
    aclOpExecutor *executor = nullptr;
    ret = aclnnNonzeroGetWorkspaceSize(res.input, res.out, &workspaceSize, &executor);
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
    ret = aclnnNonzero(res.workspaceAddr, workspaceSize, executor, stream);
    if (ret != ACL_SUCCESS) {
        return ret;
    }
    ret = aclrtSynchronizeStream(stream);
    if (ret != ACL_SUCCESS) {
        return ret;
    }

    // The descriptor now says how many were found.
    int64_t *dims = nullptr;
    uint64_t rank = 0;
    ret = aclGetViewShape(res.out, &dims, &rank);
    if (ret != ACL_SUCCESS) {
        return ret;
    }
    int64_t found = dims[0];
    delete[] dims;

    size_t size = found * 2 * sizeof(int64_t);
    ret = aclrtMemcpy(outData.data(), size, res.outAddr, size, ACL_MEMCPY_DEVICE_TO_HOST);
    if (ret != ACL_SUCCESS) {
        return ret;
    }
    for (int64_t i = 0; i < found; i++) {
        LOG_PRINT("nonzero[%ld] is at: (%ld, %ld)\n", i, outData[2 * i], outData[2 * i + 1]);
    }
    return ACL_SUCCESS;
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
    aclDestroyTensor(res.out);
    Free(res.inputAddr);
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
        LOG_PRINT("nonzero failed. ERROR: %d\n", ret);
    }
    Release(res);
    CleanupResources(deviceId, stream);
    return ret;
}
