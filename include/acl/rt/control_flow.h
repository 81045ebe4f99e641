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

/** Makes a target for a jump inside a model.
 * @unsupported hand-built models and control flow on the device are not simulated */
aclError aclrtCreateLabel(aclrtLabel *label);

/** Places a label in a stream.
 * @unsupported hand-built models and control flow on the device are not simulated */
aclError aclrtSetLabel(aclrtLabel label, aclrtStream stream);

/** Destroys a label.
 * @unsupported hand-built models and control flow on the device are not simulated */
aclError aclrtDestroyLabel(aclrtLabel label);

/** Makes a table of labels.
 * @in labels[num]
 * @unsupported hand-built models and control flow on the device are not simulated */
aclError aclrtCreateLabelList(aclrtLabel *labels, size_t num, aclrtLabelList *labelList);

/** Destroys a table of labels.
 * @unsupported hand-built models and control flow on the device are not simulated */
aclError aclrtDestroyLabelList(aclrtLabelList labelList);

/** Queues a jump to the label that an index in device memory picks.
 * @unsupported hand-built models and control flow on the device are not simulated */
aclError aclrtSwitchLabelByIndex(void *ptr, uint32_t maxValue, aclrtLabelList labelList, aclrtStream stream);

/** Queues the start of another stream of the model.
 * @unsupported hand-built models and control flow on the device are not simulated */
aclError aclrtActiveStream(aclrtStream activeStream, aclrtStream stream);

/** Queues a comparison that decides which stream runs next.
 * @unsupported hand-built models and control flow on the device are not simulated */
aclError aclrtSwitchStream(void *leftValue, aclrtCondition cond, void *rightValue, aclrtCompareDataType dataType,
                           aclrtStream trueStream, aclrtStream falseStream, aclrtStream stream);

/** Begins a hand-built model.
 * @unsupported hand-built models and control flow on the device are not simulated */
aclError aclmdlRIBuildBegin(aclmdlRI *modelRI, uint32_t flag);

/** Adds a stream to a hand-built model.
 * @unsupported hand-built models and control flow on the device are not simulated */
aclError aclmdlRIBindStream(aclmdlRI modelRI, aclrtStream stream, uint32_t flag);

/** Marks the end of a stream's part in a hand-built model.
 * @unsupported hand-built models and control flow on the device are not simulated */
aclError aclmdlRIEndTask(aclmdlRI modelRI, aclrtStream stream);

/** Ends a hand-built model.
 * @unsupported hand-built models and control flow on the device are not simulated */
aclError aclmdlRIBuildEnd(aclmdlRI modelRI, void *reserve);

/** Takes a stream out of a hand-built model.
 * @unsupported hand-built models and control flow on the device are not simulated */
aclError aclmdlRIUnbindStream(aclmdlRI modelRI, aclrtStream stream);

/** Makes a condition for a branch or a loop in a model.
 * @unsupported hand-built models and control flow on the device are not simulated */
aclError aclmdlRICondHandleCreate(aclmdlRI modelRI, uint32_t defaultLaunchValue, aclmdlRICondHandleFlag flag,
                                  aclmdlRICondHandle *handle);

/** Gives where a condition's value lies.
 * @unsupported hand-built models and control flow on the device are not simulated */
aclError aclmdlRICondHandleGetCondPtr(aclmdlRICondHandle handle, uint64_t **ptr);

/** Adds a branch or a loop to a capture.
 * @unsupported hand-built models and control flow on the device are not simulated */
aclError aclmdlRIAddCondTask(aclmdlRICondTaskParams params, aclrtStream stream, uint32_t flags);

/** Begins to capture into the body of a branch or a loop.
 * @unsupported hand-built models and control flow on the device are not simulated */
aclError aclmdlRICaptureToModelRIBegin(aclrtStream stream, aclmdlRI modelRI, aclmdlRICaptureMode mode);

/** Drops the tasks of a persistent stream.
 * @unsupported hand-built models and control flow on the device are not simulated */
aclError aclrtPersistentTaskClean(aclrtStream stream);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
