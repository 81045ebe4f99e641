"""Lesson 1: a program to mend."""

import threading

from pyacl_sim import *


def work() -> None:
    print("aclrtSynchronizeDevice returned", aclrtSynchronizeDevice())


aclInit(None)
aclrtSetDevice(0)
context = aclrtContext()
aclrtGetCurrentContext(byref(context))

worker = threading.Thread(target=work)
worker.start()
worker.join()

aclrtResetDevice(0)
aclFinalize()
