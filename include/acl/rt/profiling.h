// Dumps and profiling.
#pragma once

#include "acl/rt/types.h"

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

aclError aclmdlInitDump(void);

aclError aclmdlSetDump(const char *dumpCfgPath);

aclError aclmdlFinalizeDump(void);

aclError aclrtProfTrace(void *userdata, int32_t length, aclrtStream stream);

aclError aclrtCacheLastTaskOpInfo(const void *const infoPtr, const size_t infoSize);

aclError aclrtCacheLastTaskExtendInfo(const char *const extendInfoPtr, const size_t infoSize);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
