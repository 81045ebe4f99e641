// Lists, arrays and scalars; results read through pointers; pinned memory; clean-up by goto.
#include "aclnn/aclnn_base.h"
#include "common.h"
#include <cstring>
#include <string>

struct Operand {
    void *addr = nullptr;
    aclTensor *tensor = nullptr;
    ~Operand()
    {
        if (tensor) {
            aclDestroyTensor(tensor);
        }
        if (addr != nullptr) {
            aclrtFree(addr);
        }
    }
};

void PrintOutResult(std::vector<int64_t> &shape, void **deviceAddr)
{
    std::vector<uint16_t> halves(GetShapeSize(shape), 0);
    auto ret = aclrtMemcpy(halves.data(), halves.size() * sizeof(halves[0]), *deviceAddr, halves.size() * 2,
                           ACL_MEMCPY_DEVICE_TO_HOST);
    CHECK_RET(ret == ACL_SUCCESS, LOG_PRINT("no download\n"); return);
    for (size_t i = 0; i < halves.size(); i++) {
        LOG_PRINT("%zu %.7f\n", i, aclFloat16ToFloat(halves[i]) / 3);
    }
}

void Release(aclTensor *&tensor, void *&addr)
{
    aclDestroyTensor(tensor);
    aclrtFree(addr);
    tensor = nullptr;
    addr = nullptr;
}

int Describe(aclrtStream stream)
{
    std::vector<int64_t> shape = {2, 2}, axes{1, 0};
    std::vector<aclFloat16> halves(4, aclFloatToFloat16(0.3f));
    std::vector<void *> addrs(2, nullptr);
    std::vector<aclTensor *> tensors(2);
    for (size_t i = 0; i < tensors.size(); i++) {
        CreateAclTensor(halves, shape, &addrs[i], ACL_FLOAT16, &tensors[i]);
    }
    aclTensorList *list = aclCreateTensorList(tensors.data(), tensors.size());
    aclTensor *first, *second;
    void *firstAddr, *secondAddr;
    CreateAclTensor(std::vector<char>{1, 0, 0, 1}, shape, &firstAddr, ACL_BOOL, &first);
    CreateAclTensor(axes, {2}, &secondAddr, ACL_INT64, &second);
    aclTensor *members[] = {first};
    aclTensorList *single = aclCreateTensorList(members, 1);
    int64_t dim = -1, dims[2] = {0, 1};
    bool flags[] = {true, false}, keep = true;
    const double weight = 2;
    std::vector<float> scales = {0.5, 0.1};
    aclIntArray *arrays[] = {aclCreateIntArray(&dim, 1), aclCreateIntArray(dims, 2),
                             aclCreateIntArray(&axes[0], axes.size())};
    auto *bools = aclCreateBoolArray(flags, 2);
    auto *floats = aclCreateFloatArray(scales.data(), scales.size());
    std::vector<aclScalar *> scalars{aclCreateScalar(&keep, ACL_BOOL), aclCreateScalar((void *)&weight, ACL_DOUBLE),
                                     aclCreateScalar(&scales[1], ACL_FLOAT)};
    aclScalarList *scalarList = aclCreateScalarList(scalars.data(), scalars.size());
    PrintOutResult(shape, &addrs[1]);

    int64_t *viewDims = nullptr;
    uint64_t rank = 0;
    aclDataType dataType = ACL_DT_UNDEFINED;
    aclGetViewShape(first, &viewDims, &rank);
    aclGetDataType(first, &dataType);
    std::vector<int64_t> viewShape(viewDims, viewDims + rank);
    LOG_PRINT("%ld %ld %d %zu\n", viewDims[rank - 1], GetShapeSize(viewShape), dataType, aclDataTypeSize(dataType));
    delete[] viewDims;

    float *pinned = nullptr;
    Operand operand;
    int ret = CreateAclTensor(scales, {2}, &operand.addr, ACL_FLOAT, &operand.tensor);
    CHECK_RET(ret == ACL_SUCCESS, goto cleanup);
    ret = aclrtMallocHost(reinterpret_cast<void **>(&pinned), 8);
    if (ret != ACL_SUCCESS || pinned == nullptr) {
        goto cleanup;
    }
    memset(pinned, 0, 8);
    aclrtMemcpyAsync(pinned + 1, 4, static_cast<char *>(operand.addr) + 4, 4, ACL_MEMCPY_DEVICE_TO_HOST, stream);
    aclrtSynchronizeStream(stream);
    aclrtMemcpy(&dim, sizeof(dim), secondAddr, sizeof(int64_t), ACL_MEMCPY_DEVICE_TO_HOST);
    LOG_PRINT("%f %f %ld %s\n", pinned[0], *(pinned + 1), dim, std::string(aclrtGetSocName()).c_str());
    aclrtFreeHost(pinned);
cleanup:
    for (auto array : arrays) {
        aclDestroyIntArray(array);
    }
    aclDestroyBoolArray(bools);
    aclDestroyFloatArray(floats);
    aclDestroyScalarList(scalarList);
    aclDestroyTensorList(list);
    aclDestroyTensorList(single);
    for (auto &addr : addrs) {
        aclrtFree(addr);
        addr = nullptr;
    }
    aclrtFree(firstAddr);
    Release(second, secondAddr);
    LOG_PRINT("%d %d\n", second == nullptr, !addrs[0]);
    return ret;
}

int main()
{
    aclrtStream stream;
    aclrtContext context;
    CHECK_RET(Init(0, &stream) == ACL_SUCCESS, return 1);
    aclrtGetCurrentContext(&context);
    int ret = Describe(stream);
    aclrtDestroyStream(stream);
    aclrtResetDevice(0);
    aclFinalize();
    return ret;
}
