// Snapshots of a process.
#pragma once

#include "acl/rt/types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef uint32_t (*aclrtSnapShotCallBack)(int32_t deviceId, void *args);

typedef enum aclrtSnapShotStage {
    ACL_RT_SNAPSHOT_LOCK_PRE = 0,
    ACL_RT_SNAPSHOT_BACKUP_PRE = 1,
    ACL_RT_SNAPSHOT_BACKUP_POST = 2,
    ACL_RT_SNAPSHOT_RESTORE_PRE = 3,
    ACL_RT_SNAPSHOT_RESTORE_POST = 4,
    ACL_RT_SNAPSHOT_UNLOCK_POST = 5,
} aclrtSnapShotStage;

typedef enum aclrtProcessState {
    ACL_RT_PROCESS_STATE_RUNNING = 0,
    ACL_RT_PROCESS_STATE_LOCKED = 1,
} aclrtProcessState;

typedef struct aclrtSnapShotBackupArgs {
    uint32_t backupFlags;
    char reserved[60];
} aclrtSnapShotBackupArgs;

typedef struct aclrtSnapShotRestoreArgs {
    uint32_t restoreFlags;
    char reserved[60];
} aclrtSnapShotRestoreArgs;

#pragma GCC visibility push(default)

/** Holds a process's calls, for a snapshot.
 * @unsupported snapshots are not simulated */
aclError aclrtSnapShotProcessLock(int pid, void *reserve);

/** Lets a process's calls go on.
 * @unsupported snapshots are not simulated */
aclError aclrtSnapShotProcessUnlock(int pid, void *reserve);

/** Saves the device state of a process.
 * @in args
 * @unsupported snapshots are not simulated */
aclError aclrtSnapShotProcessBackup(int pid, aclrtSnapShotBackupArgs *args);

/** Restores the device state of a process.
 * @in args
 * @unsupported snapshots are not simulated */
aclError aclrtSnapShotProcessRestore(int pid, aclrtSnapShotRestoreArgs *args);

/** Adds a function to be called at one stage of a snapshot.
 * @unsupported snapshots are not simulated */
aclError aclrtSnapShotCallbackRegister(aclrtSnapShotStage stage, aclrtSnapShotCallBack callback, void *args);

/** Removes a function that aclrtSnapShotCallbackRegister added.
 * @unsupported snapshots are not simulated */
aclError aclrtSnapShotCallbackUnregister(aclrtSnapShotStage stage, aclrtSnapShotCallBack callback);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
