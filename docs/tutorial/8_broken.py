"""Lesson 8: a program to mend."""

import numpy as np

from pyacl_sim import *
from pyacl_sim import Device

with Device() as device:
    producer, filled, consumed = aclrtStream(), aclrtEvent(), aclrtEvent()
    aclrtCreateStream(byref(producer))
    aclrtCreateEvent(byref(filled))
    aclrtCreateEvent(byref(consumed))
    x, values, indices = device.empty([3], np.int32), device.empty([3], np.int32), device.empty([3], np.int32)

    for batch in range(2):
        aclrtMemsetAsync(x.address, 12, batch, 12, producer)
        aclrtRecordEvent(filled, producer)
        aclrtStreamWaitEvent(device.stream, filled)
        device.launch(aclnnCummax, x, 0, values, indices)
    aclrtSynchronizeDevice()

    aclrtDestroyEvent(filled)
    aclrtDestroyEvent(consumed)
    aclrtDestroyStream(producer)
