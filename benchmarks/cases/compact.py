from collections.abc import Iterator
from functools import partial

import numpy as np
import torch
from numpy.typing import DTypeLike

from benchmarks.case import Case, Output, Workload, name_of, normal, peer_output
from pyacl_sim import aclnnNonzero


def nonzero(shape: tuple[int, int], dtype: DTypeLike, density: float, strided: bool = False) -> Workload:
    x = normal(shape, dtype, strided)
    x[np.random.default_rng(1).random(shape) >= density] = 0
    out = Output((int(np.count_nonzero(x)), len(shape)), np.int64)
    peers = {"PyTorch": partial(torch.nonzero, torch.from_numpy(x), out=peer_output(out))}
    return Workload(aclnnNonzero, [x, out], {**peers, "NumPy": partial(np.nonzero, x)})


def cases() -> Iterator[Case]:
    large, small = (4096, 4096), (256, 256)
    for density, goal in ((0.01, 5), (0.5, 10)):
        name = f"nonzero {{}} density {density}"
        yield Case(name.format(name_of(large, np.float32)), partial(nonzero, large, np.float32, density), goal)
        for shape, dtype, strided in ((large, "float16", False), (large, "float32", True), (small, "float32", False)):
            yield Case(name.format(name_of(shape, dtype, strided)), partial(nonzero, shape, dtype, density, strided))
