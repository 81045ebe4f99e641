import numpy as np
import torch
from table import Row

from pyacl_sim.gaussian_sort import build_schedule


def gaussians(draw):
    shape = (1, 2, 5, 14_000) if draw.large else (draw.integer(1, 2), draw.integer(1, 3), draw.integer(1, 50), 70)
    counts = draw.tensor(shape[:3], np.int32, 1 if draw.large else 0, shape[3])
    schedule = build_schedule(counts)
    return {
        "lbSched": schedule.lbSched,
        "gaussianCnt": counts,
        "gsIds": draw.tensor(shape, np.float32, -4, 4),
        "depths": draw.tensor(shape, np.int32, 0, 1 << 24).astype(np.float32),
        "sortedOffset": schedule.sortedOffset,
        "maxTileGauss": schedule.maxTileGauss,
    }


def sort_tiles(schedule, counts, keys, ids, offsets, largest):
    tiles = zip(counts.flatten().tolist(), keys.flatten(0, 2), ids.flatten(0, 2), strict=True)
    return torch.cat([tile[key[:count].argsort(stable=True)] for count, key, tile in tiles]).int()


ROWS = [
    Row(
        "aclnnGaussianSort",
        sort_tiles,
        gaussians,
        dense=["lbSched", "gaussianCnt", "gsIds", "depths", "sortedOffset", "sortedGsIds"],
    ),
]
