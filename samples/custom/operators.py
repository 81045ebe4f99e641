"""Two operators of a user's own: one with a kernel in C, and one with a kernel in Python."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from pyacl_sim.custom import FLOAT, FLOAT16, INT32, INT64, Input, Int, Operator, Output, TensorInfo


def moving_median(series: NDArray[np.floating], window: int) -> NDArray[np.floating]:
    """Phase 2. It gets the parameters that are not outputs, and returns those that are."""
    return np.asarray(np.median(sliding_window_view(series, window), axis=-1))


def check_moving_median(series: TensorInfo, window: int, medians: TensorInfo) -> None:
    """Phase 1. It gets every parameter, with shapes and dtypes but no data."""
    expected = series.shape[0] - window + 1
    if medians.shape != (expected,):
        raise ValueError(f"medians has {medians.shape[0]} elements, but there are {max(expected, 0)} windows")


DECLARATIONS = [
    Operator(
        "CountLabels",
        doc="How often each label occurs. The labels run from 0 to one less than the length of counts.",
        params=[Input("labels", dtypes=INT32), Output("counts", dtypes=INT64, rank=1)],
        kernel="count_labels.c",
    ),
    Operator(
        "MovingMedian",
        doc="The median of each run of consecutive elements.",
        params=[
            Input("series", dtypes=FLOAT | FLOAT16, rank=1),
            Int("window", min=1),
            Output("medians", dtypes=FLOAT | FLOAT16, dtype_of="series", rank=1),
        ],
        kernel=moving_median,
        check=check_moving_median,
    ),
]
