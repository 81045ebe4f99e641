"""Lesson 1: open and close a device."""

from pyacl_sim import *

aclInit(None)
count = c_uint32()
aclrtGetDeviceCount(byref(count))
print(count.value, "devices of type", aclrtGetSocName())

ret = aclrtSetDevice(0)
print("aclrtSetDevice returned", ret)

aclrtResetDevice(0)
aclFinalize()
