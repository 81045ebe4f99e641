from collections.abc import Iterator
from functools import partial

import numpy as np
import torch

from benchmarks.case import Case, Output, Workload, name_of, peer_output
from pyacl_sim import aclnnGaussianSort
from pyacl_sim.gaussian_sort import build_schedule


def tile_sort(tiles: int, slots: int) -> Workload:
    random = np.random.default_rng(0)
    shape = (1, 1, tiles, slots)
    depths = random.uniform(0.1, 100, shape).astype(np.float32)
    ids = random.integers(0, 1 << 24, shape, np.int32)
    counts = np.full(shape[:3], slots, np.int32)
    schedule = build_schedule(counts)
    arguments = [schedule.lbSched, counts, depths, ids.astype(np.float32), schedule.sortedOffset, schedule.maxTileGauss]

    # The peers sort stably too, and are spared the conversion of the ids.
    keys, order, out = (peer_output(Output(shape, dtype)) for dtype in (np.float32, np.int64, np.int32))

    def with_torch() -> torch.Tensor:
        torch.sort(torch.from_numpy(depths), stable=True, out=(keys, order))
        return torch.gather(torch.from_numpy(ids), -1, order, out=out)

    peers = {"PyTorch": with_torch, "NumPy": lambda: np.take_along_axis(ids, np.argsort(depths, kind="stable"), -1)}
    return Workload(aclnnGaussianSort, [*arguments, Output((schedule.total,), np.int32)], peers)


def cases() -> Iterator[Case]:
    for shape, goal in (((4096, 1024), 5), ((64, 65536), 5), ((256, 128), 1)):
        yield Case(f"tile sort {name_of(shape, np.float32)}", partial(tile_sort, *shape), goal)
