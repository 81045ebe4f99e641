// Calls the two operators of operators.py. main.py prints the same, with the help of Python's Device.
//     pyacl-sim run --operators samples/custom/operators.py samples/custom/main.cpp
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"
#include "aclnnop/aclnn_count_labels.h"
#include "aclnnop/aclnn_moving_median.h"
#include "test_utils.h"

void Check(int ret)
{
    if (ret != ACL_SUCCESS) {
        LOG_PRINT("%s ERROR: %d\n", aclGetRecentErrMsg(), ret);
        std::exit(1);
    }
}

struct Vector {
    std::vector<int64_t> shape;
    void *addr = nullptr;
    aclTensor *tensor = nullptr;

    template <typename T>
    Vector(const std::vector<T> &data, aclDataType dtype) : shape{int64_t(data.size())}
    {
        Check(CreateAclTensor(data, shape, &addr, dtype, &tensor));
    }
    Vector(const Vector &) = delete;
    ~Vector()
    {
        aclDestroyTensor(tensor);
        aclrtFree(addr);
    }
};

void CountLabels(aclrtStream stream)
{
    Vector labels(std::vector<int32_t>{2, 0, 2, 3, 2, 0}, ACL_INT32);
    Vector counts(std::vector<int64_t>(4), ACL_INT64);

    uint64_t workspaceSize = 0;
    aclOpExecutor *executor = nullptr;
    Check(aclnnCountLabelsGetWorkspaceSize(labels.tensor, counts.tensor, &workspaceSize, &executor));
    void *workspace = nullptr;
    Check(aclrtMalloc(&workspace, workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST)); // Its tiling always asks for one.
    Check(aclnnCountLabels(workspace, workspaceSize, executor, stream));
    Check(aclrtSynchronizeStream(stream));
    aclrtFree(workspace);

    std::vector<int64_t> result(4);
    size_t bytes = result.size() * sizeof(int64_t);
    Check(aclrtMemcpy(result.data(), bytes, counts.addr, bytes, ACL_MEMCPY_DEVICE_TO_HOST));
    for (size_t i = 0; i < result.size(); i++) {
        LOG_PRINT("counts[%zu] is: %lld\n", i, static_cast<long long>(result[i]));
    }
}

void MovingMedian(aclrtStream stream)
{
    Vector series(std::vector<float>{1, 9, 2, 3, 50, 4}, ACL_FLOAT);
    Vector medians(std::vector<float>(4), ACL_FLOAT);

    uint64_t workspaceSize = 0;
    aclOpExecutor *executor = nullptr;
    Check(aclnnMovingMedianGetWorkspaceSize(series.tensor, 3, medians.tensor, &workspaceSize, &executor));
    void *workspace = nullptr;
    if (workspaceSize > 0) {
        Check(aclrtMalloc(&workspace, workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST));
    }
    Check(aclnnMovingMedian(workspace, workspaceSize, executor, stream));
    Check(aclrtSynchronizeStream(stream));
    if (workspace != nullptr) {
        aclrtFree(workspace);
    }

    Check(PrintResult<float>(medians.shape, &medians.addr, "medians"));
}

int main()
{
    aclrtStream stream = nullptr;
    Check(Init(0, &stream));
    CountLabels(stream);
    MovingMedian(stream);
    CleanupResources(0, stream);
    return 0;
}
