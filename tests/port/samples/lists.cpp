// Tensor lists that a helper fills through pointers into arrays, and a download that is refused.
#include "common.h"
#include <cmath>
#include <memory>

extern "C" aclError aclrtSynchronizeDevice();

template <typename T>
int CreateAclTensorList(const std::vector<std::vector<int64_t>> &shapes, void **deviceAddr, aclDataType dataType,
                        aclTensorList **list, T first = 1)
{
    int size = shapes.size();
    aclTensor *tensors[size];
    for (int i = 0; i < size; i++) {
        std::vector<T> hostData(GetShapeSize(shapes[i]), first + i);
        int ret = CreateAclTensor<T>(hostData, shapes[i], deviceAddr + i, dataType, tensors + i);
        CHECK_RET(ret == ACL_SUCCESS, return ret);
    }
    *list = aclCreateTensorList(tensors, size);
    return ACL_SUCCESS;
}

int main(int argc, char **argv)
{
    aclrtStream stream;
    Init(0, &stream);
    auto guard = std::shared_ptr<void>(nullptr, [](auto) { aclFinalize(); });
    std::vector<std::vector<int64_t>> shapes = {{2, 1}, {}};
    void *floatAddrs[2], *intAddrs[2] = {nullptr};
    aclTensorList *floats = nullptr, *ints = nullptr;
    CreateAclTensorList<float>(shapes, floatAddrs, aclDataType::ACL_FLOAT, &floats);
    CreateAclTensorList(shapes, intAddrs, aclDataType::ACL_INT64, &ints, int64_t(5));
    aclrtSynchronizeDevice();

    const aclTensor *special = nullptr;
    void *specialAddr = nullptr;
    std::vector<float> values = {std::nanf(""), (float)nan(""), 0.0f / 0.0f, -1.0f / 0, float(1.0 / 0), logf(-1), -NAN};
    CreateAclTensor(values, {7}, &specialAddr, ACL_FLOAT, const_cast<aclTensor **>(&special));
    std::vector<int64_t> nothing;
    std::unique_ptr<aclIntArray, decltype(&aclDestroyIntArray)> none(aclCreateIntArray(nothing.data(), 0),
                                                                     aclDestroyIntArray);

    std::vector<int16_t> tooNarrow(2);
    int ret = aclrtMemcpy(tooNarrow.data(), 2 * sizeof(tooNarrow[0]), floatAddrs[0], 2 * sizeof(float),
                          ACL_MEMCPY_DEVICE_TO_HOST);
    int64_t *result = new int64_t[2];
    aclrtMemcpy(result, 16, intAddrs[0], 16, ACL_MEMCPY_DEVICE_TO_HOST);
    LOG_PRINT("%d %ld %d\n", ret, result[1], nullptr != none);
    delete[] result;
    aclDestroyTensorList(floats);
    for (size_t i = 0; i < shapes.size(); i++) {
        aclrtFree(floatAddrs[i]);
    }
    aclrtResetDevice(0);
    return 0;
}
