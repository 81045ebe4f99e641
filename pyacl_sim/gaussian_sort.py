"""The schedule that `aclnnGaussianSort` needs, which its caller builds on the host."""

import heapq
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = ["Schedule", "build_schedule"]

# The fewest vector cores that a chip of the family has, so that the default suits them all.
_DEFAULT_CORES = 40


class Schedule(NamedTuple):
    """The arguments of `aclnnGaussianSort` that follow from the tiles' counts."""

    lbSched: NDArray[np.int64]
    """`[B, C, bins + 2T]`: the end of each bin, the tile ids bin by bin, and the running total of the counts."""
    sortedOffset: NDArray[np.int64]
    """`[B * C]`: the running total of Gaussians over the views."""
    maxTileGauss: int
    """The largest count, but at least 1."""
    total: int
    """How many elements `sortedGsIds` needs."""


def build_schedule(gaussianCnt: ArrayLike, bins: int | None = None) -> Schedule:
    """Shares the tiles of each view among `bins` blocks, the longest tile first and to the least loaded block.

    `gaussianCnt` holds the number of Gaussians in each tile, as `[B, C, T]` or `[B, C, T, 1]`; a plain `[T]` is one
    view. `bins` must not exceed the chip's vector cores, and is `min(T, 40)` by default.
    """
    counts = _as_views(gaussianCnt)
    batches, cameras, tiles = counts.shape
    if bins is None:
        bins = min(tiles, _DEFAULT_CORES)
    if bins < 1:
        raise ValueError(f"bins is {bins}, but must be at least 1")

    views = counts.reshape(-1, tiles)
    rows = np.array([_schedule_view(view, bins) for view in views], np.int64)
    offsets = np.cumsum(views.sum(axis=1))
    return Schedule(rows.reshape(batches, cameras, -1), offsets, max(int(counts.max()), 1), int(offsets[-1]))


def _as_views(gaussianCnt: ArrayLike) -> NDArray[np.int64]:
    counts = np.asarray(gaussianCnt)
    if counts.size == 0 or not (counts.ndim in (1, 3) or (counts.ndim == 4 and counts.shape[3] == 1)):
        raise ValueError(
            f"gaussianCnt has shape {list(counts.shape)}, but must be [T], [B, C, T] or [B, C, T, 1], and not empty"
        )
    if counts.dtype.kind not in "iu":
        raise TypeError(f"gaussianCnt holds {counts.dtype}, but counts are integers")
    if counts.min() < 0:
        raise ValueError(f"gaussianCnt holds {counts.min()}, but a count cannot be negative")
    return counts.astype(np.int64).reshape((1, 1, -1) if counts.ndim == 1 else counts.shape[:3])


def _schedule_view(counts: NDArray[np.int64], bins: int) -> NDArray[np.int64]:
    members: list[list[int]] = [[] for _ in range(bins)]
    loads = [(0, index) for index in range(bins)]
    longest_first = np.argsort(counts, kind="stable")[::-1]
    for tile, count in zip(longest_first.tolist(), counts[longest_first].tolist(), strict=True):
        load, index = loads[0]
        members[index].append(tile)
        heapq.heapreplace(loads, (load + count, index))
    ends = np.cumsum([len(tiles) for tiles in members])
    return np.concatenate([ends, [tile for tiles in members for tile in tiles], np.cumsum(counts)])
