from collections.abc import Iterator
from functools import partial

import numpy as np
import torch
from numpy.typing import DTypeLike

from benchmarks.case import Case, Output, Workload, name_of, normal, peer_output
from pyacl_sim import ACL_FLOAT, ACL_FLOAT16, aclnnCummax, aclnnCumsum


def cummax(shape: tuple[int, int], dtype: DTypeLike, dim: int, strided: bool = False) -> Workload:
    x = normal(shape, dtype, strided)
    values, indices = Output(shape, dtype), Output(shape, np.int64)
    # NumPy has no running maximum that gives the indices.
    peer = partial(torch.cummax, torch.from_numpy(x), dim, out=(peer_output(values), peer_output(indices)))
    return Workload(aclnnCummax, [x, dim, values, indices], {"PyTorch": peer})


def cumsum(shape: tuple[int, int], dtype: DTypeLike, dim: int, strided: bool) -> Workload:
    x, out = normal(shape, dtype, strided), Output(shape, dtype)
    peers = {"PyTorch": partial(torch.cumsum, torch.from_numpy(x), dim, out=peer_output(out))}
    if x.dtype == np.float16:
        return Workload(aclnnCumsum, [x, dim, ACL_FLOAT16, out], peers, tolerance=2e-3)
    peers["NumPy"] = partial(np.cumsum, x, dim, out=peer_output(out).numpy())
    return Workload(aclnnCumsum, [x, dim, ACL_FLOAT, out], peers, tolerance=1e-5)


def cases() -> Iterator[Case]:
    large, small = (4096, 4096), (256, 256)
    for dim, goal in ((0, 15), (1, 1.3)):
        yield Case(f"cummax {name_of(large, np.float32)} dim {dim}", partial(cummax, large, np.float32, dim), goal)
        for shape, dtype, strided in ((large, "float16", False), (large, "float32", True), (small, "float32", False)):
            yield Case(
                f"cummax {name_of(shape, dtype, strided)} dim {dim}", partial(cummax, shape, dtype, dim, strided)
            )
            yield Case(
                f"cumsum {name_of(shape, dtype, strided)} dim {dim}", partial(cumsum, shape, dtype, dim, strided)
            )
