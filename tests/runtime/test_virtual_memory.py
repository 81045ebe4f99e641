import numpy as np
import pytest

from pyacl_sim import *
from tests.runtime.calls import answer, fill, read, write

PAGE = 2 << 20


def properties(**changes):
    prop = aclrtPhysicalMemProp(memAttr=ACL_HBM_MEM_HUGE, location=aclrtMemLocation(0, ACL_MEM_LOCATION_TYPE_DEVICE))
    for name, value in changes.items():
        setattr(prop, name, value)
    return byref(prop)


@pytest.fixture
def base(make):
    address = answer(aclrtReserveMemAddress, c_void_p, 60 << 30, 0, None, 1, position=0)
    make.callback(aclrtReleaseMemAddress, address)
    return address


@pytest.fixture
def block(make):
    def allocate(*addresses):
        handle = answer(aclrtMallocPhysical, aclrtDrvMemHandle, PAGE, properties(), 0, position=0)
        make.callback(aclrtFreePhysical, handle)
        for address in addresses:
            assert aclrtMapMem(address, PAGE, 0, handle, 0) == 0
            make.callback(aclrtUnmapMem, address)
        return handle

    return allocate


def test_tensor_spans_neighbouring_mappings(make, base, block):
    block(base + PAGE), block(base)
    write(base + PAGE - 8, np.float32([1, 3, 2, 5]))
    assert make.scan(None, base + PAGE - 8, base, 4) == aclrtSynchronizeDevice() == 0
    assert read(base, 16, np.float32).tolist() == [1, 3, 3, 5]


def test_block_keeps_its_contents_and_outlives_its_handle(make, base):
    handle = answer(aclrtMallocPhysical, aclrtDrvMemHandle, 1, properties(), 0, position=0)
    assert aclrtMapMem(base, PAGE, 0, handle, 0) == aclrtMemset(base, 64, 7, 64) == aclrtUnmapMem(base) == 0
    assert aclrtMapMem(base + PAGE, PAGE, 0, handle, 0) == aclrtFreePhysical(handle) == 0
    assert set(read(base + PAGE, 64)) == {7}
    assert aclrtUnmapMem(base + PAGE) == 0


@pytest.mark.parametrize(("offset", "races"), [(0, True), (4096, False)])
def test_two_mappings_of_one_block_share_a_history(schedule, make, base, block, findings, offset, races):
    block(base, base + 4 * PAGE)
    fill(base, 1, make.stream())
    fill(base + 4 * PAGE + offset, 2, make.stream())
    assert bool(findings.take_all("stream-race")) == races


def test_unmapped_memory_is_reported(schedule, make, base, block, findings):
    assert aclrtMapMem(base, PAGE, 0, block(), 0) == 0
    assert fill(base + PAGE - 8, 0, None) == 507899
    findings.take("out-of-bounds")
    assert fill(base, 0, None) == aclrtUnmapMem(base) == 0
    findings.take("free-in-flight")
    assert fill(base, 0, None) == 507899
    assert findings.take("use-after-free").related["freed"].call == "aclrtUnmapMem"


@pytest.mark.acl_allow("call-refused")
def test_refusals(base, block):
    handle, out, size = block(base), byref(c_void_p()), byref(c_size_t())
    assert answer(aclrtMemGetAllocationGranularity, c_size_t, properties(), 1) == PAGE
    assert answer(aclrtMemGetAllocationGranularity, c_size_t, properties(memAttr=ACL_HBM_MEM_HUGE1G), 0) == 1 << 30
    assert aclrtMemGetAllocationGranularity(properties(memAttr=ACL_DDR_MEM_HUGE), 0, size) == 100000
    assert [aclrtReserveMemAddress(out, 0, 0, None, 0), aclrtReserveMemAddress(out, PAGE, 0, None, 2)] == [100000] * 2
    wrong = [
        (0, properties(), 0),
        (1, properties(), 1),
        (1, properties(handleType=2), 0),
        (1, properties(location=aclrtMemLocation(0, 2)), 0),
    ]
    assert [aclrtMallocPhysical(out, *case) for case in wrong] == [100000] * 4
    assert aclrtMallocPhysical(out, 1, properties(location=aclrtMemLocation(5, 1)), 0) == 107001
    assert aclrtMallocPhysical(out, 65 << 30, properties(), 0) == 207001
    assert [aclrtMapMem(base + PAGE, 0, 0, handle, 0), aclrtMapMem(base + PAGE, PAGE, 0, handle, 1)] == [100000] * 2
    wrong = [
        (base, PAGE, 0),
        (base + PAGE, 2 * PAGE, 0),
        (base + PAGE, PAGE, 64),
        (base + PAGE + 64, PAGE, 0),
        (base + (60 << 30), PAGE, 0),
    ]
    assert [aclrtMapMem(*case, handle, 0) for case in wrong] == [107000] * 5
    assert [aclrtUnmapMem(base + PAGE), aclrtReleaseMemAddress(base)] == [107000] * 2
