"""What the table cannot show of the first six operators: blocking, shapes that change, faults and findings."""

import numpy as np
import pytest
from memory import view_shape

from pyacl_sim import *
from pyacl_sim import AclError, Device
from pyacl_sim.gaussian_sort import build_schedule


def test_cummax_prefers_the_latest_and_keeps_nan(device):
    self = np.float32([[3, 3, 2, 1], [1, np.nan, 5, np.nan], [0.0, -0.0, -1, -1]])

    values, indices = device.run(aclnnCummax, self, 1, device.empty((3, 4), "f4"), device.empty((3, 4), "i4"))

    assert indices.tolist() == [[0, 1, 1, 1], [0, 1, 1, 3], [0, 1, 1, 1]]
    assert np.signbit(values[2]).tolist() == [False, True, True, True]


def test_cummin_scans_before_it_converts(device):
    outputs = device.empty(3, np.int8), device.empty(3, np.int64)
    values, indices = device.run(aclnnCummin, np.float32([1.2, 1.7, 0.5]), 0, *outputs)
    assert (values.tolist(), indices.tolist()) == ([1, 1, 0], [0, 0, 2])


@pytest.mark.acl_settings(schedule="lazy")
def test_nonzero_waits_for_the_stream_and_rewrites_its_output(device):
    self, out = device.upload(np.float32([[0, 1], [1, 2]])), device.empty((4, 2), np.int64)
    device.launch(aclnnInplaceAdds, self, -1.0, 1.0)

    device.launch(aclnnNonzero, self, out)

    assert out.shape == (2, 2)
    assert device.download(out).tolist() == [[0, 0], [1, 1]]


@pytest.mark.parametrize(("dtype", "strides"), [(np.float32, (2, 1)), (np.int32, (4, 1))])
def test_only_the_core_path_of_nonzero_resets_the_strides(device, dtype, strides):
    [out] = device.launch(aclnnNonzeroV2, np.eye(2, dtype=dtype), device.empty((2, 4), np.int64))
    assert (out.shape, out.strides) == ((2, 2), strides)


@pytest.mark.parametrize("value", [0, 5])
def test_nonzero_of_rank_0(device, value):
    [out] = device.launch(aclnnNonzero, np.float32(value), device.empty((1, 1), np.int64))
    assert view_shape(out) == (int(value != 0), 0)


def test_nonzero_fits_an_output_that_holds_what_there_is(device):
    assert device.run(aclnnNonzero, np.float32([0, 1, 1]), device.empty((2, 1), np.int64)).tolist() == [[1], [2]]


@pytest.mark.parametrize(("dtype", "status"), [(np.float32, 507035), (np.int64, 507018)])
def test_nonzero_faults_on_an_output_that_does_not(device, findings, dtype, status):
    out = device.upload(np.int64([[7], [7]]))

    with pytest.raises(AclError) as error:
        device.launch(aclnnNonzero, np.ones(3, dtype), out)

    assert error.value.status == status
    assert "shape [3, 1], but out holds only 2 elements" in findings.take("kernel-fault").message
    assert device.download(out).tolist() == [[7], [7]]


def test_nonzero_leaves_the_rest_of_its_output_unwritten(device, findings):
    out = device.empty((64, 1), np.int64)
    device.launch(aclnnNonzero, np.float32([1] + [0] * 63), out)
    device.launch(aclnnInplaceAdds, out, 1, 1)
    assert not list(findings)

    aclInitTensor(out, [64], 1, ACL_INT64, None, 0, ACL_FORMAT_ND, None, 0, None)
    device.launch(aclnnInplaceAdds, out, 1, 1)

    device.synchronize()
    findings.take("uninitialized-read")


@pytest.mark.parametrize("dtype", [np.float32, np.int32])
def test_nonzero_can_be_repeated_only_on_the_ai_cpu(device, findings, dtype):
    self, out = device.upload(np.array([0, 1, 2], dtype)), device.empty((3, 1), np.int64)
    workspace, size, executor = device.empty(512, np.uint8), c_uint64(), aclOpExecutor()
    aclnnNonzeroGetWorkspaceSize(self, out, byref(size), byref(executor))

    if dtype == np.float32:
        assert aclSetAclOpExecutorRepeatable(executor) == 561000
        findings.take("call-refused")
    else:
        assert aclSetAclOpExecutorRepeatable(executor) == 0
        for expected in ([[1], [2]], [[0], [1], [2]]):
            assert aclnnNonzero(workspace.address, size, executor, device.stream) == 0
            assert device.download(out).tolist() == expected
            device.launch(aclnnInplaceAdds, self, 1, 1)
    aclDestroyAclOpExecutor(executor)


def test_cdist_keeps_small_distances_far_from_the_origin(device):
    x1 = np.full((30, 8), 10_000, np.float32)
    x2 = x1 + np.float32([0.5] + [0] * 7)
    assert (device.run(aclnnCdist, x1, x2, 2, 2, device.empty((30, 30), np.float32)) == 0.5).all()


DEPTHS = np.float32([[[[0.5, 0.25, 0.75], [2.5, 1.5, 9.5]]]])
IDS = np.float32([[[[10, 11, 12], [13, 14, 15]]]])
COUNTS = np.int32([[[3, 2]]])


def launch_sort(device, third, fourth, counts=COUNTS, out=None):
    schedule = build_schedule(COUNTS)
    out = out or device.upload(np.full(6, -1, np.int32))
    device.launch(aclnnGaussianSort, schedule.lbSched, counts, third, fourth, schedule.sortedOffset, 3, out)
    return out


def sort(device, third, fourth):
    out = launch_sort(device, third, fourth)
    device.synchronize()
    return device.download(out).tolist()


def test_gaussian_sort_takes_its_key_third(device):
    assert sort(device, DEPTHS, IDS) == [11, 10, 12, 14, 13, -1]


def test_trusting_the_published_names_is_reported(device, findings):
    assert sort(device, IDS, DEPTHS) == [0, 0, 0, 2, 1, -1]
    assert findings.take("gaussian-sort-swapped").call == "aclnnGaussianSort"


@pytest.mark.acl_settings(gaussian_sort_order="published")
def test_a_setting_selects_the_published_order(device):
    assert sort(device, IDS, DEPTHS) == [11, 10, 12, 14, 13, -1]


def test_gaussian_sort_ignores_strides(device):
    assert sort(device, DEPTHS.reshape(1, 1, 3, 2).swapaxes(2, 3), IDS) == [11, 10, 12, 14, 13, -1]


@pytest.mark.parametrize("count", [1000, -1])
def test_a_count_that_leads_outside_a_tensor_faults_at_the_sync(device, findings, count):
    launch_sort(device, DEPTHS, IDS, np.int32([[[3, count]]]))

    assert aclrtSynchronizeStream(device.stream) == ACL_ERROR_RT_VECTOR_CORE_EXCEPTION

    assert findings.take("kernel-fault").call == "aclnnGaussianSort"


@pytest.mark.parametrize("schedule", ["eager", "lazy"])
@pytest.mark.parametrize(("element", "races"), [(4, True), (5, False)])
def test_gaussian_sort_uses_only_what_its_schedule_covers(simulator, findings, schedule, element, races):
    simulator.restart(schedule=schedule)
    with Device() as device:
        out = launch_sort(device, DEPTHS, IDS)
        assert aclrtMemset(out.address.value + 4 * element, 4, 0, 4) == 0

    assert len(findings.take_all("missing-sync")) == races
