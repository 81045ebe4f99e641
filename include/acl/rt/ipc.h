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

/** Gives a number by which another process can import a physical block.
 * @unsupported sharing between processes is not simulated */
aclError aclrtMemExportToShareableHandle(aclrtDrvMemHandle handle, aclrtMemHandleType handleType, uint64_t flags,
                                         uint64_t *shareableHandle);

/** Exports a physical block with a chosen kind of handle.
 * @unsupported sharing between processes is not simulated */
aclError aclrtMemExportToShareableHandleV2(aclrtDrvMemHandle handle, uint64_t flags, aclrtMemSharedHandleType shareType,
                                           void *shareableHandle);

/** Imports another process's physical block.
 * @unsupported sharing between processes is not simulated */
aclError aclrtMemImportFromShareableHandle(uint64_t shareableHandle, int32_t deviceId, aclrtDrvMemHandle *handle);

/** Imports a physical block from a chosen kind of handle.
 * @unsupported sharing between processes is not simulated */
aclError aclrtMemImportFromShareableHandleV2(void *shareableHandle, aclrtMemSharedHandleType shareType, uint64_t flags,
                                             aclrtDrvMemHandle *handle);

/** Names the processes that may import a physical block.
 * @in pid[pidNum]
 * @unsupported sharing between processes is not simulated */
aclError aclrtMemSetPidToShareableHandle(uint64_t shareableHandle, int32_t *pid, size_t pidNum);

/** Names the processes that may import a chosen kind of handle.
 * @in pid[pidNum]
 * @unsupported sharing between processes is not simulated */
aclError aclrtMemSetPidToShareableHandleV2(void *shareableHandle, aclrtMemSharedHandleType shareType, int32_t *pid,
                                           size_t pidNum);

/** Gives the id by which the driver knows this process. */
aclError aclrtDeviceGetBareTgid(int32_t *pid);

/** Gives a key by which another process can import device memory.
 * @out key[len]
 * @unsupported sharing between processes is not simulated */
aclError aclrtIpcMemGetExportKey(void *devPtr, size_t size, char *key, size_t len, uint64_t flags);

/** Ends the sharing of device memory.
 * @unsupported sharing between processes is not simulated */
aclError aclrtIpcMemClose(const char *key);

/** Imports another process's device memory.
 * @unsupported sharing between processes is not simulated */
aclError aclrtIpcMemImportByKey(void **devPtr, const char *key, uint64_t flags);

/** Names the processes that may import device memory.
 * @in pid[num]
 * @unsupported sharing between processes is not simulated */
aclError aclrtIpcMemSetImportPid(const char *key, int32_t *pid, size_t num);

/** Sets an attribute of shared device memory.
 * @unsupported sharing between processes is not simulated */
aclError aclrtIpcMemSetAttr(const char *key, aclrtIpcMemAttrType type, uint64_t attr);

/** Names the processes on other servers that may import device memory.
 * @in serverPids[num]
 * @unsupported sharing between processes is not simulated */
aclError aclrtIpcMemImportPidInterServer(const char *key, aclrtServerPid *serverPids, size_t num);

/** Gives a key by which another process can import a notify.
 * @out key[len]
 * @unsupported sharing between processes is not simulated */
aclError aclrtNotifyGetExportKey(aclrtNotify notify, char *key, size_t len, uint64_t flags);

/** Imports another process's notify.
 * @unsupported sharing between processes is not simulated */
aclError aclrtNotifyImportByKey(aclrtNotify *notify, const char *key, uint64_t flags);

/** Names the processes that may import a notify.
 * @in pid[num]
 * @unsupported sharing between processes is not simulated */
aclError aclrtNotifySetImportPid(aclrtNotify notify, int32_t *pid, size_t num);

/** Names the processes on other servers that may import a notify.
 * @in serverPids[num]
 * @unsupported sharing between processes is not simulated */
aclError aclrtNotifySetImportPidInterServer(aclrtNotify notify, aclrtServerPid *serverPids, size_t num);

/** Gives a handle by which another process can open an event.
 * @unsupported sharing between processes is not simulated */
aclError aclrtIpcGetEventHandle(aclrtEvent event, aclrtIpcEventHandle *handle);

/** Opens another process's event.
 * @unsupported sharing between processes is not simulated */
aclError aclrtIpcOpenEventHandle(aclrtIpcEventHandle handle, aclrtEvent *event);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
