"""Calls the two operators of operators.py. One is called by hand, and the other through `Device.run`.

main.cpp prints the same, but is no call-for-call twin.

    python samples/custom/main.py
"""

from pathlib import Path

import numpy as np

from pyacl_sim import *
from pyacl_sim import Device, custom

ours = custom.load(Path(__file__).with_name("operators.py"))


def count_labels(device: Device) -> None:
    """Makes both calls itself."""
    labels, counts = device.upload(np.array([2, 0, 2, 3, 2, 0], np.int32)), device.empty(4, np.int64)

    size, executor, workspace = c_uint64(), aclOpExecutor(), c_void_p()
    assert ours.aclnnCountLabelsGetWorkspaceSize(labels, counts, byref(size), byref(executor)) == ACL_SUCCESS
    assert aclrtMalloc(byref(workspace), size, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_SUCCESS
    assert ours.aclnnCountLabels(workspace, size, executor, device.stream) == ACL_SUCCESS
    device.synchronize()
    aclrtFree(workspace)

    for index, count in enumerate(device.download(counts)):
        print(f"counts[{index}] is: {count}")


def moving_median(device: Device) -> None:
    """Leaves both calls to the device."""
    series = np.array([1, 9, 2, 3, 50, 4], np.float32)

    medians = device.run(ours.aclnnMovingMedian, series, 3, device.empty(4, np.float32))

    for index, median in enumerate(medians):
        print(f"medians[{index}] is: {median:f}")


if __name__ == "__main__":
    with Device() as opened:
        count_labels(opened)
        moving_median(opened)
