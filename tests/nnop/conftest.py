import contextlib
import math

import pytest

import pyacl_sim as acl


class Program:
    """The two phases by hand, on descriptors that a test spells out. It releases what is left at the end."""

    def __init__(self, device, cleanup):
        self.device, self._cleanup = device, cleanup

    def allocate(self, size):
        address = acl.c_void_p()
        assert acl.aclrtMalloc(acl.byref(address), size, acl.ACL_MEM_MALLOC_HUGE_FIRST) == 0
        self._cleanup.callback(acl.aclrtFree, address)
        return address.value

    def describe(self, address, shape, dtype=acl.ACL_FLOAT, strides=None, offset=0, storage=None, format=None):
        """A descriptor that the test must destroy."""
        storage = [math.prod(shape)] if storage is None else storage
        format = acl.ACL_FORMAT_ND if format is None else format
        return acl.aclCreateTensor(shape, len(shape), dtype, strides, offset, format, storage, len(storage), address)

    def view(self, *arguments, **named):
        tensor = self.describe(*arguments, **named)
        self._cleanup.callback(acl.aclDestroyTensor, tensor)
        return tensor

    def try_to_prepare(self, operator, *arguments):
        size, executor = acl.c_uint64(), acl.aclOpExecutor()
        phase_1 = getattr(acl, f"{operator.__name__}GetWorkspaceSize")
        return phase_1(*arguments, acl.byref(size), acl.byref(executor)), size.value, executor

    def prepare(self, operator, *arguments):
        status, size, executor = self.try_to_prepare(operator, *arguments)
        assert status == 0, acl.aclGetRecentErrMsg()
        return size, executor

    def workspace_size(self, operator, *arguments):
        size, executor = self.prepare(operator, *arguments)
        acl.aclDestroyAclOpExecutor(executor)
        return size

    def launch(self, operator, size, executor):
        return operator(self.allocate(size) if size else None, size, executor, self.device.stream)

    def read(self, tensor):
        self.device.synchronize()
        return self.device.download(tensor).tolist()


@pytest.fixture
def program(device):
    with contextlib.ExitStack() as cleanup:
        yield Program(device, cleanup)
        acl.aclrtSynchronizeStream(device.stream)
