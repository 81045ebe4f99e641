"""Lesson 5: statuses."""

import numpy as np

from pyacl_sim import *
from pyacl_sim import Device

with Device() as device:
    x = device.upload(np.float32([1, 3, 2]))
    values, indices = device.empty([3], np.float32), device.empty([3], np.float32)

    size, executor = c_uint64(), aclOpExecutor()
    ret = aclnnCummaxGetWorkspaceSize(x, 0, values, indices, byref(size), byref(executor))
    if ret != ACL_SUCCESS:
        print(ret, repr(ret))
        print(aclGetRecentErrMsg())
