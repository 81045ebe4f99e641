"""The oracles compute in double, so that the tolerance is spent on our rounding alone."""

import math

import numpy as np
import torch
from table import Out, Row, kind


def wide(tensor):
    return tensor.to(torch.complex128 if tensor.is_complex() else torch.float64)


def in_dtype(function):
    """For an oracle whose first argument is self and whose last is the dtype."""

    def oracle(self, *arguments):
        *others, dtype = arguments
        self = self.to(dtype)
        return function(wide(self) if self.is_floating_point() or self.is_complex() else self, *others).to(dtype)

    return oracle


def values(draw, min_length=0):
    """Integers take their whole range, so that sums wrap and signs matter."""
    shape = draw.shape(max_rank=5, min_length=max(min_length, int(kind(draw.dtype) == "c")))
    if kind(draw.dtype) == "i" and not draw.ties:
        limits = np.iinfo(draw.dtype)
        return np.asarray(draw.random.integers(limits.min, limits.max, shape, draw.dtype, endpoint=True))
    return draw.tensor(shape)


def small_values(draw):
    return draw.tensor(draw.shape(max_rank=5, min_length=int(kind(draw.dtype) == "c")))


def candidates(draw):
    return values(draw, min_length=1)


def factors(draw):
    """Near 1 in magnitude, so that no order of multiplying overflows. Odd integers never wrap to 0."""
    self = small_values(draw)
    if kind(draw.dtype) in "bi":
        return np.asarray(self | (not draw.ties))
    if draw.large:
        return draw.random.choice([1, -1, 2, 0.5], self.shape, p=[0.5, 0.499, 0.0005, 0.0005]).astype(draw.dtype)
    wider = self.astype(complex if kind(draw.dtype) == "c" else float)
    ordinary = np.sign(wider + 0.01) * (1 + wider / 64)
    return np.where(np.isfinite(wider) & (wider != 0), ordinary, wider).astype(draw.dtype)


def mostly(truth):
    def tensor(draw):
        self = small_values(draw)
        rare = draw.random.random(self.shape) < (1e-3 if draw.large else 0.1)
        return np.where(rare == truth, np.zeros_like(self), np.where(self == 0, np.ones_like(self), self))

    return tensor


def whole(tensor):
    return lambda draw: {"self": tensor(draw)}


def over_axes(tensor, name="dim"):
    def arguments(draw):
        self = tensor(draw)
        return {"self": self, name: draw.axes(self.ndim)}

    return arguments


def along_an_axis(tensor, indices=None):
    def arguments(draw):
        self = tensor(draw)
        outputs = {indices: Out(dtype=draw.choice(np.int32, np.int64))} if indices else {}
        return {"self": self, "dim": draw.axis(self.ndim), **outputs}

    return arguments


def mean(self, dim, keepdim):
    if self.is_floating_point() or self.is_complex():
        return self.mean(dim, keepdim)
    return self.double().mean(dim, keepdim).nan_to_num().trunc()


def logsumexp(self, dim, keepdim):
    return wide(self).logsumexp(dim or tuple(range(max(self.ndim, 1))), keepdim).float()


def trace(self):
    return self.diagonal().sum()


def norm(self, order, dim, keepdim, dtype=None):
    return torch.linalg.vector_norm(wide(self), order, dim or None, keepdim).float()


def norm_arguments(order_name, dim_name):
    def arguments(draw):
        order = draw.choice(0, 1, 2, 2.0, 3, 1.5, -1, -2.5, math.inf, -math.inf)
        self = values(draw, min_length=int(order < 0 or order == math.inf))
        return {"self": self, order_name: order, dim_name: draw.axes(self.ndim)}

    return arguments


def spread(function, with_mean=False):
    def oracle(self, dim, correction, keepdim):
        result = function(wide(self), dim or None, correction=int(correction), keepdim=keepdim).float()
        return (result, wide(self).mean(dim or None, keepdim).float()) if with_mean else result

    return oracle


def spread_arguments(draw):
    self = values(draw)
    return {"self": self, "dim": draw.axes(self.ndim) or draw.choice(None, []), "correction": draw.integer(-1, 3)}


