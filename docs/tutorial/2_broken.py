"""Lesson 2: a program to mend."""

import numpy as np

from pyacl_sim import *

aclInit(None)
aclrtSetDevice(0)

data = np.float32([1, 2, 3, 4])
address = c_void_p()
aclrtMalloc(byref(address), data.size, ACL_MEM_MALLOC_HUGE_FIRST)
aclrtMemcpy(address, data.nbytes, data, data.nbytes, ACL_MEMCPY_HOST_TO_DEVICE)

aclrtFree(address)
aclrtResetDevice(0)
aclFinalize()
