"""Lesson 7: copies in a stream."""

import numpy as np

from pyacl_sim import *
from pyacl_sim import Device, host_array

with Device() as device:
    pinned = c_void_p()
    aclrtMallocHost(byref(pinned), 12)
    host = host_array(pinned, np.float32, [3])
    host[:] = [1, 3, 2]
    x, values, indices = device.empty([3], np.float32), device.empty([3], np.float32), device.empty([3], np.int32)

    aclrtMemcpyAsync(x.address, 12, pinned, 12, ACL_MEMCPY_HOST_TO_DEVICE, device.stream)
    device.launch(aclnnCummax, x, 0, values, indices)
    aclrtMemcpyAsync(pinned, 12, values.address, 12, ACL_MEMCPY_DEVICE_TO_HOST, device.stream)
    aclrtSynchronizeStream(device.stream)
    print(host)

    aclrtFreeHost(pinned)
