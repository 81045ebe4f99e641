"""Lesson 2: device memory."""

import numpy as np

from pyacl_sim import *

aclInit(None)
aclrtSetDevice(0)

data = np.float32([1, 2, 3, 4])
address = c_void_p()
aclrtMalloc(byref(address), data.nbytes, ACL_MEM_MALLOC_HUGE_FIRST)
aclrtMemcpy(address, data.nbytes, data, data.nbytes, ACL_MEMCPY_HOST_TO_DEVICE)

# Addresses are numbers, so this is the second half.
back = np.zeros(2, np.float32)
aclrtMemcpy(back, back.nbytes, address.value + 8, back.nbytes, ACL_MEMCPY_DEVICE_TO_HOST)
print(back)

aclrtFree(address)
aclrtResetDevice(0)
aclFinalize()
