"""Two streams joined by an event, and a download that does not wait for them."""

import numpy as np

from pyacl_sim import *


def tensor(dtype, size):
    address = c_void_p()
    aclrtMalloc(byref(address), size, ACL_MEM_MALLOC_HUGE_FIRST)
    return address, aclCreateTensor([2, 4], 2, dtype, [4, 1], 0, ACL_FORMAT_ND, [2, 4], 2, address)


aclInit(None)
aclrtSetDevice(0)
first, second, ready = aclrtStream(), aclrtStream(), aclrtEvent()
aclrtCreateStream(byref(first))
aclrtCreateStream(byref(second))
aclrtCreateEvent(byref(ready))
xAddr, x = tensor(ACL_FLOAT, 32)
yAddr, y = tensor(ACL_FLOAT16, 16)
workspace, size, executor = c_void_p(), c_uint64(), aclOpExecutor()

aclrtMemsetAsync(xAddr, 32, 0, 32, first)
aclrtRecordEvent(ready, first)

# The second stream must not read x before the first has filled it.
aclrtStreamWaitEvent(second, ready)
aclnnExpGetWorkspaceSize(x, y, byref(size), byref(executor))
aclrtMalloc(byref(workspace), size, ACL_MEM_MALLOC_HUGE_FIRST)
aclnnExp(workspace, size, executor, second)

aclrtSynchronizeStream(first)  # The wrong stream.
result = np.empty(8, np.float16)
aclrtMemcpy(result, 16, yAddr, 16, ACL_MEMCPY_DEVICE_TO_HOST)
aclrtSynchronizeStream(second)

aclDestroyTensor(x)
aclDestroyTensor(y)
for address in (xAddr, yAddr, workspace):
    aclrtFree(address)
aclrtDestroyEvent(ready)
aclrtDestroyStream(first)
aclrtDestroyStream(second)
aclrtResetDevice(0)
aclFinalize()
