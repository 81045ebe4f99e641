"""Lesson 3: a program to mend."""

import numpy as np

from pyacl_sim import *

aclInit(None)
aclrtSetDevice(0)

data = np.array([1.0, 2.0, 3.0, 4.0])
address = c_void_p()
aclrtMalloc(byref(address), data.nbytes, ACL_MEM_MALLOC_HUGE_FIRST)
aclrtMemcpy(address, data.nbytes, data, data.nbytes, ACL_MEMCPY_HOST_TO_DEVICE)
tensor = aclCreateTensor([4], 1, ACL_FLOAT, [1], 0, ACL_FORMAT_ND, [4], 1, address)

aclDestroyTensor(tensor)
aclrtFree(address)
aclrtResetDevice(0)
aclFinalize()
