"""A second thread, a wait that is queued before its signal, a replay, a race, a refused call and a leak."""

import threading

from pyacl_sim import *


def allocate():
    address = c_void_p()
    aclrtMalloc(byref(address), 64, ACL_MEM_MALLOC_HUGE_FIRST)
    return address


def signal():
    aclrtSetDevice(0)
    aclrtMemsetAsync(shared, 64, 1, 64, first)
    aclrtRecordNotify(notify, first)
    aclrtResetDevice(0)


aclInit(None)
aclrtSetDevice(0)
first, second, notify, model = aclrtStream(), aclrtStream(), aclrtNotify(), aclmdlRI()
aclrtCreateStream(byref(first))
aclrtCreateStream(byref(second))
aclrtCreateNotify(byref(notify), 0)
shared = allocate()
leaked = allocate()

aclrtWaitAndResetNotify(notify, second, 0)
aclrtMemcpyAsync(leaked, 64, shared, 64, ACL_MEMCPY_DEVICE_TO_DEVICE, second)
thread = threading.Thread(target=signal)
thread.start()
thread.join()
aclrtSynchronizeStream(second)

aclmdlRICaptureBegin(first, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL)
aclrtMemsetAsync(shared, 64, 2, 64, first)
aclrtMemsetAsync(leaked, 64, 3, 64, first)
aclmdlRICaptureEnd(first, byref(model))
aclmdlRIExecuteAsync(model, first)
aclrtMemsetAsync(shared, 64, 4, 64, second)  # It races with the replay.
aclrtSynchronizeDevice()

aclrtMemset(shared, 8, 0, 64)
aclmdlRIDestroy(model)
aclrtFree(shared)
aclrtDestroyNotify(notify)
aclrtDestroyStream(first)
aclrtDestroyStream(second)
aclrtResetDevice(0)
aclFinalize()
