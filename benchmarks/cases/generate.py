"""Ranges, fills and random numbers. No peer draws our values, so those outputs are given as arrays, and not checked."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import DTypeLike

import pyacl_sim as acl
from benchmarks.case import Case, Output, Workload, name_of, normal, peer_output

LARGE, SMALL = (4096, 4096), (512, 512)
STREAM = (1, 0)


def arange(shape: tuple[int, int], dtype: DTypeLike) -> Workload:
    count = shape[0] * shape[1]
    out = Output([count], dtype)
    peer = partial(torch.arange, 0, count, 1, out=peer_output(out))
    return Workload(acl.aclnnArange, [0, count, 1, out], {"PyTorch": peer})


def fill(shape: tuple[int, int], dtype: DTypeLike, strided: bool = False) -> Workload:
    x = normal(shape, dtype, strided)
    peer = partial(torch.from_numpy(x).fill_, 3)
    return Workload(acl.aclnnInplaceFillScalar, [x, 3], {"PyTorch": peer, "NumPy": partial(x.fill, 3)})


def draw(name: str, shape: tuple[int, int], dtype: DTypeLike, strided: bool = False) -> Workload:
    x, generator = normal(shape, dtype, strided), np.random.default_rng(0)
    kinds: dict[str, tuple[Callable[..., Any], tuple[float, ...], Callable[..., Any] | None]] = {
        "uniform": (acl.aclnnInplaceUniform, (0, 1), generator.random),
        "normal": (acl.aclnnInplaceNormal, (0, 1), generator.standard_normal),
        "random": (acl.aclnnInplaceRandom, (0, 1000), None),
        "bernoulli": (acl.aclnnInplaceBernoulli, (0.3,), None),
    }
    operator, arguments, numpy_method = kinds[name]
    peers = {"PyTorch": partial(getattr(torch.from_numpy(x), f"{name}_"), *arguments)}
    if numpy_method and x.dtype == np.float32:
        peers["NumPy"] = partial(numpy_method, dtype=np.float32, out=x)
    return Workload(operator, [x, *arguments, *STREAM], peers)


def multinomial(shape: tuple[int, int], samples: int, replacement: bool) -> Workload:
    weights, out = np.exp(normal(shape)), np.zeros((shape[0], samples), np.int64)
    peer = partial(torch.multinomial, torch.from_numpy(weights), samples, replacement, out=torch.from_numpy(out))
    return Workload(acl.aclnnMultinomial, [weights, samples, replacement, *STREAM, out], {"PyTorch": peer})


def randperm(n: int) -> Workload:
    out = np.zeros(n, np.int64)
    peer = partial(torch.randperm, n, out=torch.from_numpy(out))
    shuffle = partial(np.random.default_rng(0).shuffle, np.arange(n))
    return Workload(acl.aclnnRandperm, [n, *STREAM, out], {"PyTorch": peer, "NumPy": shuffle})


def cases() -> Iterator[Case]:
    for shape in (LARGE, SMALL):
        yield Case(f"arange {name_of(shape, 'float32')}", partial(arange, shape, "float32"))
        yield Case(f"fill {name_of(shape, 'float32')}", partial(fill, shape, "float32"))
    yield Case(f"fill {name_of(LARGE, 'float16', True)}", partial(fill, LARGE, "float16", True))
    for name, shape, dtype, strided in (
        ("uniform", LARGE, "float32", False),
        ("uniform", LARGE, "float32", True),
        ("normal", SMALL, "float32", False),
        ("normal", LARGE, "float16", False),
        ("random", SMALL, "int32", False),
        ("bernoulli", LARGE, "float32", False),
    ):
        yield Case(f"draw {name} {name_of(shape, dtype, strided)}", partial(draw, name, shape, dtype, strided))
    yield Case("draw 1000 classes of 32x32000 with replacement", partial(multinomial, (32, 32000), 1000, True))
    yield Case("draw 50 classes of 32x32000 without replacement", partial(multinomial, (32, 32000), 50, False))
    yield Case("draw a permutation of 4194304", partial(randperm, 1 << 22))
