// The many ways to spell a deleter.
#include "common.h"
#include <array>
#include <functional>
#include <memory>

typedef enum { DOWN = -1, UP } Direction;
template <typename T, typename Deleter>
std::unique_ptr<T, Deleter> Own(T *handle, Deleter deleter)
{
    return std::unique_ptr<T, Deleter>(handle, deleter);
}

int main(void)
{
    aclrtStream stream = nullptr;
    int32_t deviceId = 0;
    Init(deviceId, &stream);
    std::unique_ptr<void, std::function<void(void *)>> finalizer((void *)1, [](void *) { aclFinalize(); });
    auto reset = [](int32_t *id) { aclrtResetDevice(*id); };
    std::unique_ptr<int32_t, decltype(reset)> device(&deviceId, reset);
    std::unique_ptr<aclrtStream, void (*)(aclrtStream *)> streamGuard{
        &stream, [](aclrtStream *each) { aclrtDestroyStream(*each); }};
    aclrtSynchronizeStream(*streamGuard);
    std::array<bool, 3> mask = {true, false, true};
    std::vector<char> bytes = {1, 0};
    auto first = Own(aclCreateBoolArray(mask.data(), mask.size()), aclDestroyBoolArray);
    std::unique_ptr<aclBoolArray, decltype(aclDestroyBoolArray) *> second(nullptr, aclDestroyBoolArray);
    second = Own(aclCreateBoolArray(reinterpret_cast<const bool *>(bytes.data()), 2), &aclDestroyBoolArray);
    [[maybe_unused]] int64_t label = DOWN;
    auto scalar = std::shared_ptr<aclScalar>(aclCreateScalar(&label, ACL_INT64), aclDestroyScalar);
    CHECK_RET(first && second.get() != nullptr && scalar, return 1);
    aclDestroyBoolArray(first.release());
    LOG_PRINT("%ld %d\n", label, first == nullptr);
    return 0;
}
