"""Lesson 8: two streams and an event."""

import numpy as np

from pyacl_sim import *
from pyacl_sim import Device

with Device() as device:
    other, copied = aclrtStream(), aclrtEvent()
    aclrtCreateStream(byref(other))
    aclrtCreateEvent(byref(copied))
    source = device.upload(np.float32([1, 3, 2]))
    x, values, indices = device.empty([3], np.float32), device.empty([3], np.float32), device.empty([3], np.int32)

    aclrtMemcpyAsync(x.address, 12, source.address, 12, ACL_MEMCPY_DEVICE_TO_DEVICE, other)
    aclrtRecordEvent(copied, other)
    aclrtStreamWaitEvent(device.stream, copied)
    device.launch(aclnnCummax, x, 0, values, indices)
    aclrtSynchronizeStream(device.stream)
    print(device.download(values))

    aclrtDestroyEvent(copied)
    aclrtDestroyStream(other)
