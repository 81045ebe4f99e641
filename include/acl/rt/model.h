// Capturing work in a model, and replaying it.
#pragma once

#include "acl/rt/callback.h"
#include "acl/rt/types.h"

#define ACL_MDLRI_DEBUG_JSON_PRINT_SUMMARY 0U
#define ACL_MDLRI_DEBUG_JSON_PRINT_VERBOSE 1U

#ifdef __cplusplus
extern "C" {
#endif

typedef void *aclmdlRI;

typedef enum aclmdlRICaptureMode {
    ACL_MODEL_RI_CAPTURE_MODE_GLOBAL = 0,
    ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL = 1,
    ACL_MODEL_RI_CAPTURE_MODE_RELAXED = 2,
} aclmdlRICaptureMode;

typedef enum aclmdlRICaptureStatus {
    ACL_MODEL_RI_CAPTURE_STATUS_NONE = 0,
    ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE = 1,
    ACL_MODEL_RI_CAPTURE_STATUS_INVALIDATED = 2,
} aclmdlRICaptureStatus;

#pragma GCC visibility push(default)

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode);

aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus *status, aclmdlRI *modelRI);

aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI *modelRI);

aclError aclmdlRIDebugPrint(aclmdlRI modelRI);

aclError aclmdlRIDebugJsonPrint(aclmdlRI modelRI, const char *path, uint32_t flags);

aclError aclmdlRICaptureThreadExchangeMode(aclmdlRICaptureMode *mode);

aclError aclmdlRIExecuteAsync(aclmdlRI modelRI, aclrtStream stream);

aclError aclmdlRIExecute(aclmdlRI modelRI, int32_t timeout);

aclError aclmdlRIDestroy(aclmdlRI modelRI);

aclError aclmdlRISetName(aclmdlRI modelRI, const char *name);

aclError aclmdlRIGetName(aclmdlRI modelRI, uint32_t maxLen, char *name);

aclError aclmdlRIGetId(aclmdlRI modelRI, uint32_t *modelRIId);

aclError aclmdlRIDestroyRegisterCallback(aclmdlRI modelRI, aclrtCallback func, void *userData);

aclError aclmdlRIDestroyUnregisterCallback(aclmdlRI modelRI, aclrtCallback func);

aclError aclmdlRIGetStreams(aclmdlRI modelRI, aclrtStream *streams, uint32_t *numStreams);

aclError aclmdlRIAbort(aclmdlRI modelRI);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
