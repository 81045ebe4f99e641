"""Lesson 6: streams run later."""

import numpy as np

from pyacl_sim import *
from pyacl_sim import Device

with Device() as device:
    x = device.upload(np.float32([1, 3, 2]))
    rising, least, indices = device.empty([3], np.float32), device.empty([3], np.float32), device.empty([3], np.int32)

    device.launch(aclnnCummax, x, 0, rising, indices)
    device.launch(aclnnCummin, rising, 0, least, indices)
    aclrtSynchronizeStream(device.stream)
    print(device.download(rising), device.download(least))
