"""A small transformer block and a small convolutional network, from aclnn calls alone.

Inputs and weights are pseudo-random. Each network is queued whole, and synchronised once.
networks.cpp is the same program in C++.
"""

import math
import sys
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyacl_sim import *
from pyacl_sim.test_utils import LOG_PRINT, CleanupResources, GetShapeSize, Init

Shape = list[int]
Phase2 = Callable[[c_void_p, c_uint64, aclOpExecutor, aclrtStream], int]

KEEP_DTYPE = 0  # The cubeMathType of full precision.


class Tensor(NamedTuple):
    addr: c_void_p
    shape: Shape
    desc: aclTensor


class Context:
    """The first failure is kept, and nothing is launched after it, so the networks need no error branches."""

    def __init__(self) -> None:
        self.stream = aclrtStream()
        self.status: int = ACL_SUCCESS
        self.seed = 1
        # What the latest phase 1 gave.
        self.size = c_uint64()
        self.executor = aclOpExecutor()
        # What must be released. Queued work uses the memory, workspaces included, until the stream is synchronised.
        self.memory: list[c_void_p] = []
        self.tensors: list[aclTensor] = []
        self.arrays: list[aclIntArray] = []
        self.scalars: list[aclScalar] = []


def Check(ctx: Context, ret: int) -> bool:
    if ctx.status == ACL_SUCCESS:
        ctx.status = ret
    return ctx.status == ACL_SUCCESS


def Allocate(ctx: Context, size: int) -> c_void_p:
    addr = c_void_p()
    if size > 0 and ctx.status == ACL_SUCCESS and Check(ctx, aclrtMalloc(byref(addr), size, ACL_MEM_MALLOC_HUGE_FIRST)):
        ctx.memory.append(addr)
    return addr


def Launch(ctx: Context, planned: int, phase2: Phase2) -> None:
    """Phase 2, given the status of phase 1."""
    Check(ctx, planned)
    workspaceAddr = Allocate(ctx, ctx.size.value)
    if ctx.status == ACL_SUCCESS:
        Check(ctx, phase2(workspaceAddr, ctx.size, ctx.executor, ctx.stream))
    elif planned == ACL_SUCCESS:
        aclDestroyAclOpExecutor(ctx.executor)


def Ints(ctx: Context, values: Shape) -> aclIntArray:
    ctx.arrays.append(aclCreateIntArray(values, len(values)))
    return ctx.arrays[-1]


def Number(ctx: Context, value: float) -> aclScalar:
    ctx.scalars.append(aclCreateScalar(byref(c_float(value)), ACL_FLOAT))
    return ctx.scalars[-1]


def View(ctx: Context, base: Tensor, shape: Shape, strides: Shape, offset: int) -> Tensor:
    """Another descriptor of a tensor's memory. It moves no data."""
    ctx.tensors.append(
        aclCreateTensor(
            shape, len(shape), ACL_FLOAT, strides, offset, ACL_FORMAT_ND, base.shape, len(base.shape), base.addr
        )
    )
    return Tensor(base.addr, shape, ctx.tensors[-1])


def Empty(ctx: Context, shape: Shape) -> Tensor:
    addr = Allocate(ctx, GetShapeSize(shape) * sizeof(c_float))
    format = ACL_FORMAT_NCHW if len(shape) == 4 else ACL_FORMAT_ND  # A convolution insists on it.
    ctx.tensors.append(aclCreateTensor(shape, len(shape), ACL_FLOAT, None, 0, format, shape, len(shape), addr))
    return Tensor(addr, shape, ctx.tensors[-1])


def Upload(ctx: Context, shape: Shape, data: NDArray[np.float32]) -> Tensor:
    tensor = Empty(ctx, shape)
    size = len(data) * sizeof(c_float)
    if ctx.status == ACL_SUCCESS:
        Check(ctx, aclrtMemcpy(tensor.addr, size, data, size, ACL_MEMCPY_HOST_TO_DEVICE))
    return tensor


def Random(ctx: Context, shape: Shape, bound: float) -> Tensor:
    """Numbers from -bound to bound."""
    data = np.zeros(GetShapeSize(shape), np.float32)
    for i in range(len(data)):
        ctx.seed = ctx.seed * 48271 % 2147483647
        data[i] = (ctx.seed % 2049 / 1024.0 - 1) * bound
    return Upload(ctx, shape, data)


