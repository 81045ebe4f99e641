import math

import numpy as np
import torch
import torch.nn.functional as F
from table import Out, Row

import pyacl_sim as acl

FORMATS = {1: acl.ACL_FORMAT_NCL, 2: acl.ACL_FORMAT_NCHW, 3: acl.ACL_FORMAT_NCDHW}


def each_axis(draw, low, high, axes=2):
    return [draw.integer(low, high) for _ in range(axes)]


def image(draw, unbatched=True):
    if draw.large:
        return draw.tensor((2, 5, 61, 290))
    leading = (0, 2) if draw.empty else draw.choice((2, 3), (1, 1), (2,) if unbatched else (3, 1))
    return draw.tensor((*leading, draw.choice(7, 8, 20), draw.choice(7, 9, 41)))


def convolution(axes, transposed):
    def arguments(draw):
        groups = draw.choice(1, 1, 2, 3)
        inputs, outputs = (6, 9) if draw.large else (draw.choice(1, 2, 7), draw.choice(1, 3, 8))
        longest = {1: 3000, 2: 50, 3: 14}[axes] if draw.large else {1: 90, 2: 20, 3: 9}[axes]
        taps, stride, dilation = each_axis(draw, 1, 3, axes), each_axis(draw, 1, 3, axes), each_axis(draw, 1, 2, axes)
        sides = draw.choice(1, 2) if axes == 2 or (axes == 1 and not transposed) else 1
        channels = (groups * inputs, outputs) if transposed else (groups * outputs, inputs)
        return {
            "input": draw.tensor(
                (0 if draw.empty else 2, groups * inputs, *each_axis(draw, longest - 3, longest, axes))
            ),
            "weight": draw.tensor((*channels, *taps), low=-1, high=1),
            "bias": draw.choice(None, draw.tensor((groups * outputs,))),
            "stride": stride,
            "padding": each_axis(draw, 0, 2, sides * axes),
            "dilation": dilation,
            "transposed": transposed,
            "outputPadding": [draw.integer(0, max(pair) - 1) for pair in zip(stride, dilation, strict=True)],
            "groups": groups,
            "cubeMathType": draw.integer(0, 3),
        }

    formats = dict.fromkeys(("input", "weight", "output"), FORMATS[axes])
    return Row("aclnnConvolution", convolve, arguments, sums=True, formats=formats)


def convolve(input, weight, bias, stride, padding, dilation, transposed, extra, groups, _):
    axes = len(stride)
    pairs = np.broadcast_to(np.reshape(padding, (axes, -1)), (axes, 2))[::-1].flatten().tolist()
    input = input if transposed else F.pad(input, pairs)
    extra = extra if transposed else [0] * axes
    bias = None if bias is None else bias.double()
    output = torch.convolution(
        input.double(), weight.double(), bias, stride, [0] * axes, dilation, transposed, extra, groups
    )
    return (F.pad(output, [-each for each in pairs]) if transposed else output).float()


def patches(draw):
    ranges = {"kernelSize": (1, 3), "dilation": (1, 3), "padding": (0, 4), "stride": (1, 3)}
    return {"self": image(draw)} | {name: each_axis(draw, *bounds) for name, bounds in ranges.items()}


def sliding(draw, kernel, stride, padding):
    taps = draw.choice([draw.integer(1, 4)], each_axis(draw, 1, 7), [2, 18])
    return {
        "self": image(draw),
        kernel: taps,
        stride: draw.choice([], [1], [2], each_axis(draw, 1, 4)),
        padding: [each // 2 if each > 7 else draw.integer(0, each // 2) for each in taps],
    }


def averages(draw):
    return sliding(draw, "kernelSize", "strides", "paddings") | {
        "divisorOverride": draw.choice(0, 0, 3, -2),
        "cubeMathType": 0,
    }


def average(self, kernel, strides, paddings, ceil_mode, count_pad, divisor, _):
    return F.avg_pool2d(self, kernel, strides or kernel, paddings, ceil_mode, count_pad, divisor or None)


def maxima(draw):
    indices = Out(dtype=draw.choice(np.int32, np.int64))
    return sliding(draw, "kernelSize", "stride", "padding") | {"dilation": [1], "indices": indices}


def onnx_maxima(draw):
    return {
        "self": image(draw),
        "kernelShape": each_axis(draw, 1, 5, draw.integer(1, 2)),
        "strides": each_axis(draw, 1, 3, draw.integer(0, 2)),
        "autoPad": 0,
        "pads": each_axis(draw, 0, 3, draw.choice(0, 1, 2, 4)),
        "dilations": [1, 1],
        "ceilMode": draw.choice(0, 1, 5),
    }


def onnx_maximum(self, kernel, strides, _auto_pad, pads, _dilations, ceil_mode):
    padded = F.pad(self, [((pads or [0]) * 4)[side] for side in (1, 3, 0, 2)], value=-math.inf)
    return F.max_pool2d(padded, kernel, strides or 1, ceil_mode=bool(ceil_mode))


def resized(unbatched):
    def arguments(draw):
        size = [50, 300] if draw.large else [draw.choice(1, 3, 7, 14, 22), draw.choice(1, 4, 18, 50)]
        return {"self": image(draw, unbatched), "outputSize": size}

    return arguments


def channels_last(row, *outputs):
    """The same in ACL_FORMAT_NHWC."""

    def arguments(draw):
        drawn = row.arguments(draw)
        self = drawn["self"] if drawn["self"].ndim == 4 else drawn["self"][None]
        return drawn | {"self": self.transpose(0, 2, 3, 1)}

    def oracle(self, *rest):
        results = row.oracle(self.permute(0, 3, 1, 2).contiguous(), *rest)
        return results.permute(0, 2, 3, 1) if len(outputs) == 1 else [each.permute(0, 2, 3, 1) for each in results]

    formats = dict.fromkeys(("self", *outputs), acl.ACL_FORMAT_NHWC)
    return Row(row.name, oracle, arguments, exact=row.exact, sums=row.sums, formats=formats)


AVERAGE = Row("aclnnAvgPool2d", average, averages, sums=True)
ADAPTIVE_MAXIMUM = Row(
    "aclnnAdaptiveMaxPool2d", lambda self, size: F.adaptive_max_pool2d(self, size, True), resized(True), exact=True
)
UPSAMPLE = Row(
    "aclnnUpsampleNearest2d",
    lambda self, size: F.interpolate(self.float() if self.dtype == torch.uint8 else self, size).to(self.dtype),
    resized(False),
    exact=True,
    formats=dict.fromkeys(("self", "out"), acl.ACL_FORMAT_NCHW),
)

ROWS = [
    *(convolution(axes, transposed) for axes in FORMATS for transposed in (False, True)),
    Row("aclnnIm2col", F.unfold, patches, exact=True),
    AVERAGE,
    channels_last(AVERAGE, "out"),
    Row("aclnnMaxPool", onnx_maximum, onnx_maxima, exact=True),
    Row(
        "aclnnMaxPool2dWithIndices",
        lambda self, kernel, stride, *rest: F.max_pool2d(self, kernel, stride or kernel, *rest, return_indices=True),
        maxima,
        exact=True,
    ),
    Row("aclnnAdaptiveAvgPool2d", F.adaptive_avg_pool2d, resized(True), sums=True),
    ADAPTIVE_MAXIMUM,
    channels_last(ADAPTIVE_MAXIMUM, "outputOut", "indicesOut"),
    UPSAMPLE,
    channels_last(UPSAMPLE, "out"),
]
