// Starting and stopping the aclnn layer. Every operator header includes this.
#pragma once

#include "aclnn/acl_meta.h"

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/** Starts the aclnn layer. aclInit does that too, so this is optional. */
aclnnStatus aclnnInit(const char *configPath);

/** Stops the aclnn layer. aclFinalize does that too, so this is optional. */
aclnnStatus aclnnFinalize(void);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
