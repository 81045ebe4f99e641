// Device binaries, and launching their kernels.
#pragma once

#include "acl/rt/copy.h"
#include "acl/rt/error.h"
#include "acl/rt/types.h"

#define ACL_RT_BINARY_MAGIC_ELF_AICORE 0x43554245U
#define ACL_RT_BINARY_MAGIC_ELF_VECTOR_CORE 0x41415246U
#define ACL_RT_BINARY_MAGIC_ELF_CUBE_CORE 0x41494343U

#ifdef __cplusplus
extern "C" {
#endif

typedef void (*aclrtOpExceptionCallback)(aclrtExceptionInfo *exceptionInfo, void *userData);
typedef void *aclrtBinary;
typedef void *aclrtBinHandle;
typedef void *aclrtFuncHandle;
typedef void *aclrtArgsHandle;
typedef void *aclrtParamHandle;

typedef enum aclrtBinaryLoadOptionType {
    ACL_RT_BINARY_LOAD_OPT_LAZY_LOAD = 1,
    ACL_RT_BINARY_LOAD_OPT_LAZY_MAGIC = 2,
    ACL_RT_BINARY_LOAD_OPT_MAGIC = 2,
    ACL_RT_BINARY_LOAD_OPT_CPU_KERNEL_MODE = 3,
} aclrtBinaryLoadOptionType;

typedef enum aclrtEngineType {
    ACL_RT_ENGINE_TYPE_AIC = 0,
    ACL_RT_ENGINE_TYPE_AIV = 1,
} aclrtEngineType;

typedef enum aclrtLaunchKernelAttrId {
    ACL_RT_LAUNCH_KERNEL_ATTR_SCHEM_MODE = 1,
    ACL_RT_LAUNCH_KERNEL_ATTR_LOCAL_MEMORY_SIZE = 2,
    ACL_RT_LAUNCH_KERNEL_ATTR_DYN_UBUF_SIZE = 2,
    ACL_RT_LAUNCH_KERNEL_ATTR_ENGINE_TYPE = 3,
    ACL_RT_LAUNCH_KERNEL_ATTR_BLOCKDIM_OFFSET = 4,
    ACL_RT_LAUNCH_KERNEL_ATTR_BLOCK_TASK_PREFETCH = 5,
    ACL_RT_LAUNCH_KERNEL_ATTR_DATA_DUMP = 6,
    ACL_RT_LAUNCH_KERNEL_ATTR_TIMEOUT = 7,
    ACL_RT_LAUNCH_KERNEL_ATTR_TIMEOUT_US = 8,
    ACL_RT_LAUNCH_KERNEL_ATTR_ENABLE_PROFILING = 9,
} aclrtLaunchKernelAttrId;

typedef enum aclrtFuncAttribute {
    ACL_FUNC_ATTR_KERNEL_TYPE = 1,
    ACL_FUNC_ATTR_KERNEL_RATIO = 2,
    ACL_FUNC_ATTR_KERNEL_SCHED_MODE = 3,
} aclrtFuncAttribute;

typedef enum aclrtKernelType {
    ACL_KERNEL_TYPE_AICORE = 0,
    ACL_KERNEL_TYPE_CUBE = 1,
    ACL_KERNEL_TYPE_VECTOR = 2,
    ACL_KERNEL_TYPE_MIX = 3,
    ACL_KERNEL_TYPE_AICPU = 100,
} aclrtKernelType;

typedef union aclrtBinaryLoadOptionValue {
    uint32_t isLazyLoad;
    uint32_t magic;
    int32_t cpuKernelMode;
    uint32_t rsv[4];
} aclrtBinaryLoadOptionValue;

typedef struct aclrtBinaryLoadOption {
    aclrtBinaryLoadOptionType type;
    aclrtBinaryLoadOptionValue value;
} aclrtBinaryLoadOption;

typedef struct aclrtBinaryLoadOptions {
    aclrtBinaryLoadOption *options;
    size_t numOpt;
} aclrtBinaryLoadOptions;

typedef struct dim3 {
    uint32_t x;
    uint32_t y;
    uint32_t z;
} dim3;

typedef struct aclrtTimeoutUs {
    uint32_t timeoutLow;
    uint32_t timeoutHigh;
} aclrtTimeoutUs;

typedef union aclrtLaunchKernelAttrValue {
    uint8_t schemMode;
    uint32_t localMemorySize;
    uint32_t dynUBufSize;
    aclrtEngineType engineType;
    uint32_t blockDimOffset;
    uint8_t isBlockTaskPrefetch;
    uint8_t isDataDump;
    uint16_t timeout;
    aclrtTimeoutUs timeoutUs;
    uint8_t enableProfiling;
    uint32_t rsv[4];
} aclrtLaunchKernelAttrValue;

typedef struct aclrtLaunchKernelAttr {
    aclrtLaunchKernelAttrId id;
    aclrtLaunchKernelAttrValue value;
} aclrtLaunchKernelAttr;

typedef struct aclrtLaunchKernelCfg {
    aclrtLaunchKernelAttr *attrs;
    size_t numAttrs;
} aclrtLaunchKernelCfg;

typedef struct aclrtPlaceHolderInfo {
    uint32_t addrOffset;
    uint32_t dataOffset;
} aclrtPlaceHolderInfo;

#pragma GCC visibility push(default)

/** Gives the argument block of the kernel that failed.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtGetArgsFromExceptionInfo(const aclrtExceptionInfo *info, void **devArgsPtr, uint32_t *devArgsLen);

/** Gives the kernel that failed.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtGetFuncHandleFromExceptionInfo(const aclrtExceptionInfo *info, aclrtFuncHandle *func);

/** Sets a function to be called when a binary's kernel fails.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtBinarySetExceptionCallback(aclrtBinHandle binHandle, aclrtOpExceptionCallback callback, void *userData);

/** Gives the address of a variable in a device binary.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtGetSymbolAddress(const void *symbol, void **devPtr);

/** Gives the size of a variable in a device binary.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtGetSymbolSize(const void *symbol, size_t *size);

/** Copies from a variable in a device binary.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtMemcpyFromSymbol(void *dst, size_t dstMax, const void *symbol, size_t count, size_t offset,
                               aclrtMemcpyKind kind);

/** Queues a copy from a variable in a device binary.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtMemcpyFromSymbolAsync(void *dst, size_t dstMax, const void *symbol, size_t count, size_t offset,
                                    aclrtMemcpyKind kind, aclrtStream stream);

/** Copies to a variable in a device binary.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtMemcpyToSymbol(const void *symbol, const void *src, size_t count, size_t offset, aclrtMemcpyKind kind);

/** Queues a copy to a variable in a device binary.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtMemcpyToSymbolAsync(const void *symbol, const void *src, size_t count, size_t offset,
                                  aclrtMemcpyKind kind, aclrtStream stream);

/** Wraps a device binary that lies in memory.
 * @unsupported device binaries cannot run on a CPU */
aclrtBinary aclrtCreateBinary(const void *data, size_t dataLen);

/** Destroys the wrapper of a device binary.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtDestroyBinary(aclrtBinary binary);

/** Loads a binary onto the device.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtBinaryLoad(const aclrtBinary binary, aclrtBinHandle *binHandle);

/** Unloads a binary.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtBinaryUnLoad(aclrtBinHandle binHandle);

/** Finds a binary's kernel by name.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtBinaryGetFunction(const aclrtBinHandle binHandle, const char *kernelName, aclrtFuncHandle *funcHandle);

/** Queues a kernel whose arguments lie in device memory.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtLaunchKernel(aclrtFuncHandle funcHandle, uint32_t numBlocks, const void *argsData, size_t argsSize,
                           aclrtStream stream);

/** Loads a device binary from a file.
 * @in options
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtBinaryLoadFromFile(const char *binPath, aclrtBinaryLoadOptions *options, aclrtBinHandle *binHandle);

/** Gives where a binary lies on the device.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtBinaryGetDevAddress(const aclrtBinHandle binHandle, void **binAddr, size_t *binSize);

/** Finds a binary's kernel by its entry number.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtBinaryGetFunctionByEntry(aclrtBinHandle binHandle, uint64_t funcEntry, aclrtFuncHandle *funcHandle);

/** Finds a binary's variable by name.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtBinaryGetGlobal(aclrtBinHandle binHandle, const char *name, void **dptr, size_t *size);

/** Finds a kernel by its host symbol.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtGetFuncBySymbol(const void *symbol, aclrtFuncHandle *funcHandle);

/** Gives where a kernel's cube and vector code lie.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtGetFunctionAddr(aclrtFuncHandle funcHandle, void **aicAddr, void **aivAddr);

/** Gives the sizes of a kernel's cube and vector code.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtGetFunctionSize(aclrtFuncHandle funcHandle, size_t *aicSize, size_t *aivSize);

/** Gives the size of a kernel's argument handle.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtKernelArgsGetHandleMemSize(aclrtFuncHandle funcHandle, size_t *memSize);

/** Gives the size that a kernel's arguments take once laid out.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtKernelArgsGetMemSize(aclrtFuncHandle funcHandle, size_t userArgsSize, size_t *actualArgsSize);

/** Begins a kernel's list of arguments.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtKernelArgsInit(aclrtFuncHandle funcHandle, aclrtArgsHandle *argsHandle);

/** Begins a kernel's list of arguments in the caller's memory.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtKernelArgsInitByUserMem(aclrtFuncHandle funcHandle, aclrtArgsHandle argsHandle, void *userHostMem,
                                      size_t actualArgsSize);

/** Adds an argument to the list.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtKernelArgsAppend(aclrtArgsHandle argsHandle, void *param, size_t paramSize,
                               aclrtParamHandle *paramHandle);

/** Adds an argument whose data is given later.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtKernelArgsAppendPlaceHolder(aclrtArgsHandle argsHandle, aclrtParamHandle *paramHandle);

/** Gives the room for a placeholder's data.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtKernelArgsGetPlaceHolderBuffer(aclrtArgsHandle argsHandle, aclrtParamHandle paramHandle, size_t dataSize,
                                             void **bufferAddr);

/** Replaces an argument in the list.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtKernelArgsParaUpdate(aclrtArgsHandle argsHandle, aclrtParamHandle paramHandle, void *param,
                                   size_t paramSize);

/** Queues a kernel with a list of arguments.
 * @in cfg
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtLaunchKernelWithConfig(aclrtFuncHandle funcHandle, uint32_t numBlocks, aclrtStream stream,
                                     aclrtLaunchKernelCfg *cfg, aclrtArgsHandle argsHandle, void *reserve);

/** Ends a kernel's list of arguments.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtKernelArgsFinalize(aclrtArgsHandle argsHandle);

/** Gives a kernel's name.
 * @out name[maxLen]
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtGetFunctionName(aclrtFuncHandle funcHandle, uint32_t maxLen, char *name);

/** Loads a device binary from memory.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtBinaryLoadFromData(const void *data, size_t length, const aclrtBinaryLoadOptions *options,
                                 aclrtBinHandle *binHandle);

/** Registers a kernel for the device's CPUs.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtRegisterCpuFunc(const aclrtBinHandle handle, const char *funcName, const char *kernelName,
                              aclrtFuncHandle *funcHandle);

/** Queues a kernel with launch attributes.
 * @in cfg
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtLaunchKernelV2(aclrtFuncHandle funcHandle, uint32_t numBlocks, const void *argsData, size_t argsSize,
                             aclrtLaunchKernelCfg *cfg, aclrtStream stream);

/** Queues a kernel whose arguments lie in host memory.
 * @in cfg
 * @in placeHolderArray[placeHolderNum]
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtLaunchKernelWithHostArgs(aclrtFuncHandle funcHandle, uint32_t numBlocks, aclrtStream stream,
                                       aclrtLaunchKernelCfg *cfg, void *hostArgs, size_t argsSize,
                                       aclrtPlaceHolderInfo *placeHolderArray, size_t placeHolderNum);

/** Queues a kernel with an array of pointers to its arguments.
 * @in cfg
 * @in args[0]
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtLaunchKernelWithArgsArray(void *func, uint32_t numBlocks, aclrtStream stream, aclrtLaunchKernelCfg *cfg,
                                        void **args);

/** Queues a SIMT kernel with an array of pointers to its arguments.
 * @in cfg
 * @in args[0]
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtLaunchSIMTKernelWithArgsArray(void *func, dim3 gridDim, dim3 blockDim, size_t dynUbufSize,
                                            aclrtStream stream, aclrtLaunchKernelCfg *cfg, void **args);

/** Queues a SIMT kernel whose arguments lie in host memory.
 * @in cfg
 * @in placeHolderArray[placeHolderNum]
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtLaunchSIMTKernelWithHostArgs(void *func, dim3 gridDim, dim3 blockDim, size_t dynUbufSize,
                                           aclrtStream stream, aclrtLaunchKernelCfg *cfg, void *hostArgs,
                                           size_t argsSize, aclrtPlaceHolderInfo *placeHolderArray,
                                           size_t placeHolderNum);

/** Gives the address through which a kernel's cores synchronise.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtGetHardwareSyncAddr(void **addr);

/** Gives an attribute of a kernel.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtGetFunctionAttribute(aclrtFuncHandle funcHandle, aclrtFuncAttribute attrType, int64_t *attrValue);

/** Gives the binary that holds a kernel.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtFunctionGetBinary(const aclrtFuncHandle funcHandle, aclrtBinHandle *binHandle);

/** Gives the number of a kernel's parameters.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtFunctionGetParamCount(const void *func, size_t *paramCount);

/** Gives the offset and size of a kernel's parameter.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtFunctionGetParamInfo(const void *func, size_t paramIndex, size_t *paramOffset, size_t *paramSize);

/** Gives how much of the unified buffer a kernel's block may still ask for.
 * @unsupported device binaries cannot run on a CPU */
aclError aclrtFunctionGetAvailDynUbufPerBlock(void *func, uint32_t flags, size_t *dynamicUbufSize);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
