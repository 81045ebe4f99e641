// Basic types, and the functions that need no device.
#pragma once

#include "acl/error_codes/acl_error_codes.h"
#include "acl/error_codes/ge_error_codes.h"
#include "acl/error_codes/rt_error_codes.h"
#include "acl/rt/types.h"

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

float aclFloat16ToFloat(aclFloat16 value);

aclFloat16 aclFloatToFloat16(float value);

aclDataBuffer *aclCreateDataBuffer(void *data, size_t size);

aclError aclDestroyDataBuffer(const aclDataBuffer *dataBuffer);

aclError aclUpdateDataBuffer(aclDataBuffer *dataBuffer, void *data, size_t size);

void *aclGetDataBufferAddr(const aclDataBuffer *dataBuffer);

uint32_t aclGetDataBufferSize(const aclDataBuffer *dataBuffer);

size_t aclGetDataBufferSizeV2(const aclDataBuffer *dataBuffer);

size_t aclDataTypeSize(aclDataType dataType);

void aclAppLog(aclLogLevel logLevel, const char *func, const char *file, uint32_t line, const char *fmt, ...);

const char *aclrtGetSocName(void);

aclError aclGetCannAttributeList(const aclCannAttr **cannAttrList, size_t *num);

aclError aclGetCannAttribute(aclCannAttr cannAttr, int32_t *value);

aclError aclGetDeviceCapability(uint32_t deviceId, aclDeviceInfo deviceInfo, int64_t *value);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
