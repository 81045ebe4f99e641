"""Short forms of the calls that runtime and checker tests repeat."""

import contextlib
import threading

import numpy as np

from pyacl_sim import *
from pyacl_sim import host_array

TO_DEVICE, TO_HOST, ON_DEVICE = ACL_MEMCPY_HOST_TO_DEVICE, ACL_MEMCPY_DEVICE_TO_HOST, ACL_MEMCPY_DEVICE_TO_DEVICE


def answer(function, kind, *arguments, position=None):
    """The value that a call stores through its pointer, which is its last argument unless `position` says."""
    variable = kind()
    arguments = list(arguments)
    arguments.insert(len(arguments) if position is None else position, byref(variable))
    assert function(*arguments) == ACL_SUCCESS
    return variable.value


def on_another_thread(function):
    results = []
    thread = threading.Thread(target=lambda: results.append(function()))
    thread.start()
    thread.join()
    return results[0]


class Resources(contextlib.ExitStack):
    """Makes things on the current device, and releases them after a device sync."""

    def _make(self, kind, create, release, *arguments):
        made = answer(create, kind, *arguments, position=0)
        self.callback(release, made)
        return made

    def stream(self):
        return self._make(aclrtStream, aclrtCreateStream, aclrtDestroyStream)

    def plain_event(self):
        return self._make(aclrtEvent, aclrtCreateEvent, aclrtDestroyEvent)

    def flag_event(self, flag=ACL_EVENT_SYNC):
        return self._make(aclrtEvent, aclrtCreateEventWithFlag, aclrtDestroyEvent, flag)

    def event(self, flag=ACL_EVENT_SYNC):
        return self._make(aclrtEvent, aclrtCreateEventExWithFlag, aclrtDestroyEvent, flag)

    def notify(self):
        return self._make(aclrtNotify, aclrtCreateNotify, aclrtDestroyNotify, 0)

    def memory(self, size=4096, value=0):
        """A device address. With `value=None` the memory is left unwritten."""
        address = self._make(c_void_p, aclrtMalloc, aclrtFree, size, ACL_MEM_MALLOC_HUGE_FIRST)
        if value is not None:
            assert aclrtMemset(address, size, value, size) == ACL_SUCCESS
        return address

    def pinned(self, size=4096, value=0):
        array = host_array(self._make(c_void_p, aclrtMallocHost, aclrtFreeHost, size), np.uint8, (size,))
        array[:] = value
        return array

    def tensor(self, address, shape, dtype=ACL_FLOAT, strides=None, offset=0):
        storage = [offset + 1 + sum((size - 1) * step for size, step in zip(shape, strides or [], strict=False))]
        tensor = aclCreateTensor(shape, len(shape), dtype, strides, offset, ACL_FORMAT_ND, storage, 1, address)
        self.callback(aclDestroyTensor, tensor)
        return tensor

    def launch(self, stream, operator, *arguments):
        """Both phases, with a workspace of the launch's own. Gives the status of phase 2."""
        size, executor = c_uint64(), aclOpExecutor()
        phase_1 = globals()[operator.__name__ + "GetWorkspaceSize"]
        assert phase_1(*arguments, byref(size), byref(executor)) == ACL_SUCCESS
        return operator(self.memory(size.value, None) if size.value else None, size, executor, stream)

    def scan(self, stream, source, target, count=1024):
        """A running maximum between two addresses of floats, or two tensors of `count` elements."""
        source, target = (x if isinstance(x, aclTensor) else self.tensor(x, [count]) for x in (source, target))
        indices = self.tensor(self.memory(4 * count, None), [count], ACL_INT32)
        return self.launch(stream, aclnnCummax, source, 0, target, indices)


def fill(address, value, stream, size=4096):
    return aclrtMemsetAsync(address, size, value, size, stream)


def copy(destination, source, stream, size=4096):
    return aclrtMemcpyAsync(destination, size, source, size, ACL_MEMCPY_DEFAULT, stream)


def read(address, size=4096, dtype=np.uint8):
    host = np.zeros(size, np.uint8)
    assert aclrtMemcpy(host, size, address, size, TO_HOST) == ACL_SUCCESS
    return host.view(dtype)


def write(address, array):
    assert aclrtMemcpy(address, array.nbytes, array, array.nbytes, TO_DEVICE) == ACL_SUCCESS
