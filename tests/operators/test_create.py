"""What the table cannot show of ranges and fills: exact ends, refusals, and that fresh memory is not read."""

import numpy as np
import pytest

from pyacl_sim import *
from pyacl_sim import AclError


def test_arange_of_integers_is_exact_beyond_a_double(device):
    start = 2**62 + 1
    out = device.run(aclnnArange, start, start + 3, 1, device.empty(3, np.int64))
    assert out.tolist() == [start, start + 1, start + 2]


def test_arange_does_not_drift(device):
    out = device.run(aclnnArange, 0.0, 1e4, np.float64(0.1), device.empty(100_000, np.float32))
    np.testing.assert_array_equal(out, (np.arange(100_000) * 0.1).astype(np.float32))


def test_arange_fills_an_output_of_any_size(device):
    assert device.run(aclnnArange, 0, 9, 2, device.empty((2, 2), np.int32)).tolist() == [[0, 2], [4, 6]]


@pytest.mark.parametrize("operator", [aclnnArange, aclnnRange])
@pytest.mark.parametrize(
    ("numbers", "message"),
    [
        ((0, 4, 0), "may not be 0"),
        ((0, 4, 0.5), "may not be 0 in ACL_INT32"),
        ((0, 4, -1), "must lead from start"),
        ((2**62 + 1, 2**62, 1), "must lead from start"),
        ((0, np.inf, 1), "end is inf"),
    ],
)
def test_a_range_that_never_ends_is_refused(device, findings, operator, numbers, message):
    with pytest.raises(AclError, match=message):
        device.launch(operator, *numbers, device.empty(4, np.int32))
    findings.take("call-refused")


@pytest.mark.parametrize(("start", "end"), [(0.1, 0.7), (-1.5e308, 1.5e308)])
def test_linspace_meets_both_ends(device, start, end):
    out = device.run(aclnnLinspace, np.float64(start), np.float64(end), 50, device.empty(50, np.float64))
    assert (out[0], out[-1]) == (start, end)
    assert (np.diff(out) > 0).all()


def test_linspace_of_integers_meets_every_whole_term(device):
    out = device.run(aclnnLinspace, 0, 3, 148, device.empty(148, np.int32))
    np.testing.assert_array_equal(out, np.arange(148) // 49)


def test_linspace_of_one_step_is_its_start(device):
    assert device.run(aclnnLinspace, 3, 9, 1, device.empty(1, np.float32)).tolist() == [3]


@pytest.mark.parametrize(
    ("operator", "arguments", "value"),
    [
        (aclnnInplaceZero, [], 0),
        (aclnnInplaceOne, [], 1),
        (aclnnInplaceFillScalar, [7], 7),
        (aclnnInplaceFillTensor, [np.array([7], np.int8)], 7),
    ],
)
def test_a_fill_does_not_read_fresh_memory(device, operator, arguments, value):
    assert device.run(operator, device.empty(3, np.float32), *arguments).tolist() == [value] * 3


@pytest.mark.parametrize("columns", [1, 2, 3])
def test_a_diagonal_wraps_at_every_height(device, columns):
    for rows in range(1, 10):
        expected = np.zeros((rows, columns), np.int32)
        out = device.run(aclnnInplaceFillDiagonal, expected.copy(), 5, True)
        np.fill_diagonal(expected, 5, wrap=True)
        np.testing.assert_array_equal(out, expected)


@pytest.mark.parametrize(
    ("shape", "value", "message"), [((2, 2), 300, "must fit ACL_INT8"), ((2, 2, 3), 1, "be equal")]
)
def test_a_wrong_diagonal_is_refused(device, findings, shape, value, message):
    with pytest.raises(AclError, match=message):
        device.launch(aclnnInplaceFillDiagonal, np.zeros(shape, np.int8), value, False)
    findings.take("call-refused")
