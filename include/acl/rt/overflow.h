// Floating-point overflow.
#pragma once

#include "acl/rt/types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum aclrtFloatOverflowMode {
    ACL_RT_OVERFLOW_MODE_SATURATION = 0,
    ACL_RT_OVERFLOW_MODE_INFNAN = 1,
    ACL_RT_OVERFLOW_MODE_UNDEF = 2,
} aclrtFloatOverflowMode;

#pragma GCC visibility push(default)

aclError aclrtSetStreamOverflowSwitch(aclrtStream stream, uint32_t flag);

aclError aclrtGetStreamOverflowSwitch(aclrtStream stream, uint32_t *flag);

aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode);

aclError aclrtGetDeviceSatMode(aclrtFloatOverflowMode *mode);

aclError aclrtGetOverflowStatus(void *outputAddr, size_t outputSize, aclrtStream stream);

aclError aclrtResetOverflowStatus(aclrtStream stream);

aclError aclrtCtxGetFloatOverflowAddr(void **overflowAddr);

aclError aclrtGetFloatOverflowStatus(void *outputAddr, uint64_t outputSize, aclrtStream stream);

aclError aclrtResetFloatOverflowStatus(aclrtStream stream);

aclError aclrtNpuGetFloatOverFlowStatus(void *outputAddr, uint64_t outputSize, uint32_t checkMode, aclrtStream stream);

aclError aclrtNpuClearFloatOverFlowStatus(uint32_t checkMode, aclrtStream stream);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