def Print(ctx: Context, matrix: Tensor, name: str) -> None:
    data = np.zeros(GetShapeSize(matrix.shape), np.float32)
    size = len(data) * sizeof(c_float)
    if not Check(ctx, aclrtSynchronizeStream(ctx.stream)) or not Check(
        ctx, aclrtMemcpy(data, size, matrix.addr, size, ACL_MEMCPY_DEVICE_TO_HOST)
    ):
        return
    for row in range(matrix.shape[0]):
        LOG_PRINT("%s[%ld] is:", name, row)
        for column in range(matrix.shape[1]):
            LOG_PRINT(" %8.5f", data[row * matrix.shape[1] + column])
        LOG_PRINT("\n")


# The layers. Each draws its own weights.


def Linear(ctx: Context, x: Tensor, features: int) -> Tensor:
    weight = Random(ctx, [x.shape[1], features], 0.5)
    bias = Random(ctx, [features], 0.25)
    out = Empty(ctx, [x.shape[0], features])
    one = Number(ctx, 1)
    ret = aclnnAddmmGetWorkspaceSize(
        bias.desc, x.desc, weight.desc, one, one, out.desc, KEEP_DTYPE, byref(ctx.size), byref(ctx.executor)
    )
    Launch(ctx, ret, aclnnAddmm)
    return out


def LayerNorm(ctx: Context, x: Tensor) -> Tensor:
    weight = Random(ctx, [x.shape[1]], 1)
    bias = Random(ctx, [x.shape[1]], 0.25)
    out = Empty(ctx, x.shape)
    ret = aclnnLayerNormGetWorkspaceSize(
        x.desc,
        Ints(ctx, weight.shape),
        weight.desc,
        bias.desc,
        1e-5,
        out.desc,
        None,
        None,
        byref(ctx.size),
        byref(ctx.executor),
    )
    Launch(ctx, ret, aclnnLayerNorm)
    return out


def Softmax(ctx: Context, x: Tensor) -> Tensor:
    out = Empty(ctx, x.shape)
    Launch(ctx, aclnnSoftmaxGetWorkspaceSize(x.desc, -1, out.desc, byref(ctx.size), byref(ctx.executor)), aclnnSoftmax)
    return out


def AddTo(ctx: Context, x: Tensor, other: Tensor) -> None:
    ret = aclnnInplaceAddGetWorkspaceSize(x.desc, other.desc, Number(ctx, 1), byref(ctx.size), byref(ctx.executor))
    Launch(ctx, ret, aclnnInplaceAdd)


def Attention(ctx: Context, x: Tensor, heads: int) -> Tensor:
    """Each token attends to itself and to those before it. Strides split the heads, and join them again."""
    tokens = x.shape[0]
    width = x.shape[1]
    depth = width // heads
    packed = Linear(ctx, x, 3 * width)
    queries = View(ctx, packed, [heads, tokens, depth], [depth, 3 * width, 1], 0)
    keys = View(ctx, packed, [heads, depth, tokens], [depth, 1, 3 * width], width)
    values = View(ctx, packed, [heads, tokens, depth], [depth, 3 * width, 1], 2 * width)

    maskData = np.zeros(tokens * tokens, np.float32)
    for i in range(tokens * tokens):
        maskData[i] = -math.inf if i % tokens > i // tokens else 0
    mask = Upload(ctx, [tokens, tokens], maskData)
    scores = Empty(ctx, [heads, tokens, tokens])
    one = Number(ctx, 1)
    scale = Number(ctx, 1 / math.sqrt(depth))
    ret = aclnnBaddbmmGetWorkspaceSize(
        mask.desc, queries.desc, keys.desc, one, scale, scores.desc, KEEP_DTYPE, byref(ctx.size), byref(ctx.executor)
    )
    Launch(ctx, ret, aclnnBaddbmm)

    weights = Softmax(ctx, scores)
    joined = Empty(ctx, x.shape)
    mixed = View(ctx, joined, [heads, tokens, depth], [depth, width, 1], 0)
    ret = aclnnBatchMatMulGetWorkspaceSize(
        weights.desc, values.desc, mixed.desc, KEEP_DTYPE, byref(ctx.size), byref(ctx.executor)
    )
    Launch(ctx, ret, aclnnBatchMatMul)
    return Linear(ctx, joined, width)


