// Hand-built models and control flow on the device.
#pragma once

#include "acl/rt/model.h"
#include "acl/rt/types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef void *aclmdlRICondHandle;

typedef enum aclrtCondition {
    ACL_RT_EQUAL = 0,
    ACL_RT_NOT_EQUAL = 1,
    ACL_RT_GREATER = 2,
    ACL_RT_GREATER_OR_EQUAL = 3,
    ACL_RT_LESS = 4,
    ACL_RT_LESS_OR_EQUAL = 5,
} aclrtCondition;

typedef enum aclrtCompareDataType {
    ACL_RT_SWITCH_INT32 = 0,
    ACL_RT_SWITCH_INT64 = 1,
} aclrtCompareDataType;

typedef enum aclmdlRICondHandleFlag {
    ACL_MODEL_RI_COND_HANDLE_ASSIGN_DEFAULT = 1,
} aclmdlRICondHandleFlag;

typedef enum aclmdlRICondTaskType {
    ACL_MODEL_RI_COND_TYPE_IF = 0,
    ACL_MODEL_RI_COND_TYPE_WHILE = 1,
    ACL_MODEL_RI_COND_TYPE_SWITCH = 2,
} aclmdlRICondTaskType;

typedef struct aclmdlRICondTaskParams {
    aclmdlRICondHandle handle;
    aclmdlRICondTaskType type;
    uint32_t size;
    aclmdlRI *modelRIArray;
} aclmdlRICondTaskParams;

#pragma GCC visibility push(default)

aclError aclrtCreateLabel(aclrtLabel *label);

aclError aclrtSetLabel(aclrtLabel label, aclrtStream stream);

aclError aclrtDestroyLabel(aclrtLabel label);

aclError aclrtCreateLabelList(aclrtLabel *labels, size_t num, aclrtLabelList *labelList);

aclError aclrtDestroyLabelList(aclrtLabelList labelList);

aclError aclrtSwitchLabelByIndex(void *ptr, uint32_t maxValue, aclrtLabelList labelList, aclrtStream stream);

aclError aclrtActiveStream(aclrtStream activeStream, aclrtStream stream);

aclError aclrtSwitchStream(void *leftValue, aclrtCondition cond, void *rightValue, aclrtCompareDataType dataType,
                           aclrtStream trueStream, aclrtStream falseStream, aclrtStream stream);

aclError aclmdlRIBuildBegin(aclmdlRI *modelRI, uint32_t flag);

aclError aclmdlRIBindStream(aclmdlRI modelRI, aclrtStream stream, uint32_t flag);

aclError aclmdlRIEndTask(aclmdlRI modelRI, aclrtStream stream);

aclError aclmdlRIBuildEnd(aclmdlRI modelRI, void *reserve);

aclError aclmdlRIUnbindStream(aclmdlRI modelRI, aclrtStream stream);

aclError aclmdlRICondHandleCreate(aclmdlRI modelRI, uint32_t defaultLaunchValue, aclmdlRICondHandleFlag flag,
                                  aclmdlRICondHandle *handle);

aclError aclmdlRICondHandleGetCondPtr(aclmdlRICondHandle handle, uint64_t **ptr);

aclError aclmdlRIAddCondTask(aclmdlRICondTaskParams params, aclrtStream stream, uint32_t flags);

aclError aclmdlRICaptureToModelRIBegin(aclrtStream stream, aclmdlRI modelRI, aclmdlRICaptureMode mode);

aclError aclrtPersistentTaskClean(aclrtStream stream);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
