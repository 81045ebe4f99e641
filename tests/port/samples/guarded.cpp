// Smart pointers, some of which let go only after aclFinalize.
#include "aclnnop/aclnn_cummax.h"
#include "common.h"
#include <memory>
#include <type_traits>

#define CHECK_FREE_RET(cond, return_expr)                                                                              \
    do {                                                                                                               \
        if (!(cond)) {                                                                                                 \
            Finalize(deviceId, stream);                                                                                \
            return_expr;                                                                                               \
        }                                                                                                              \
    } while (0)

using StreamPtr = std::unique_ptr<std::remove_pointer<aclrtStream>::type, decltype(&aclrtDestroyStream)>;
using DeviceMemPtr = std::unique_ptr<void, decltype(&aclrtFree)>;
using TensorPtr = std::unique_ptr<aclTensor, decltype(&aclDestroyTensor)>;

void Finalize(int32_t deviceId, aclrtStream &stream)
{
    aclrtDestroyStream(stream);
    aclrtResetDevice(deviceId);
    aclFinalize();
}

int Open(int32_t deviceId, StreamPtr &stream, bool &initialized, bool &deviceSet)
{
    aclrtStream raw = nullptr;
    auto ret = Init(deviceId, &raw);
    initialized = deviceSet = ret == ACL_SUCCESS;
    stream.reset(raw);
    return ret;
}

template <typename T>
int Upload(const std::vector<T> &data, const std::vector<int64_t> &shape, aclDataType dataType, DeviceMemPtr &memory,
           TensorPtr &tensor)
{
    void *rawAddr = nullptr;
    auto size = GetShapeSize(shape) * sizeof(T);
    CHECK_RET(aclrtMalloc(&rawAddr, size, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_SUCCESS, return -1);
    memory.reset(rawAddr);
    aclrtMemcpy(memory.get(), size, data.data(), size, ACL_MEMCPY_HOST_TO_DEVICE);
    aclTensor *rawTensor = aclCreateTensor(shape.data(), shape.size(), dataType, nullptr, 0, ACL_FORMAT_ND,
                                           shape.data(), shape.size(), memory.get());
    CHECK_RET(rawTensor != nullptr, return ACL_ERROR_FAILURE);
    tensor.reset(rawTensor);
    return ACL_SUCCESS;
}

int Run(int32_t deviceId, aclrtStream stream)
{
    std::vector<int64_t> shape = {2, 3};
    DeviceMemPtr selfAddr(nullptr, &aclrtFree), valuesAddr(nullptr, &aclrtFree);
    TensorPtr self(nullptr, &aclDestroyTensor), values(nullptr, &aclDestroyTensor);
    Upload(std::vector<float>{1, 5, 2, 4, 3, 6}, shape, ACL_FLOAT, selfAddr, self);
    Upload<float>({0, 0, 0, 0, 0, 0}, shape, ACL_FLOAT, valuesAddr, values);
    void *indicesAddr = nullptr;
    aclTensor *indices = nullptr;
    auto ret = CreateAclTensor(std::vector<int64_t>(6), shape, &indicesAddr, ACL_INT64, &indices);
    std::unique_ptr<aclTensor, aclnnStatus (*)(const aclTensor *)> indicesPtr(indices, aclDestroyTensor);
    std::unique_ptr<void, aclError (*)(void *)> indicesAddrPtr(indicesAddr, aclrtFree);
    CHECK_FREE_RET(ret == ACL_SUCCESS, return ret);

    uint64_t workspaceSize = 0;
    aclOpExecutor *executor = nullptr;
    ret = aclnnCummaxGetWorkspaceSize(self.get(), 1, values.get(), indices, &workspaceSize, &executor);
    CHECK_FREE_RET(ret == ACL_SUCCESS, LOG_PRINT("refused: %d\n", ret); return ret);
    void *workspaceAddr = nullptr;
    std::unique_ptr<void, aclError (*)(void *)> workspacePtr(nullptr, aclrtFree);
    if (workspaceSize > 0) {
        aclrtMalloc(&workspaceAddr, workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST);
        workspacePtr.reset(workspaceAddr);
    }
    aclnnCummax(workspaceAddr, workspaceSize, executor, stream);
    aclrtSynchronizeStream(stream);
    std::vector<int64_t> result(6);
    aclrtMemcpy(result.data(), 48, indicesAddr, 48, ACL_MEMCPY_DEVICE_TO_HOST);
    for (auto index : result) {
        std::cout << index << std::endl;
    }
    return ACL_SUCCESS;
}

int main()
{
    int32_t deviceId = 0;
    bool initialized = false, deviceSet = false;
    DeviceMemPtr late(nullptr, aclrtFree);
    std::shared_ptr<void> guard(nullptr, [&](void *) {
        if (deviceSet) {
            aclrtResetDevice(deviceId);
        }
        if (initialized) {
            aclFinalize();
        }
    });
    StreamPtr stream(nullptr, &aclrtDestroyStream);
    auto ret = Open(deviceId, stream, initialized, deviceSet);
    CHECK_RET(ret == ACL_SUCCESS, return ret);
    void *raw;
    aclrtMalloc(&raw, 32, ACL_MEM_MALLOC_NORMAL_ONLY);
    late.reset(raw);
    return Run(deviceId, stream.get());
}
