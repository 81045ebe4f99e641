"""Outputs that share memory with inputs."""

import numpy as np
import pytest

from pyacl_sim import *


def test_a_shifted_output_is_reported_and_reads_its_input_first(program, device, findings):
    count = 100_000
    data = device.upload(np.arange(count + 1, dtype=np.float32))
    self, out = (program.view(data.address, [count], offset=offset) for offset in (0, 1))

    device.launch(aclnnAdds, self, 10.0, 1.0, out)

    assert "out over part of its input self" in findings.take("partial-overlap").message
    assert program.read(data) == [0, *range(10, count + 10)]


def test_the_same_view_is_silent(program, device):
    data = device.upload(np.float32([1, 2, 3]))
    self, out = (program.view(data.address, [2], offset=1) for _ in range(2))

    device.launch(aclnnAdds, self, 10.0, 1.0, out)

    assert program.read(data) == [1, 12, 13]


def test_interleaved_views_are_silent(program, device):
    data = device.upload(np.float32([1, 0, 2, 0]))
    self, out = (program.view(data.address, [2], strides=[2], offset=offset, storage=[4]) for offset in (0, 1))

    device.launch(aclnnAdds, self, 10.0, 1.0, out)

    assert program.read(data) == [1, 11, 2, 12]


def test_a_transposed_view_of_the_output_is_reported(program, device, findings):
    square = np.arange(200 * 200, dtype=np.float32).reshape(200, 200)
    data = device.upload(square)

    device.launch(aclnnInplaceAdd, data, program.view(data.address, [200, 200], strides=[1, 200]), 1.0)

    findings.take("partial-overlap")
    assert program.read(data) == (square + square.T).tolist()


@pytest.mark.parametrize("start", [0, 4])
def test_a_workspace_may_not_overlap_a_tensor(program, device, findings, start):
    data = device.upload(np.zeros(256, np.float32))
    self = program.view(data.address, [2], strides=[2], storage=[4])
    size, executor = program.prepare(aclnnSin, self, device.empty(2, np.float32))

    assert aclnnSin(data.address.value + 4 * start, size, executor, device.stream) == 0

    assert len(findings.take_all("partial-overlap")) == (start == 0)


@pytest.mark.parametrize("start", [4, 8])
def test_two_outputs_may_not_overlap(program, device, findings, start):
    data = device.empty(4, np.float32)
    low, high = (program.view(data.address.value + at, [2]) for at in (0, start))

    device.launch(aclnnAminmax, device.upload(np.ones((3, 2), np.float32)), [0], False, low, high)

    assert ["both minOut and maxOut" in each.message for each in findings.take_all("partial-overlap")] == [True] * (
        start == 4
    )


def test_misaligned_tensors_work(program, device):
    data = device.upload(np.frombuffer(b"." + np.float64([1, 2, 3]).tobytes() + b"." * 25, np.uint8))
    self, out = (program.view(data.address.value + start, [3], ACL_DOUBLE) for start in (1, 25))

    device.launch(aclnnAdd, self, self, 1.0, out)

    assert bytes(program.read(data))[25:] == np.float64([2, 4, 6]).tobytes() + b"."
