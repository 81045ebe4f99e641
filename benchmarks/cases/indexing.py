from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import DTypeLike, NDArray

from benchmarks.case import Case, Output, Workload, name_of, normal, peer_output
from pyacl_sim import (
    aclnnGather,
    aclnnIndexAdd,
    aclnnIndexCopy,
    aclnnIndexSelect,
    aclnnInplaceMaskedFillScalar,
    aclnnScatterAdd,
)

Array = NDArray[Any]


def indices(length: int, shape: int | tuple[int, ...]) -> Array:
    return np.random.default_rng(1).integers(0, length, shape)


def half_true(x: Array) -> Array:
    return np.random.default_rng(1).random(x.shape) < 0.5


def index_select(x: Array, dim: int) -> Workload:
    index, out = indices(x.shape[dim], x.shape[dim]), Output(x.shape, x.dtype)
    theirs = peer_output(out)
    peers: dict[str, Callable[[], Any]] = {
        "PyTorch": partial(torch.index_select, torch.from_numpy(x), dim, torch.from_numpy(index), out=theirs),
        "NumPy": partial(np.take, x, index, dim, theirs.numpy(), "clip"),  # The default mode writes to a buffer first.
    }
    return Workload(aclnnIndexSelect, [x, dim, index, out], peers)


def gather(x: Array, dim: int) -> Workload:
    index, out = indices(x.shape[dim], x.shape), Output(x.shape, x.dtype)
    peer = partial(torch.gather, torch.from_numpy(x), dim, torch.from_numpy(index), out=peer_output(out))
    return Workload(aclnnGather, [x, dim, index, out], {"PyTorch": peer})


def scatter_add(x: Array, dim: int) -> Workload:
    index, source, out = indices(x.shape[dim], x.shape), normal(x.shape, x.dtype, seed=2), Output(x.shape, x.dtype)
    self, places, values = map(torch.from_numpy, (x, index, source))
    peer = partial(torch.scatter_add, self, dim, places, values, out=peer_output(out))
    return Workload(aclnnScatterAdd, [x, dim, index, source, out], {"PyTorch": peer}, tolerance=0.02)


def index_copy(x: Array, dim: int) -> Workload:
    index = np.random.default_rng(1).permutation(x.shape[dim])
    source, out = normal(x.shape, x.dtype, seed=2), Output(x.shape, x.dtype)
    self, places, values = map(torch.from_numpy, (x, index, source))
    peer = partial(torch.index_copy, self, dim, places, values, out=peer_output(out))
    return Workload(aclnnIndexCopy, [x, dim, index, source, out], {"PyTorch": peer})


def index_add(x: Array, dim: int) -> Workload:
    index = indices(x.shape[dim], x.shape[dim])
    source, out = normal(x.shape, x.dtype, seed=2), Output(x.shape, x.dtype)
    self, places, values = map(torch.from_numpy, (x, index, source))
    peer = partial(torch.index_add, self, dim, places, values, out=peer_output(out))
    return Workload(aclnnIndexAdd, [x, dim, index, source, 1.0, out], {"PyTorch": peer}, tolerance=0.02)


def masked_fill(x: Array) -> Workload:
    mask = half_true(x)
    peer = partial(torch.from_numpy(x.copy()).masked_fill_, torch.from_numpy(mask), 1.0)
    return Workload(aclnnInplaceMaskedFillScalar, [x, mask, 1.0], {"PyTorch": peer})


def cases() -> Iterator[Case]:
    large, small = (4096, 4096), (256, 256)
    usual = [(large, "float32", False), (large, "float16", False), (small, "float32", False)]
    strided = [(large, "float32", True)]
    for make, dim, tables in (
        (index_select, 0, usual + strided + [((262144, 64), "float32", False)]),
        (index_select, 1, usual),
        (gather, 1, usual + strided),
        (gather, 0, usual[:1]),
        (scatter_add, 1, usual),
        (index_copy, 0, usual),
        (index_add, 0, usual),
    ):
        for table in tables:
            yield Case(f"{make.__name__} {name_of(*table)} dim {dim}", partial(on_table, make, table, dim))
    for table in usual:
        yield Case(f"masked_fill {name_of(*table)}", partial(on_table, masked_fill, table))


def on_table(make: Callable[..., Workload], table: tuple[Sequence[int], DTypeLike, bool], *options: int) -> Workload:
    return make(normal(*table), *options)
