// Sharing memory, events and notifies between processes.
#pragma once

#include "acl/rt/types.h"
#include "acl/rt/virtual_memory.h"

#define ACL_EVENT_IPC 64U
#define ACL_RT_NOTIFY_EXPORT_FLAG_DEFAULT 0U
#define ACL_RT_NOTIFY_EXPORT_FLAG_DISABLE_PID_VALIDATION 2U
#define ACL_RT_NOTIFY_IMPORT_FLAG_DEFAULT 0U
#define ACL_RT_NOTIFY_IMPORT_FLAG_ENABLE_PEER_ACCESS 2U
#define ACL_RT_IPC_MEM_EXPORT_FLAG_DEFAULT 0U
#define ACL_RT_IPC_MEM_EXPORT_FLAG_DISABLE_PID_VALIDATION 1U
#define ACL_RT_IPC_MEM_IMPORT_FLAG_DEFAULT 0U
#define ACL_RT_IPC_MEM_IMPORT_FLAG_ENABLE_PEER_ACCESS 1U
#define ACL_RT_VMM_EXPORT_FLAG_DEFAULT 0U
#define ACL_RT_VMM_EXPORT_FLAG_DISABLE_PID_VALIDATION 1U
#define ACL_IPC_EVENT_HANDLE_SIZE 64U
#define ACL_RT_IPC_MEM_ATTR_ACCESS_LINK_SIO 0U
#define ACL_RT_IPC_MEM_ATTR_ACCESS_LINK_HCCS 1U
#define ACL_RT_IPC_MEM_ATTR_ACCESS_LINK_UB_ONE_PORT_PATH 2U
#define ACL_RT_IPC_MEM_ATTR_ACCESS_LINK_UB_MULTI_PORT_PATH 3U

#ifdef __cplusplus
extern "C" {
#endif

typedef enum aclrtIpcMemAttrType {
    ACL_RT_IPC_MEM_ATTR_ACCESS_LINK = 0,
} aclrtIpcMemAttrType;

typedef enum aclrtMemSharedHandleType {
    ACL_MEM_SHARE_HANDLE_TYPE_DEFAULT = 1,
    ACL_MEM_SHARE_HANDLE_TYPE_FABRIC = 2,
} aclrtMemSharedHandleType;

typedef struct aclrtServerPid {
    uint32_t sdid;
    int32_t *pid;
    size_t num;
} aclrtServerPid;

typedef struct aclrtMemFabricHandle {
    uint8_t data[128];
} aclrtMemFabricHandle;

typedef struct aclrtIpcEventHandle {
    char reserved[64];
} aclrtIpcEventHandle;

#pragma GCC visibility push(default)

aclError aclrtMemExportToShareableHandle(aclrtDrvMemHandle handle, aclrtMemHandleType handleType, uint64_t flags,
                                         uint64_t *shareableHandle);

aclError aclrtMemExportToShareableHandleV2(aclrtDrvMemHandle handle, uint64_t flags, aclrtMemSharedHandleType shareType,
                                           void *shareableHandle);

aclError aclrtMemImportFromShareableHandle(uint64_t shareableHandle, int32_t deviceId, aclrtDrvMemHandle *handle);

aclError aclrtMemImportFromShareableHandleV2(void *shareableHandle, aclrtMemSharedHandleType shareType, uint64_t flags,
                                             aclrtDrvMemHandle *handle);

aclError aclrtMemSetPidToShareableHandle(uint64_t shareableHandle, int32_t *pid, size_t pidNum);

aclError aclrtMemSetPidToShareableHandleV2(void *shareableHandle, aclrtMemSharedHandleType shareType, int32_t *pid,
                                           size_t pidNum);

aclError aclrtDeviceGetBareTgid(int32_t *pid);

aclError aclrtIpcMemGetExportKey(void *devPtr, size_t size, char *key, size_t len, uint64_t flags);

aclError aclrtIpcMemClose(const char *key);

aclError aclrtIpcMemImportByKey(void **devPtr, const char *key, uint64_t flags);

aclError aclrtIpcMemSetImportPid(const char *key, int32_t *pid, size_t num);

aclError aclrtIpcMemSetAttr(const char *key, aclrtIpcMemAttrType type, uint64_t attr);

aclError aclrtIpcMemImportPidInterServer(const char *key, aclrtServerPid *serverPids, size_t num);

aclError aclrtNotifyGetExportKey(aclrtNotify notify, char *key, size_t len, uint64_t flags);

aclError aclrtNotifyImportByKey(aclrtNotify *notify, const char *key, uint64_t flags);

aclError aclrtNotifySetImportPid(aclrtNotify notify, int32_t *pid, size_t num);

aclError aclrtNotifySetImportPidInterServer(aclrtNotify notify, aclrtServerPid *serverPids, size_t num);

aclError aclrtIpcGetEventHandle(aclrtEvent event, aclrtIpcEventHandle *handle);

aclError aclrtIpcOpenEventHandle(aclrtIpcEventHandle handle, aclrtEvent *event);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
