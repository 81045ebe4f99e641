// Host functions that run in stream order.
#pragma once

#include "acl/rt/types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef void (*aclrtCallback)(void *userData);
typedef void (*aclrtHostFunc)(void *args);

typedef enum aclrtCallbackBlockType {
    ACL_CALLBACK_NO_BLOCK = 0,
    ACL_CALLBACK_BLOCK = 1,
} aclrtCallbackBlockType;

#pragma GCC visibility push(default)

aclError aclrtSubscribeReport(uint64_t threadId, aclrtStream stream);

aclError aclrtLaunchCallback(aclrtCallback fn, void *userData, aclrtCallbackBlockType blockType, aclrtStream stream);

aclError aclrtProcessReport(int32_t timeout);

aclError aclrtUnSubscribeReport(uint64_t threadId, aclrtStream stream);

aclError aclrtSubscribeHostFunc(uint64_t hostFuncThreadId, aclrtStream exeStream);

aclError aclrtProcessHostFunc(int32_t timeout);

aclError aclrtUnSubscribeHostFunc(uint64_t hostFuncThreadId, aclrtStream exeStream);

aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc fn, void *args);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
