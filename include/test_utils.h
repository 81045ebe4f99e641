// The helpers that operator samples expect from a header of this name. pyacl_sim.test_utils is its Python twin.
//
// A function that returns int stops at the first call that fails, prints a line about it, and returns its status.
#pragma once

#include "acl/acl.h"
#include "aclnn/acl_meta.h"

#ifdef __cplusplus

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <vector>

#define CHECK_RET(cond) (static_cast<bool>(cond))
#define LOG_PRINT(...)                                                                                                 \
    do {                                                                                                               \
        std::printf(__VA_ARGS__);                                                                                      \
    } while (0)

namespace aclsim_detail
{

constexpr size_t PRINTED_ELEMENTS = 10;

inline int Logged(const char *what, int status)
{
    if (status != ACL_SUCCESS) {
        std::printf("%s failed. ERROR: %d\n", what, status);
    }
    return status;
}

// Downloads all `count` elements, and prints the first few as Shown.
template <typename T, typename Shown>
int PrintHead(int64_t count, const void *deviceAddr, const char *format, const char *name)
{
    std::vector<T> host(static_cast<size_t>(count));
    size_t size = host.size() * sizeof(T);
    int ret = Logged("copy result from device to host",
                     aclrtMemcpy(host.data(), size, deviceAddr, size, ACL_MEMCPY_DEVICE_TO_HOST));
    for (size_t i = 0; ret == ACL_SUCCESS && i < host.size() && i < PRINTED_ELEMENTS; i++) {
        std::printf(format, name, static_cast<long>(i), static_cast<Shown>(host[i]));
    }
    return ret;
}

} // namespace aclsim_detail

/** The number of elements in a shape. */
inline int64_t GetShapeSize(const std::vector<int64_t> &shape)
{
    int64_t count = 1;
    for (int64_t extent : shape) {
        count *= extent;
    }
    return count;
}

/** Initialises ACL, selects the device and creates a stream. */
inline int Init(int32_t deviceId, aclrtStream *stream)
{
    if (int ret = aclsim_detail::Logged("aclInit", aclInit(nullptr))) {
        return ret;
    }
    if (int ret = aclsim_detail::Logged("aclrtSetDevice", aclrtSetDevice(deviceId))) {
        return ret;
    }
    return aclsim_detail::Logged("aclrtCreateStream", aclrtCreateStream(stream));
}

/** Undoes Init. */
inline void CleanupResources(int32_t deviceId, aclrtStream stream)
{
    if (stream != nullptr) {
        aclrtDestroyStream(stream);
    }
    aclrtResetDevice(deviceId);
    aclFinalize();
}

/** Allocates device memory, uploads hostData, and describes it as a row-major tensor. */
template <typename T>
int CreateAclTensor(const std::vector<T> &hostData, const std::vector<int64_t> &shape, void **deviceAddr,
                    aclDataType dataType, aclTensor **tensor)
{
    size_t size = static_cast<size_t>(GetShapeSize(shape)) * sizeof(T);
    if (int ret = aclsim_detail::Logged("aclrtMalloc", aclrtMalloc(deviceAddr, size, ACL_MEM_MALLOC_HUGE_FIRST))) {
        return ret;
    }
    if (int ret = aclsim_detail::Logged(
            "aclrtMemcpy", aclrtMemcpy(*deviceAddr, size, hostData.data(), size, ACL_MEMCPY_HOST_TO_DEVICE))) {
        return ret;
    }
    std::vector<int64_t> strides(shape.size(), 1);
    for (size_t axis = shape.size(); axis > 1; axis--) {
        strides[axis - 2] = strides[axis - 1] * shape[axis - 1];
    }
    *tensor = aclCreateTensor(shape.data(), shape.size(), dataType, strides.data(), 0, ACL_FORMAT_ND, shape.data(),
                              shape.size(), *deviceAddr);
    return ACL_SUCCESS;
}

/** Downloads a tensor of T and prints its first ten elements. It waits for no stream. */
template <typename T>
int PrintResult(std::vector<int64_t> &shape, void **deviceAddr, const char *name)
{
    return aclsim_detail::PrintHead<T, float>(GetShapeSize(shape), *deviceAddr, "%s[%ld] is: %f\n", name);
}

/** PrintResult for int32_t, printed as integers. */
inline int PrintIntResult(std::vector<int64_t> &shape, void **deviceAddr, const char *name)
{
    return aclsim_detail::PrintHead<int32_t, int>(GetShapeSize(shape), *deviceAddr, "%s[%ld] is: %d\n", name);
}

#endif
