import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import torch
from numpy.typing import DTypeLike
from scipy.spatial import distance  # type: ignore[import-untyped]

from benchmarks.case import Case, Output, Workload, name_of, normal
from pyacl_sim import aclnnCdist

WITHOUT_MATRIX_PRODUCT = 2


def cdist(shape: tuple[int, int], dtype: DTypeLike, p: float, strided: bool = False) -> Workload:
    points, features = shape
    x1, x2 = normal(shape, dtype, strided), normal(shape, dtype, strided, seed=1)
    first, second = torch.from_numpy(x1), torch.from_numpy(x2)
    peers: dict[str, Callable[[], object]] = {
        # It may take its matrix product for p = 2. It has no float16 on a CPU, and no `out`.
        "PyTorch": lambda: torch.cdist(first.float(), second.float(), p).to(first.dtype),
        "SciPy": partial(distance.cdist, x1, x2, "minkowski", p=p, out=np.zeros((points, points))),
    }
    arguments = [x1, x2, p, WITHOUT_MATRIX_PRODUCT, Output((points, points), dtype)]
    return Workload(aclnnCdist, arguments, peers, points * points * features, tolerance=16 * np.finfo(x1.dtype).eps)


def cases() -> Iterator[Case]:
    large, small = (2048, 64), (128, 64)
    for p, goal in ((1, 15), (math.inf, 15), (2, 2.5), (3, 5), (1.5, 1)):
        yield Case(f"cdist {name_of(large, np.float32)} p {p}", partial(cdist, large, np.float32, p), goal)
    for shape, dtype, strided in ((large, "float16", False), (large, "float32", True), (small, "float32", False)):
        yield Case(f"cdist {name_of(shape, dtype, strided)} p 2", partial(cdist, shape, dtype, 2, strided))
