// Events.
#pragma once

#include "acl/rt/types.h"

#define ACL_EVENT_SYNC 1U
#define ACL_EVENT_CAPTURE_STREAM_PROGRESS 2U
#define ACL_EVENT_TIME_LINE 8U
#define ACL_EVENT_DEVICE_USE_ONLY 16U
#define ACL_EVENT_EXTERNAL 32U
#define ACL_EVENT_RECORD_DEFAULT 0U
#define ACL_EVENT_RECORD_EXTERNAL 1U
#define ACL_EVENT_WAIT_DEFAULT 0U
#define ACL_EVENT_WAIT_EXTERNAL 1U

#ifdef __cplusplus
extern "C" {
#endif

typedef enum aclrtEventStatus {
    ACL_EVENT_STATUS_COMPLETE = 0,
    ACL_EVENT_STATUS_NOT_READY = 1,
    ACL_EVENT_STATUS_RESERVED = 2,
} aclrtEventStatus;

typedef enum aclrtEventRecordedStatus {
    ACL_EVENT_RECORDED_STATUS_NOT_READY = 0,
    ACL_EVENT_RECORDED_STATUS_COMPLETE = 1,
} aclrtEventRecordedStatus;

typedef enum aclrtEventWaitStatus {
    ACL_EVENT_WAIT_STATUS_COMPLETE = 0,
    ACL_EVENT_WAIT_STATUS_NOT_READY = 1,
    ACL_EVENT_WAIT_STATUS_RESERVED = 65535,
} aclrtEventWaitStatus;

#pragma GCC visibility push(default)

aclError aclrtCreateEvent(aclrtEvent *event);

aclError aclrtCreateEventWithFlag(aclrtEvent *event, uint32_t flag);

aclError aclrtCreateEventExWithFlag(aclrtEvent *event, uint32_t flag);

aclError aclrtDestroyEvent(aclrtEvent event);

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream);

aclError aclrtRecordEventWithFlag(aclrtEvent event, aclrtStream stream, uint32_t flag);

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream);

aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus *status);

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus *status);

aclError aclrtQueryEventWaitStatus(aclrtEvent event, aclrtEventWaitStatus *status);

aclError aclrtSynchronizeEvent(aclrtEvent event);

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout);

aclError aclrtEventElapsedTime(float *ms, aclrtEvent startEvent, aclrtEvent endEvent);

aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t *timestamp);

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event);

aclError aclrtStreamWaitEventWithFlag(aclrtStream stream, aclrtEvent event, uint32_t timeout, uint32_t flag);

aclError aclrtStreamWaitEventWithTimeout(aclrtStream stream, aclrtEvent event, int32_t timeout);

aclError aclrtGetEventId(aclrtEvent event, uint32_t *eventId);

aclError aclrtGetEventAvailNum(uint32_t *eventCount);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
