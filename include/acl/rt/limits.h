// Limits on cores, stacks and running time.
#pragma once

#include "acl/rt/types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum aclrtDevResLimitType {
    ACL_RT_DEV_RES_CUBE_CORE = 0,
    ACL_RT_DEV_RES_VECTOR_CORE = 1,
} aclrtDevResLimitType;

typedef enum aclrtDeviceLimit {
    ACL_RT_DEV_LIMIT_SIMT_STACK_SIZE = 0,
    ACL_RT_DEV_LIMIT_SIMT_DVG_WARP_STACK_SIZE = 1,
    ACL_RT_DEV_LIMIT_SIMD_STACK_SIZE = 2,
    ACL_RT_DEV_LIMIT_SIMD_PRINTF_FIFO_SIZE_PER_CORE = 3,
    ACL_RT_DEV_LIMIT_SIMT_PRINTF_FIFO_SIZE = 4,
} aclrtDeviceLimit;

#pragma GCC visibility push(default)

aclError aclrtSetOpWaitTimeout(uint32_t timeout);

aclError aclrtSetOpExecuteTimeOut(uint32_t timeout);

aclError aclrtSetOpExecuteTimeOutWithMs(uint32_t timeout);

aclError aclrtSetOpExecuteTimeOutV2(uint64_t timeout, uint64_t *actualTimeout);

aclError aclrtGetOpTimeOutInterval(uint64_t *interval);

aclError aclrtDeviceSetLimit(aclrtDeviceLimit limit, size_t value);

aclError aclrtDeviceGetLimit(aclrtDeviceLimit limit, size_t *value);

aclError aclrtGetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type, uint32_t *value);

aclError aclrtSetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type, uint32_t value);

aclError aclrtResetDeviceResLimit(int32_t deviceId);

aclError aclrtGetStreamResLimit(aclrtStream stream, aclrtDevResLimitType type, uint32_t *value);

aclError aclrtSetStreamResLimit(aclrtStream stream, aclrtDevResLimitType type, uint32_t value);

aclError aclrtResetStreamResLimit(aclrtStream stream);

aclError aclrtUseStreamResInCurrentThread(aclrtStream stream);

aclError aclrtUnuseStreamResInCurrentThread(aclrtStream stream);

aclError aclrtGetResInCurrentThread(aclrtDevResLimitType type, uint32_t *value);

aclError aclrtGetOpExecuteTimeout(uint32_t *const timeoutMs);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
