// Errors, failed tasks and hardware faults.
#pragma once

#include "acl/rt/types.h"

#define MAX_MEM_UCE_INFO_ARRAY_SIZE 128U
#define UCE_INFO_RESERVED_SIZE 14U
#define ACL_RT_MEM_UCE_INFO_MAX_NUM 20U

#ifdef __cplusplus
extern "C" {
#endif

/** What an exception callback is told about a failed task. It lasts only for that call. */
typedef struct rtExceptionInfo aclrtExceptionInfo;

typedef void (*aclrtExceptionInfoCallback)(aclrtExceptionInfo *exceptionInfo);

typedef enum aclrtDeviceTaskAbortStage {
    ACL_RT_DEVICE_TASK_ABORT_PRE = 0,
    ACL_RT_DEVICE_TASK_ABORT_POST = 1,
} aclrtDeviceTaskAbortStage;

typedef int32_t (*aclrtDeviceTaskAbortCallback)(int32_t deviceId, aclrtDeviceTaskAbortStage stage, uint32_t timeout,
                                                void *args);

typedef enum aclrtErrorType {
    ACL_RT_NO_ERROR = 0,
    ACL_RT_ERROR_MEMORY = 1,
    ACL_RT_ERROR_L2 = 2,
    ACL_RT_ERROR_AICORE = 3,
    ACL_RT_ERROR_LINK = 4,
    ACL_RT_ERROR_L3_PORT = 5,
    ACL_RT_ERROR_OTHERS = 65535,
} aclrtErrorType;

typedef enum aclrtAicoreErrorType {
    ACL_RT_AICORE_ERROR_UNKNOWN = 0,
    ACL_RT_AICORE_ERROR_SW = 1,
    ACL_RT_AICORE_ERROR_HW_LOCAL = 2,
} aclrtAicoreErrorType;

typedef enum aclrtLastErrLevel {
    ACL_RT_THREAD_LEVEL = 0,
} aclrtLastErrLevel;

typedef struct aclrtMemUceInfo {
    void *addr;
    size_t len;
    size_t reserved[14];
} aclrtMemUceInfo;

typedef struct aclrtMemUceInfoArray {
    size_t arraySize;
    aclrtMemUceInfo memUceInfoArray[20];
} aclrtMemUceInfoArray;

typedef union aclrtErrorInfoDetail {
    aclrtMemUceInfoArray uceInfo;
    aclrtAicoreErrorType aicoreErrType;
} aclrtErrorInfoDetail;

typedef struct aclrtErrorInfo {
    uint8_t tryRepair;
    uint8_t hasDetail;
    uint8_t reserved[2];
    aclrtErrorType errorType;
    aclrtErrorInfoDetail detail;
} aclrtErrorInfo;

#pragma GCC visibility push(default)

/** Explains the thread's recent failures, newest first, and forgets them; null if there are none. The text lasts
 * until the next call. */
const char *aclGetRecentErrMsg(void);

/** The thread's latest runtime failure, which stays stored. */
aclError aclrtPeekAtLastError(aclrtLastErrLevel level);

/** The thread's latest runtime failure, which is then cleared. */
aclError aclrtGetLastError(aclrtLastErrLevel level);

/** Sets the one function that is called for each failed task. Null clears it. */
aclError aclrtSetExceptionInfoCallback(aclrtExceptionInfoCallback callback);

/** Adds a function to those that are called for each failed task. */
aclError aclrtExceptionInfoCallbackRegister(aclrtExceptionInfoCallback callback);

/** Removes a function that aclrtExceptionInfoCallbackRegister added. */
aclError aclrtExceptionInfoCallbackUnregister(aclrtExceptionInfoCallback callback);

/** The id of the task that failed; UINT32_MAX for null. */
uint32_t aclrtGetTaskIdFromExceptionInfo(const aclrtExceptionInfo *info);

/** The id of the failed task's stream; UINT32_MAX for null. */
uint32_t aclrtGetStreamIdFromExceptionInfo(const aclrtExceptionInfo *info);

/** The id of the thread that launched the failed task; UINT32_MAX for null. */
uint32_t aclrtGetThreadIdFromExceptionInfo(const aclrtExceptionInfo *info);

/** The id of the failed task's device; UINT32_MAX for null. */
uint32_t aclrtGetDeviceIdFromExceptionInfo(const aclrtExceptionInfo *info);

/** The status of the failed task; UINT32_MAX for null. */
uint32_t aclrtGetErrorCodeFromExceptionInfo(const aclrtExceptionInfo *info);

/** Gives the id of the task that this thread queued last. */
aclError aclrtGetThreadLastTaskId(uint32_t *taskId);

/** Lists the ranges of memory that have uncorrectable errors.
 * @out memUceInfoArray[arraySize]
 * @unsupported hardware faults are not simulated */
aclError aclrtGetMemUceInfo(int32_t deviceId, aclrtMemUceInfo *memUceInfoArray, size_t arraySize, size_t *retSize);

/** Stops every task on a device, in order to recover from a fault.
 * @unsupported hardware faults are not simulated */
aclError aclrtDeviceTaskAbort(int32_t deviceId, uint32_t timeout);

/** Repairs memory that has uncorrectable errors.
 * @in memUceInfoArray[arraySize]
 * @unsupported hardware faults are not simulated */
aclError aclrtMemUceRepair(int32_t deviceId, aclrtMemUceInfo *memUceInfoArray, size_t arraySize);

/** Sets, under a name, a function to be called around aclrtDeviceTaskAbort.
 * @unsupported hardware faults are not simulated */
aclError aclrtSetDeviceTaskAbortCallback(const char *regName, aclrtDeviceTaskAbortCallback callback, void *args);

/** Describes a device's hardware fault.
 * @unsupported hardware faults are not simulated */
aclError aclrtGetErrorVerbose(int32_t deviceId, aclrtErrorInfo *errorInfo);

/** Repairs a device's hardware fault.
 * @unsupported hardware faults are not simulated */
aclError aclrtRepairError(int32_t deviceId, const aclrtErrorInfo *errorInfo);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
