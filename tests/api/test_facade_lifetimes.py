"""Buffers and callbacks live as long as the library needs them, and no longer."""

import mmap
import subprocess
import sys
import textwrap
import threading
import weakref

import numpy as np
import pytest

from pyacl_sim import *

PROLOGUE = """
import os, signal, threading, time
from pyacl_sim import *
stream = aclrtStream()
assert aclInit(None) == aclrtSetDevice(0) == aclrtCreateStream(byref(stream)) == 0
"""


class Data:
    pass


def run_script(body):
    command = [sys.executable, "-c", PROLOGUE + textwrap.dedent(body)]
    return subprocess.run(command, capture_output=True, text=True, timeout=30)


@pytest.mark.acl_settings(schedule="lazy")
def test_a_buffer_lives_while_it_is_registered_or_copied(device):
    target, pages = device.empty(4096, np.uint8), mmap.mmap(-1, 4096)
    source = np.frombuffer(pages, np.uint8)
    source[:] = 7
    address, registered, copied = source.ctypes.data, weakref.ref(pages), weakref.ref(source)
    assert aclrtHostRegisterV2(pages, 4096, ACL_HOST_REG_PINNED) == ACL_SUCCESS
    assert aclrtMemcpyAsync(target.address, 4096, source, 4096, ACL_MEMCPY_HOST_TO_DEVICE, device.stream) == 0

    del pages, source
    assert copied() is not None
    device.synchronize()
    assert copied() is None
    assert registered() is not None
    assert aclrtHostUnregister(address) == ACL_SUCCESS
    assert registered() is None
    assert (device.download(target) == 7).all()


def test_a_pageable_buffer_is_not_kept(device):
    target, source = device.empty(4, np.uint8), np.ones(4, np.uint8)
    alive = weakref.ref(source)
    assert aclrtMemcpyAsync(target.address, 4, source, 4, ACL_MEMCPY_HOST_TO_DEVICE, device.stream) == ACL_SUCCESS
    del source
    assert alive() is None


@pytest.mark.acl_settings(schedule="lazy")
def test_a_callback_and_its_data_live_until_it_has_run(device):
    seen, data = [], Data()
    alive = weakref.ref(data)
    assert aclrtLaunchHostFunc(device.stream, lambda given: seen.append(given is alive()), data) == ACL_SUCCESS

    del data
    assert alive() is not None
    device.synchronize()

    assert seen == [True]
    assert alive() is None


def test_a_refused_callback_is_not_kept(device, findings):
    data = Data()
    alive = weakref.ref(data)
    assert aclrtLaunchCallback(print, data, ACL_CALLBACK_BLOCK, device.stream) == ACL_ERROR_RT_STREAM_NO_CB_REG
    findings.take("call-refused")
    del data
    assert alive() is None


def test_a_ctypes_function_gets_an_address(device):
    seen, value = [], c_int(5)
    assert aclrtLaunchHostFunc(device.stream, aclrtHostFunc(seen.append), byref(value)) == ACL_SUCCESS
    device.synchronize()
    assert seen == [addressof(value)]


def test_a_registered_function_stays_callable_under_one_pointer(device):
    class Pool:
        def allocate(self, allocator, size):
            return c_void_p(allocator.value + size)

    pool, description, found, addresses = Pool(), aclrtAllocatorCreateDesc(), aclrtAllocatorAllocFunc(), set()
    aclrtAllocatorSetObjToDesc(description, 1000)
    aclrtAllocatorSetFreeFuncToDesc(description, print)
    aclrtAllocatorSetGetAddrFromBlockFuncToDesc(description, print)
    for _ in range(2):
        aclrtAllocatorSetAllocFuncToDesc(description, pool.allocate)
        assert aclrtAllocatorRegister(device.stream, description) == ACL_SUCCESS
        outputs = byref(aclrtAllocatorDesc()), None, byref(found), None, None, None
        assert aclrtAllocatorGetByStream(device.stream, *outputs) == ACL_SUCCESS
        addresses.add(cast(found, c_void_p).value)
    del pool

    assert len(addresses) == 1
    assert found(1000, 24) == 1024
    assert aclrtAllocatorUnregister(device.stream) == aclrtAllocatorDestroyDesc(description) == ACL_SUCCESS


def test_a_blocked_call_lets_other_threads_run(device):
    entered, released = threading.Event(), threading.Event()

    def hold_the_stream(_):
        entered.set()
        assert released.wait(10)

    other = threading.Thread(target=lambda: entered.wait(10) and released.set())
    other.start()
    assert aclrtLaunchHostFunc(device.stream, hold_the_stream, None) == ACL_SUCCESS
    device.synchronize()
    other.join()
    assert released.is_set()


def test_ctrl_c_ends_a_blocked_call():
    result = run_script("""
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
        released = threading.Event()
        aclrtLaunchHostFunc(stream, lambda _: released.wait(), None)
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            aclrtSynchronizeStream(stream)
        except KeyboardInterrupt:
            released.set()
            print("interrupted", aclrtSynchronizeStream(stream))
    """)
    assert result.stdout == "interrupted 0\n", result.stderr


def test_an_exception_in_a_callback_is_shown_and_the_stream_goes_on():
    result = run_script("""
        aclrtLaunchHostFunc(stream, lambda _: 1 / 0, None)
        aclrtLaunchHostFunc(stream, print, "next")
        aclrtSynchronizeStream(stream)
    """)
    assert "ZeroDivisionError" in result.stderr
    assert (result.stdout, result.returncode) == ("next\n", 0)


def test_the_interpreter_ends_cleanly_with_callbacks_still_queued():
    result = run_script("""
        for _ in range(1000):
            aclrtLaunchHostFunc(stream, time.sleep, 0.05)
        time.sleep(0.01)
    """)
    assert result.returncode == 0, result.stderr
