from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import torch
from numpy.typing import DTypeLike

from benchmarks.case import Case, Output, Workload, name_of, normal, peer_output
from pyacl_sim import aclnnMatmul

KEEP_DTYPE = 0
GOAL = 0.8


def matmul(left: tuple[int, ...], right: tuple[int, ...], dtype: DTypeLike, strided: bool = False) -> Workload:
    """The larger factor is the strided one."""
    a, b = normal(left, dtype, strided and len(right) == 1), normal(right, dtype, strided and len(right) > 1, seed=1)
    out = Output(left[:-1] + right[-1:] * (len(right) > 1), dtype)
    first, second, peer_out = torch.from_numpy(a), torch.from_numpy(b), peer_output(out)
    peers: dict[str, Callable[[], object]] = {"PyTorch": partial(torch.matmul, first, second, out=peer_out)}
    if a.dtype == np.float32:
        peers["NumPy"] = partial(np.matmul, a, b, out=np.zeros(out.shape, dtype))
    elif len(right) > 1:  # Its own float16 product is far slower than converting.
        peers["PyTorch"] = lambda: peer_out.copy_(first.float() @ second.float())
    multiply_adds = a.size * right[-1] if len(right) > 1 else 0
    tolerance = max(4 * float(np.finfo(a.dtype).eps), 2e-5)
    return Workload(aclnnMatmul, [a, b, out, KEEP_DTYPE], peers, multiply_adds, tolerance)


def cases() -> Iterator[Case]:
    for name, large, small in (("matmul", 1024, 128), ("matvec", 4096, 512)):
        for side, dtype, strided in (
            (large, "float32", False),
            (large, "float16", False),
            (large, "float32", True),
            (small, "float32", False),
        ):
            square = (side, side)
            right = square if name == "matmul" else (side,)
            yield Case(
                f"{name} {name_of(square, dtype, strided)}", partial(matmul, square, right, dtype, strided), GOAL
            )
    batch = (256, 64, 64)
    yield Case(f"matmul {name_of(batch, np.float32)}", partial(matmul, batch, batch, np.float32), GOAL)
