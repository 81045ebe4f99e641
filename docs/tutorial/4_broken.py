"""Lesson 4: a program to mend."""

import numpy as np

from pyacl_sim import *
from pyacl_sim import Device

with Device() as device:
    x = device.upload(np.float32([1, 3, 2]))
    values, indices = device.empty([3], np.float32), device.empty([3], np.int32)

    size, executor = c_uint64(), aclOpExecutor()
    aclnnCummaxGetWorkspaceSize(x, 0, values, indices, byref(size), byref(executor))
    for _ in range(2):
        aclnnCummax(None, size, executor, device.stream)
    aclrtSynchronizeStream(device.stream)
