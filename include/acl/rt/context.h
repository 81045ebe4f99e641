// Contexts.
#pragma once

#include "acl/rt/types.h"

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

aclError aclrtCreateContext(aclrtContext *context, int32_t deviceId);

aclError aclrtDestroyContext(aclrtContext context);

aclError aclrtSetCurrentContext(aclrtContext context);

aclError aclrtGetCurrentContext(aclrtContext *context);

aclError aclrtCtxGetSysParamOpt(aclSysParamOpt opt, int64_t *value);

aclError aclrtCtxSetSysParamOpt(aclSysParamOpt opt, int64_t value);

aclError aclrtGetSysParamOpt(aclSysParamOpt opt, int64_t *value);

aclError aclrtSetSysParamOpt(aclSysParamOpt opt, int64_t value);

aclError aclrtCtxGetCurrentDefaultStream(aclrtStream *stream);

aclError aclrtGetPrimaryCtxState(int32_t deviceId, uint32_t *flags, int32_t *active);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
