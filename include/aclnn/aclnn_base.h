// Starting and stopping the aclnn layer. Every operator header includes this.
#pragma once

#include "aclnn/acl_meta.h"

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

aclnnStatus aclnnInit(const char *configPath);

aclnnStatus aclnnFinalize(void);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
