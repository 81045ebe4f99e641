// Host types that differ from the dtype, wrong formats, uninitialised variables and leaks.
#include "aclnn_add.h"
#include "common.h"

int main()
{
    aclrtStream stream;
    auto ret = Init(0, &stream);
    CHECK_RET(ret == 0, return ret);
    std::vector<int64_t> shape = {2, 2};
    void *selfAddr = nullptr, *otherAddr = NULL, *outAddr;
    aclTensor *self = nullptr, *other = nullptr, *out;
    aclScalar *alpha = nullptr;
    std::vector<float> selfData = {0.1, 1, -2, 3e4, 5};
    std::vector<int> otherData(4, 1.9);
    std::vector<int64_t> outData(GetShapeSize(shape), 0);
    float alphaValue = 1.2;
    CreateAclTensor(selfData, shape, &selfAddr, aclDataType::ACL_FLOAT16, &self);
    CreateAclTensor<int>(otherData, shape, &otherAddr, ACL_FLOAT, &other, ACL_FORMAT_NCHW);
    CreateAclTensor(outData, {2, 2}, &outAddr, static_cast<aclDataType>(0), &out);
    alpha = aclCreateScalar(&alphaValue, aclDataType::ACL_FLOAT);
    CHECK_RET(alpha != nullptr, return ret);

    uint64_t workspaceSize;
    aclOpExecutor *executor;
    void *workspaceAddr = nullptr;
    for (int round = 0; round < 2; round++) {
        ret = aclnnAddGetWorkspaceSize(self, other, alpha, out, &workspaceSize, &executor);
        CHECK_RET(ret == ACL_SUCCESS, LOG_PRINT("refused: %d %s\n", ret, aclGetRecentErrMsg()); return ret);
        if (workspaceSize > static_cast<uint64_t>(0)) {
            ret = aclrtMalloc(&workspaceAddr, workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST);
        }
        ret = aclnnAdd(workspaceAddr, workspaceSize, executor, stream);
    }
    aclrtSynchronizeStream(stream);
    auto size = GetShapeSize(shape);
    std::vector<float> result(size, 0);
    ret = aclrtMemcpy(result.data(), result.size() * sizeof(result[0]), outAddr, size * sizeof(float),
                      ACL_MEMCPY_DEVICE_TO_HOST);
    for (int64_t i = 0; i < size; i++) {
        LOG_PRINT("result[%d] is: %lf\n", i, result[i]);
    }
    aclrtResetDevice(0);
    aclFinalize();
}
