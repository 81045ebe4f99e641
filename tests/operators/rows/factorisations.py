import numpy as np
import torch
from table import Out, Row, kind


def batch_and_order(draw):
    if draw.large:
        return draw.choice(((2,), 270), ((300,), 9))
    batch = tuple(draw.integer(1, 3) for _ in range(draw.integer(0, 2)))
    return draw.choice(((0, *batch), 3), (batch, 0)) if draw.empty else (batch, draw.choice(1, 2, 5, 33, 70))


def dominant(draw, batch, order):
    """Well conditioned, and so is either triangle."""
    noise = draw.tensor((*batch, order, order), low=-1, high=1) / max(order, 1)
    return (noise + 3 * np.eye(order)).astype(draw.dtype)


def needing_pivots(draw):
    batch, order = batch_and_order(draw)
    return {"self": dominant(draw, batch, order)[..., draw.random.permutation(order), :]}


def precisely(function):
    """In double precision, and back."""

    def oracle(self, *rest):
        results = function(self.to(torch.complex128 if self.is_complex() else torch.float64), *rest)
        return results.to(self.dtype) if torch.is_tensor(results) else [each.to(self.dtype) for each in results]

    return oracle


def rectangles(draw):
    batch, order = batch_and_order(draw)
    extra = draw.choice(0, 1, 40)
    corner = draw.choice(np.s_[..., :order, :], np.s_[..., :order])
    arguments = {"self": dominant(draw, batch, order + extra)[corner], "mode": draw.integer(0, 2)}
    return arguments | ({"Q": Out((0,))} if arguments["mode"] == 2 else {})


def triangular_system(draw):
    batch, order = batch_and_order(draw)
    return {
        "self": draw.tensor((*draw.broadcastable(batch), order, 200 if draw.large else draw.choice(1, 4, 70)), low=-4),
        "A": dominant(draw, draw.broadcastable(batch), order),
        "unitriangular": draw.dtype == np.float32 and draw.flag(),
        "mOut": draw.choice(None, Out()),
    }


def solve(self, a, upper, transpose, unitriangular):
    system = a.mT if transpose else a
    x = torch.linalg.solve_triangular(system, self, upper=upper != transpose, unitriangular=unitriangular)
    return x, a.expand(*x.shape[:-2], -1, -1)


def triples(draw):
    shape = draw.shape(max_rank=3)
    dim = draw.integer(0, len(shape))
    shape = (*shape[:dim], 3, *shape[dim:])
    return {
        "self": draw.tensor(shape, low=0 if kind(draw.dtype) == "i" else None),
        "other": draw.tensor(draw.broadcastable(shape)),
        "dim": dim - draw.choice(0, len(shape)),
    }


def cross(self, other, dim):
    return torch.linalg.cross(*torch.broadcast_tensors(self, other), dim=dim)


ROWS = [
    Row("aclnnInverse", precisely(torch.linalg.inv), needing_pivots, sums=True),
    Row("aclnnSlogdet", precisely(torch.linalg.slogdet), needing_pivots),
    Row(
        "aclnnLinalgQr",
        precisely(lambda self, mode: torch.linalg.qr(self, ["reduced", "complete", "r"][mode])),
        rectangles,
        sums=True,
    ),
    Row("aclnnTriangularSolve", solve, triangular_system, sums=True),
    Row("aclnnLinalgCross", cross, triples, sums=True),
]
