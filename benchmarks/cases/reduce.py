from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import DTypeLike

import pyacl_sim as acl
from benchmarks.case import Case, Output, Workload, name_of, normal, peer_output

Shape = tuple[int, ...]


def reduction(name: str, shape: Shape, dims: Shape, dtype: DTypeLike, strided: bool) -> Workload:
    x = normal(shape, dtype, strided)
    kept = [length for axis, length in enumerate(shape) if axis not in dims]
    out = Output(kept, np.int64 if name == "argmax" else dtype)
    acl_dtype = acl.ACL_FLOAT16 if x.dtype == np.float16 else acl.ACL_FLOAT
    kinds: dict[str, tuple[Callable[..., Any], list[Any], Callable[..., Any]]] = {
        "sum": (acl.aclnnReduceSum, [list(dims), False, acl_dtype], torch.sum),
        "mean": (acl.aclnnMean, [list(dims), False, acl_dtype], torch.mean),
        "amax": (acl.aclnnAmax, [list(dims), False], torch.amax),
        "argmax": (acl.aclnnArgMax, [dims[0], False], torch.argmax),
        "var": (acl.aclnnVar, [list(dims), True, False], torch.var),
        "logsumexp": (acl.aclnnLogSumExp, [list(dims), False], torch.logsumexp),
        "norm": (acl.aclnnNorm, [2.0, list(dims), False], torch.linalg.vector_norm),
    }
    operator, arguments, function = kinds[name]
    dim = dims[0] if len(dims) == 1 else dims
    peers = {"PyTorch": partial(function, torch.from_numpy(x), dim=dim, out=peer_output(out))}
    # NumPy's float16 loops are scalar, and it has no fused norm or logsumexp.
    if x.dtype == np.float32 and hasattr(np, name):
        peers["NumPy"] = partial(getattr(np, name), x, axis=dim, out=peer_output(out).numpy())
    return Workload(operator, [x, *arguments, out], peers, tolerance=1e-4 if x.dtype == np.float32 else 4e-3)


def case(name: str, shape: Shape, dims: Shape, dtype: DTypeLike = np.float32, strided: bool = False) -> Case:
    label = f"{name} {name_of(shape, dtype, strided)} dim {','.join(map(str, dims))}"
    return Case(label, partial(reduction, name, shape, dims, dtype, strided))


def cases() -> Iterator[Case]:
    large, small = (4096, 4096), (512, 512)
    for dims in ((0,), (1,)):
        yield case("sum", large, dims)
        yield case("sum", large, dims, np.float16)
        yield case("sum", small, dims)
        yield case("argmax", large, dims)
    yield case("sum", large, (0, 1))
    yield case("sum", large, (1,), strided=True)
    yield case("sum", (1 << 20, 3), (0,))
    yield case("sum", (1 << 20, 3), (1,))
    yield case("mean", (32, 64, 56, 56), (0, 2, 3))
    yield case("amax", small, (1,))
    yield case("amax", large, (0,), np.float16)
    for name in ("var", "norm", "logsumexp"):
        yield case(name, large, (1,))
