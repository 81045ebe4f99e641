// Errors, failed tasks and hardware faults.
#pragma once

#include "acl/rt/types.h"

#define MAX_MEM_UCE_INFO_ARRAY_SIZE 128U
#define UCE_INFO_RESERVED_SIZE 14U
#define ACL_RT_MEM_UCE_INFO_MAX_NUM 20U

#ifdef __cplusplus
extern "C" {
#endif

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

const char *aclGetRecentErrMsg(void);

aclError aclrtPeekAtLastError(aclrtLastErrLevel level);

aclError aclrtGetLastError(aclrtLastErrLevel level);

aclError aclrtSetExceptionInfoCallback(aclrtExceptionInfoCallback callback);

aclError aclrtExceptionInfoCallbackRegister(aclrtExceptionInfoCallback callback);

aclError aclrtExceptionInfoCallbackUnregister(aclrtExceptionInfoCallback callback);

uint32_t aclrtGetTaskIdFromExceptionInfo(const aclrtExceptionInfo *info);

uint32_t aclrtGetStreamIdFromExceptionInfo(const aclrtExceptionInfo *info);

uint32_t aclrtGetThreadIdFromExceptionInfo(const aclrtExceptionInfo *info);

uint32_t aclrtGetDeviceIdFromExceptionInfo(const aclrtExceptionInfo *info);

uint32_t aclrtGetErrorCodeFromExceptionInfo(const aclrtExceptionInfo *info);

aclError aclrtGetThreadLastTaskId(uint32_t *taskId);

aclError aclrtGetMemUceInfo(int32_t deviceId, aclrtMemUceInfo *memUceInfoArray, size_t arraySize, size_t *retSize);

aclError aclrtDeviceTaskAbort(int32_t deviceId, uint32_t timeout);

aclError aclrtMemUceRepair(int32_t deviceId, aclrtMemUceInfo *memUceInfoArray, size_t arraySize);

aclError aclrtSetDeviceTaskAbortCallback(const char *regName, aclrtDeviceTaskAbortCallback callback, void *args);

aclError aclrtGetErrorVerbose(int32_t deviceId, aclrtErrorInfo *errorInfo);

aclError aclrtRepairError(int32_t deviceId, const aclrtErrorInfo *errorInfo);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