def bincount_arguments(draw):
    self = draw.tensor(draw.shape(1, 1), low=0, high=draw.choice(3, 100))
    weights = draw.choice(None, np.float32, np.float16, np.float64, np.int8, np.int64, np.bool_)
    outs = [np.float32, np.float64] + [np.int32, np.int64] * (weights is None or kind(weights) != "f")
    return {
        "self": self,
        "weights": weights and draw.tensor(self.shape, weights),
        "minlength": draw.choice(0, 2, 150),
        "out": Out(dtype=draw.choice(*outs)),
    }


def bincount(self, weights, minlength):
    return torch.bincount(self, None if weights is None else wide(weights), minlength)


def histc_arguments(draw):
    low, high = draw.choice((0, 0), (2.5, 2.5), (-3, 3), (-1.25, 2), (0, 100))
    self = draw.tensor(low=0) if low == high else draw.tensor()
    return {"self": self, "bins": draw.choice(1, 3, 16, 100), "min": low, "max": high}


def histc(self, bins, low, high):
    counts = torch.histc(self if self.is_floating_point() else wide(self), bins, low, high)
    return counts if self.is_floating_point() else counts.long().to(self.dtype)


ROWS = [
    Row("aclnnReduceSum", in_dtype(torch.sum), over_axes(values, "dims"), sums=True),
    Row("aclnnReduceNansum", in_dtype(torch.nansum), over_axes(values), sums=True),
    Row("aclnnMean", in_dtype(mean), over_axes(small_values), sums=True),
    Row("aclnnProd", in_dtype(torch.prod), whole(factors)),
    Row("aclnnProdDim", in_dtype(torch.prod), along_an_axis(factors)),
    Row("aclnnAll", lambda self, dim, keepdim: torch.all(self, dim or None, keepdim), over_axes(mostly(True))),
    Row("aclnnAny", lambda self, dim, keepdim: torch.any(self, dim or None, keepdim), over_axes(mostly(False))),
    Row("aclnnLogSumExp", logsumexp, over_axes(small_values)),
    Row("aclnnTrace", trace, lambda draw: {"self": draw.tensor(draw.shape(2, 2))}, sums=True),
    Row("aclnnMax", torch.max, whole(candidates), exact=True),
    Row("aclnnMin", torch.min, whole(candidates), exact=True),
    Row("aclnnAmax", torch.amax, over_axes(candidates), exact=True),
    Row("aclnnAmin", torch.amin, over_axes(candidates), exact=True),
    Row("aclnnAminmax", lambda *each: (torch.amin(*each), torch.amax(*each)), over_axes(candidates), exact=True),
    Row("aclnnAminmaxAll", torch.aminmax, whole(candidates), exact=True),
    Row(
        "aclnnAminmaxDim",
        lambda self, dim, keepdim: torch.aminmax(self, dim=dim, keepdim=keepdim),
        along_an_axis(candidates),
        exact=True,
    ),
    Row("aclnnArgMax", torch.argmax, along_an_axis(candidates, "out")),
    Row("aclnnArgMin", torch.argmin, along_an_axis(candidates, "out")),
    Row("aclnnMaxDim", torch.max, along_an_axis(candidates, "indices"), exact=True),
    Row("aclnnMinDim", torch.min, along_an_axis(candidates, "indices"), exact=True),
    Row("aclnnNorm", norm, norm_arguments("pScalar", "dim")),
    Row("aclnnLinalgVectorNorm", norm, norm_arguments("ord", "dims")),
    Row("aclnnStd", spread(torch.std), spread_arguments),
    Row("aclnnStdMeanCorrection", spread(torch.std, with_mean=True), spread_arguments, sums=True),
    Row("aclnnVar", spread(torch.var), over_axes(values)),
    Row("aclnnVarCorrection", spread(torch.var), spread_arguments),
    Row("aclnnVarMean", spread(torch.var, with_mean=True), spread_arguments, sums=True),
    Row("aclnnBincount", bincount, bincount_arguments, sums=True),
    Row("aclnnHistc", histc, histc_arguments, exact=True),
]