def FeedForward(ctx: Context, x: Tensor) -> Tensor:
    hidden = Linear(ctx, x, 4 * x.shape[1])
    Launch(ctx, aclnnGeluGetWorkspaceSize(hidden.desc, hidden.desc, byref(ctx.size), byref(ctx.executor)), aclnnGelu)
    return Linear(ctx, hidden, x.shape[1])


def Convolve(ctx: Context, x: Tensor, channels: int) -> Tensor:
    """A 3 x 3 convolution that keeps the image's size, and a ReLU."""
    weight = Random(ctx, [channels, x.shape[1], 3, 3], 0.25)
    bias = Random(ctx, [channels], 0.25)
    out = Empty(ctx, [x.shape[0], channels, x.shape[2], x.shape[3]])
    ones = Ints(ctx, [1, 1])
    ret = aclnnConvolutionGetWorkspaceSize(
        x.desc,
        weight.desc,
        bias.desc,
        ones,
        ones,
        ones,
        False,
        Ints(ctx, [0, 0]),
        1,
        out.desc,
        KEEP_DTYPE,
        byref(ctx.size),
        byref(ctx.executor),
    )
    Launch(ctx, ret, aclnnConvolution)
    Launch(ctx, aclnnInplaceReluGetWorkspaceSize(out.desc, byref(ctx.size), byref(ctx.executor)), aclnnInplaceRelu)
    return out


def Halve(ctx: Context, x: Tensor) -> Tensor:
    out = Empty(ctx, [x.shape[0], x.shape[1], x.shape[2] // 2, x.shape[3] // 2])
    twos = Ints(ctx, [2, 2])
    pads = Ints(ctx, [0, 0, 0, 0])
    dilations = Ints(ctx, [1, 1])
    ret = aclnnMaxPoolGetWorkspaceSize(
        x.desc, twos, twos, 0, pads, dilations, 0, out.desc, byref(ctx.size), byref(ctx.executor)
    )
    Launch(ctx, ret, aclnnMaxPool)
    return out


def ChannelMeans(ctx: Context, x: Tensor) -> Tensor:
    out = Empty(ctx, [x.shape[0], x.shape[1], 1, 1])
    ret = aclnnAdaptiveAvgPool2dGetWorkspaceSize(
        x.desc, Ints(ctx, [1, 1]), out.desc, byref(ctx.size), byref(ctx.executor)
    )
    Launch(ctx, ret, aclnnAdaptiveAvgPool2d)
    return View(ctx, out, [x.shape[0], x.shape[1]], [x.shape[1], 1], 0)


def TransformerBlock(ctx: Context) -> None:
    """Five tokens of eight features, in two heads."""
    x = Random(ctx, [5, 8], 1)
    AddTo(ctx, x, Attention(ctx, LayerNorm(ctx, x), 2))
    AddTo(ctx, x, FeedForward(ctx, LayerNorm(ctx, x)))
    Print(ctx, x, "token")


def Classifier(ctx: Context) -> None:
    """Two colour images, each given a probability for six classes."""
    x = Random(ctx, [2, 3, 12, 12], 1)
    x = Halve(ctx, Convolve(ctx, x, 8))
    x = ChannelMeans(ctx, Convolve(ctx, x, 16))
    Print(ctx, Softmax(ctx, Linear(ctx, x, 6)), "image")


def Release(ctx: Context) -> None:
    aclrtSynchronizeStream(ctx.stream)
    for tensor in ctx.tensors:
        aclDestroyTensor(tensor)
    for array in ctx.arrays:
        aclDestroyIntArray(array)
    for scalar in ctx.scalars:
        aclDestroyScalar(scalar)
    for addr in ctx.memory:
        aclrtFree(addr)


def main() -> int:
    deviceId = 0
    ctx = Context()
    ret = Init(deviceId, byref(ctx.stream))
    if ret != ACL_SUCCESS:
        return ret

    TransformerBlock(ctx)
    Classifier(ctx)
    if ctx.status != ACL_SUCCESS:
        LOG_PRINT("networks failed. ERROR: %d\n", ctx.status)
    Release(ctx)
    CleanupResources(deviceId, ctx.stream)
    return ctx.status


if __name__ == "__main__":
    sys.exit(main())
