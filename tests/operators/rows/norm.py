import math

import numpy as np
import torch
from table import Out, Row


def along_an_axis(draw):
    self = draw.tensor()
    return {"self": self, "dim": draw.axis(self.ndim)}


def maybe(draw, value):
    return draw.choice(value, value, None)


def moments(x, axes):
    """In double. Over nothing the mean is 0 and the variance NaN, as in PyTorch's normalisations."""
    x = x.double()
    mean = x.sum(axes, keepdim=True) / max(math.prod(x.shape[axis] for axis in axes), 1)
    return mean, (x - mean).square().mean(axes, keepdim=True)


def last_axes(draw):
    x = draw.tensor(draw.shape(min_rank=1))
    return x, x.shape[-draw.integer(1, x.ndim) :]


def layer_norm_arguments(draw):
    x, last = last_axes(draw)
    dtype = draw.choice(x.dtype, np.float32)
    return {
        "input": x,
        "normalizedShape": list(last),
        "weightOptional": maybe(draw, draw.tensor(last, dtype, low=-2)),
        "biasOptional": maybe(draw, draw.tensor(last, dtype, low=-2)),
        "eps": draw.choice(1e-5, 0.5),
        "meanOutOptional": maybe(draw, Out(dtype=dtype)),
        "rstdOutOptional": maybe(draw, Out(dtype=dtype)),
    }


def doubles(*tensors):
    return [None if tensor is None else tensor.double() for tensor in tensors]


def layer_norm(x, last, weight, bias, eps):
    mean, variance = moments(x, tuple(range(-len(last), 0)))
    return torch.layer_norm(x.double(), last, *doubles(weight, bias), eps), mean, (variance + eps).rsqrt()


def group_norm_arguments(draw):
    self = draw.tensor(draw.shape(min_rank=2))
    batches, channels = self.shape[:2]
    return {
        "self": self,
        "gamma": maybe(draw, draw.tensor([channels], low=-2)),
        "beta": maybe(draw, draw.tensor([channels], low=-2)),
        "N": batches,
        "C": channels,
        "HxW": math.prod(self.shape[2:]),
        "group": draw.choice(*(group for group in range(1, max(channels, 2) + 1) if channels % group == 0)),
        "eps": draw.choice(1e-5, 0.5),
    }


def group_norm(self, gamma, beta, batches, channels, area, group, eps):
    mean, variance = moments(self.reshape(batches, group, channels // group * area), (2,))
    out = (
        torch.native_group_norm(*doubles(self, gamma, beta), batches, channels, area, group, eps)[0]
        if self.numel()
        else self
    )
    return out, mean[..., 0], (variance[..., 0] + eps).rsqrt()


def batch_norm_arguments(draw):
    x = draw.tensor(draw.shape(min_rank=2, min_length=2))
    training = draw.flag()
    channels, dtype = [x.shape[1]], draw.choice(x.dtype, np.float32)
    saved = Out(channels, dtype)
    return {
        "input": x,
        "weight": maybe(draw, draw.tensor(channels, dtype, low=-2)),
        "bias": maybe(draw, draw.tensor(channels, dtype, low=-2)),
        "runningMean": maybe(draw, draw.tensor(channels, dtype, low=-2)),
        "runningVar": maybe(draw, draw.tensor(channels, dtype, low=0.5)),
        "training": training,
        "momentum": draw.choice(0.1, 0.75),
        "eps": draw.choice(1e-5, 0.5),
        "saveMean": saved if training else None,
        "saveInvstd": saved if training else None,
    }


def batch_norm(x, weight, bias, mean, variance, training, momentum, eps):
    mean = torch.zeros(x.shape[1]) if mean is None else mean
    variance = torch.ones(x.shape[1]) if variance is None else variance
    x, weight, bias, mean, variance = doubles(x, weight, bias, mean, variance)
    out = torch.nn.functional.batch_norm(x, mean, variance, weight, bias, training, momentum, eps)
    batch_mean, batch_variance = moments(x, (0, *range(2, x.ndim)))
    return mean, variance, out, batch_mean.flatten(), batch_variance.flatten()


def rms_norm_arguments(draw):
    x, last = last_axes(draw)
    gamma = draw.tensor(last, draw.choice(x.dtype, np.float32))
    return {"x": x, "gamma": gamma, "epsilon": draw.choice(1e-6, 0.5), "rstdOut": Out(dtype=np.float32)}


def rms_norm(x, gamma, epsilon):
    rstd = (x.double().square().mean(tuple(range(-gamma.dim(), 0)), True) + epsilon).rsqrt()
    return x * rstd * gamma, rstd


def add_rms_norm_arguments(*names):
    def arguments(draw):
        x, last = last_axes(draw)
        # Every dtype holds sums of these, so that the oracle's need no rounding.
        terms = [(term * 8).round().astype(x.dtype) for term in (x, draw.tensor(x.shape))]
        given = dict(zip(names, terms, strict=True))
        return given | {"gamma": draw.tensor(last), "epsilon": draw.choice(1e-6, 0.5)}

    return arguments


def add_rms_norm(x1, x2, gamma, epsilon):
    return *rms_norm(x1 + x2, gamma, epsilon), x1 + x2


def inplace_add_rms_norm(*arguments):
    y, rstd, x = add_rms_norm(*arguments)
    return y, x, rstd


ROWS = [
    Row("aclnnSoftmax", torch.softmax, along_an_axis),
    Row("aclnnLogSoftmax", torch.log_softmax, along_an_axis),
    Row("aclnnLayerNorm", layer_norm, layer_norm_arguments, sums=True),
    Row("aclnnGroupNorm", group_norm, group_norm_arguments, sums=True),
    Row("aclnnBatchNorm", batch_norm, batch_norm_arguments, sums=True, specials=False),
    Row("aclnnRmsNorm", rms_norm, rms_norm_arguments),
    Row("aclnnAddRmsNorm", add_rms_norm, add_rms_norm_arguments("x1", "x2")),
    Row("aclnnInplaceAddRmsNorm", inplace_add_rms_norm, add_rms_norm_arguments("x1Ref", "x2Ref")),
]
