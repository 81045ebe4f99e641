"""Lesson 4: an operator's two phases."""

import numpy as np

from pyacl_sim import *
from pyacl_sim import Device

with Device() as device:
    x = device.upload(np.float32([[1, 5], [3, 2], [2, 9]]).T)  # A strided input needs a workspace.
    values, indices = device.empty([2, 3], np.float32), device.empty([2, 3], np.int32)

    workspace, size, executor = c_void_p(), c_uint64(), aclOpExecutor()
    aclnnCummaxGetWorkspaceSize(x, 1, values, indices, byref(size), byref(executor))
    if size.value > 0:
        aclrtMalloc(byref(workspace), size, ACL_MEM_MALLOC_HUGE_FIRST)
    aclnnCummax(workspace, size, executor, device.stream)
    aclrtSynchronizeStream(device.stream)
    print(device.download(values).tolist())

    if workspace:
        aclrtFree(workspace)
