"""The sort engine changes its method with the length of a row, so these run through the lengths where it does."""

import numpy as np
import pytest

from pyacl_sim import aclnnTopk

LENGTHS = [1, 2, 3, 9, 16, 33, 100, 127, 128, 129, 255, 256, 513, 2049, 65536, 65537]


def rows_of(length, dtype, random):
    """Random ones, with ties, ascending and descending. Wide keys also differ only in their lowest bits."""
    shape = (max(300 // length, 1), length)
    spread = random.standard_normal(shape) * 30
    rows = np.vstack([spread, spread.round(-1), np.sort(spread), -np.sort(spread)]).astype(dtype)
    if rows.itemsize == 8:
        rows = np.vstack([rows, (random.integers(-2, 3, shape) * 2**50 + random.integers(4, size=shape)).astype(dtype)])
    return rows


@pytest.mark.parametrize("dtype", ["float32", "float16", "float64", "int8", "int64"])
def test_rows_of_every_length_are_ranked_stably(device, dtype):
    random = np.random.default_rng(0)
    for length in LENGTHS:
        rows = rows_of(length, dtype, random)
        order = np.argsort(rows, stable=True)
        for k in {length, length // 5 + 1, min(length, 2)}:
            outputs = [device.empty((len(rows), k), each) for each in (dtype, np.int64)]

            values, indices = device.run(aclnnTopk, rows, k, -1, False, True, *outputs)

            assert np.array_equal(indices, order[:, :k]), (length, k)
            assert np.array_equal(values, np.take_along_axis(rows, indices, -1)), (length, k)
