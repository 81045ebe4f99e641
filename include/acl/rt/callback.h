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

/** Names the thread, by its pthread_t, that runs a stream's callbacks inside aclrtProcessReport. */
aclError aclrtSubscribeReport(uint64_t threadId, aclrtStream stream);

/** Queues a call for the stream's subscribed thread. With ACL_CALLBACK_BLOCK, later work waits for it. */
aclError aclrtLaunchCallback(aclrtCallback fn, void *userData, aclrtCallbackBlockType blockType, aclrtStream stream);

/** Waits for this thread's callbacks and runs them. The timeout is in milliseconds, or -1 for none. */
aclError aclrtProcessReport(int32_t timeout);

/** Undoes aclrtSubscribeReport. */
aclError aclrtUnSubscribeReport(uint64_t threadId, aclrtStream stream);

/** Names the thread that runs a stream's host functions.
 * @unsupported it is reserved, or belongs to another product than Atlas A2 */
aclError aclrtSubscribeHostFunc(uint64_t hostFuncThreadId, aclrtStream exeStream);

/** Waits for this thread's host functions and runs them.
 * @unsupported it is reserved, or belongs to another product than Atlas A2 */
aclError aclrtProcessHostFunc(int32_t timeout);

/** Undoes aclrtSubscribeHostFunc.
 * @unsupported it is reserved, or belongs to another product than Atlas A2 */
aclError aclrtUnSubscribeHostFunc(uint64_t hostFuncThreadId, aclrtStream exeStream);

/** Queues a call on a thread of the library. Later work waits for it, and it must make no ACL call. */
aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc fn, void *args);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
