"""Lesson 7: a program to mend."""

import numpy as np

from pyacl_sim import *
from pyacl_sim import Device, host_array

with Device() as device:
    pinned = c_void_p()
    aclrtMallocHost(byref(pinned), 12)
    host = host_array(pinned, np.float32, [3])
    rows = [device.empty([3], np.float32) for _ in range(2)]

    for number, row in enumerate(rows):
        host[:] = number
        aclrtMemcpyAsync(row.address, 12, pinned, 12, ACL_MEMCPY_HOST_TO_DEVICE, device.stream)
    aclrtSynchronizeStream(device.stream)

    aclrtFreeHost(pinned)
