// A vector that is shorter than its shape.
#include "common.h"

int main()
{
    aclrtStream stream;
    Init(0, &stream);
    std::vector<int64_t> shape = {4, 8};
    std::vector<float> hostData = {1, 2, 3};
    void *addr = nullptr;
    aclTensor *tensor = nullptr;
    CreateAclTensor(hostData, shape, &addr, ACL_FLOAT, &tensor);
    std::vector<float> result(3);
    aclrtMemcpy(result.data(), 12, addr, 12, ACL_MEMCPY_DEVICE_TO_HOST);
    LOG_PRINT("%f\n", result[2]);
    return 0;
}
