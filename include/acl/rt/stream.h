// Streams.
#pragma once

#include "acl/rt/types.h"

#define ACL_STREAM_FAST_LAUNCH 1U
#define ACL_STREAM_FAST_SYNC 2U
#define ACL_STREAM_PERSISTENT 4U
#define ACL_STREAM_HUGE 8U
#define ACL_STREAM_CPU_SCHEDULE 16U
#define ACL_STREAM_DEVICE_USE_ONLY 32U
#define ACL_CONTINUE_ON_FAILURE 0U
#define ACL_STOP_ON_FAILURE 1U

#ifdef __cplusplus
extern "C" {
#endif

typedef enum aclrtStreamState {
    ACL_RT_STREAM_STATE_CREATE_POST = 1,
    ACL_RT_STREAM_STATE_DESTROY_PRE = 2,
} aclrtStreamState;

typedef void (*aclrtStreamStateCallback)(aclrtStream stm, aclrtStreamState state, void *args);

typedef enum aclrtStreamStatus {
    ACL_STREAM_STATUS_COMPLETE = 0,
    ACL_STREAM_STATUS_NOT_READY = 1,
    ACL_STREAM_STATUS_RESERVED = 65535,
} aclrtStreamStatus;

typedef enum aclrtStreamConfigAttr {
    ACL_RT_STREAM_WORK_ADDR_PTR = 0,
    ACL_RT_STREAM_WORK_SIZE = 1,
    ACL_RT_STREAM_FLAG = 2,
    ACL_RT_STREAM_PRIORITY = 3,
} aclrtStreamConfigAttr;

typedef enum aclrtStreamAttr {
    ACL_STREAM_ATTR_FAILURE_MODE = 1,
    ACL_STREAM_ATTR_FLOAT_OVERFLOW_CHECK = 2,
    ACL_STREAM_ATTR_USER_CUSTOM_TAG = 3,
    ACL_STREAM_ATTR_CACHE_OP_INFO = 4,
    ACL_STREAM_ATTR_PRIORITY = 5,
} aclrtStreamAttr;

typedef struct aclrtStreamConfigHandle {
    void *workptr;
    size_t workSize;
    size_t flag;
    uint32_t priority;
} aclrtStreamConfigHandle;

typedef union aclrtStreamAttrValue {
    uint64_t failureMode;
    uint32_t overflowSwitch;
    uint32_t userCustomTag;
    uint32_t cacheOpInfoSwitch;
    uint32_t streamPriority;
    uint32_t reserve[4];
} aclrtStreamAttrValue;

#pragma GCC visibility push(default)

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode);

aclError aclrtStreamGetId(aclrtStream stream, int32_t *streamId);

aclrtStreamConfigHandle *aclrtCreateStreamConfigHandle(void);

aclError aclrtDestroyStreamConfigHandle(aclrtStreamConfigHandle *handle);

aclError aclrtSetStreamConfigOpt(aclrtStreamConfigHandle *handle, aclrtStreamConfigAttr attr, const void *attrValue,
                                 size_t valueSize);

aclError aclrtCreateStream(aclrtStream *stream);

aclError aclrtCreateStreamV2(aclrtStream *stream, const aclrtStreamConfigHandle *handle);

aclError aclrtCreateStreamWithConfig(aclrtStream *stream, uint32_t priority, uint32_t flag);

aclError aclrtDestroyStream(aclrtStream stream);

aclError aclrtDestroyStreamForce(aclrtStream stream);

aclError aclrtSynchronizeStream(aclrtStream stream);

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout);

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus *status);

aclError aclrtStreamGetPriority(aclrtStream stream, uint32_t *priority);

aclError aclrtStreamGetFlags(aclrtStream stream, uint32_t *flags);

aclError aclrtStreamAbort(aclrtStream stream);

aclError aclrtGetStreamAvailableNum(uint32_t *streamCount);

aclError aclrtSetStreamAttribute(aclrtStream stream, aclrtStreamAttr stmAttrType, aclrtStreamAttrValue *value);

aclError aclrtGetStreamAttribute(aclrtStream stream, aclrtStreamAttr stmAttrType, aclrtStreamAttrValue *value);

aclError aclrtRegStreamStateCallback(const char *regName, aclrtStreamStateCallback callback, void *args);

aclError aclrtStreamStop(aclrtStream stream);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
