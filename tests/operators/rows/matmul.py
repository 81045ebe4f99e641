import numpy as np
import torch
from table import Row, bfloat16


def lengths(draw):
    """m, k and n, on both sides of the engine's choices."""
    if draw.large:
        return 210, 300, 290
    chosen = [draw.choice(1, 2, 4, 5, 13, 37, 70) for _ in range(3)]
    if draw.empty:
        chosen[draw.integer(0, 2)] = 0
    return chosen


def factors(*names, batched=False, column=False):
    """The names are those of the left factor, of the right one and perhaps of the addend."""

    def arguments(draw):
        m, k, n = lengths(draw)
        m *= 8 if draw.large and column else 1
        batches = draw.choice((1, 1), (3, 3), (1, 3), (2, 1)) if batched else ()
        left, right = (*batches[:1], m, k), (k,) if column else (*batches[1:], k, n)
        result = (m,) if column else (m, n)
        shapes = [left, right, draw.broadcastable(result)]
        return {name: draw.tensor(shape) for name, shape in zip(names, shapes, strict=False)} | {
            "cubeMathType": draw.integer(0, 4)
        }

    return arguments


def scaled(arguments):
    """PyTorch's paths differ on whether an alpha of 0 hides NaN."""

    def with_weights(draw):
        return arguments(draw) | {"alpha": draw.choice(1, 2, 3), "beta": draw.choice(0, 1, 2)}

    return with_weights


def any_ranks(draw):
    m, k, n = lengths(draw)
    batch = tuple(draw.integer(1, 3) for _ in range(1 if draw.large else draw.integer(0, 4)))
    left, right = (*draw.broadcastable(batch), m, k), (*draw.broadcastable(batch), k, n)
    if not draw.large:
        left, right = draw.choice(left, left, (k,)), draw.choice(right, right, (k,))
    other = draw.choice(draw.dtype, draw.dtype, np.float32)
    return {"self": draw.tensor(left), "mat2": draw.tensor(right, other), "cubeMathType": 1}


def over_common_batch(function):
    def oracle(self, batch1, batch2, beta, alpha, _):
        batch = max(len(batch1), len(batch2))
        return function(self, batch1.expand(batch, -1, -1), batch2.expand(batch, -1, -1), beta=beta, alpha=alpha)

    return oracle


def addmv(self, mat, vec, alpha, beta, _):
    self, mat, vec = (each.long() if each.dtype == torch.bool else each for each in (self, mat, vec))
    return alpha * (mat * vec).sum(1, dtype=mat.dtype) + (beta * self if beta else 0)


def gemm_arguments(draw):
    arguments = scaled(factors("A", "B", "C"))(draw)
    for name in "AB":
        arguments[f"trans{name}"] = draw.choice(0, 1, -7)
        arguments[name] = arguments[name].T if arguments[f"trans{name}"] else arguments[name]
    return arguments


def gemm(a, b, c, alpha, beta, trans_a, trans_b, _):
    return torch.addmm(c, a.T if trans_a else a, b.T if trans_b else b, beta=beta, alpha=alpha)


def two_vectors(draw):
    shape = draw.shape(1, 1)
    return {"self": draw.tensor(shape), "tensor": draw.tensor(shape)}


def outer_vectors(draw):
    m, _, n = lengths(draw)
    return {"self": draw.tensor((2 * m,)), "vec2": draw.tensor((n,))}


def contraction(draw):
    rows, length, columns = lengths(draw)
    return {
        "tensors": [draw.tensor((2, 1, 3, length)), draw.tensor((2, 1, 3, rows + columns, length))],
        "equation": "abcd,abced->abce",
    }


def outer_equation(draw):
    return {"tensors": list(outer_vectors(draw).values()), "equation": "a,b->ab"}


def quantised(draw):
    m, k, n = lengths(draw)
    group = draw.choice(0, 32) if k > 32 else 0
    cells = (-(-k // group), n) if group else draw.choice((1,), (1, 1), (n,), (1, n))
    bias = draw.tensor(draw.choice((n,), (1, n)), np.float32 if draw.dtype == bfloat16 else np.float16)
    return {
        "x": draw.tensor((m, k)),
        "weight": draw.tensor((k, n), np.int8, -128, 127),
        "antiquantScale": draw.tensor(cells, low=0.01, high=0.05),
        "antiquantOffsetOptional": draw.choice(None, draw.tensor(cells, low=-4)),
        "quantScaleOptional": None,
        "quantOffsetOptional": None,
        "biasOptional": draw.choice(None, bias),
        "antiquantGroupSize": group,
    }


def dequantised_product(x, weight, scale, offset, _scale, _offset, bias, group):
    def by_row(cells):
        return cells.repeat_interleave(group, 0)[: len(weight)] if group else cells

    return x @ ((weight + (0 if offset is None else by_row(offset))) * by_row(scale)) + (0 if bias is None else bias)


ROWS = [
    Row("aclnnMatmul", lambda self, mat2, _: self @ mat2, any_ranks, sums=True, specials=False),
    Row("aclnnMm", lambda self, mat2, _: self @ mat2, factors("self", "mat2"), sums=True),
    Row("aclnnBatchMatMul", lambda self, mat2, _: self @ mat2, factors("self", "mat2", batched=True), sums=True),
    Row("aclnnMv", lambda self, vec, _: self @ vec, factors("self", "vec", column=True), sums=True),
    Row(
        "aclnnAddmm",
        lambda self, mat1, mat2, beta, alpha, _: torch.addmm(self, mat1, mat2, beta=beta, alpha=alpha),
        scaled(factors("mat1", "mat2", "self")),
        sums=True,
    ),
    *(
        Row(name, over_common_batch(function), scaled(factors("batch1", "batch2", "self", batched=True)), sums=True)
        for name, function in (("aclnnAddbmm", torch.addbmm), ("aclnnBaddbmm", torch.baddbmm))
    ),
    Row(
        "aclnnBaddbmm",
        over_common_batch(torch.baddbmm),
        lambda draw: (
            {"self": draw.tensor((2, 7, 9)), "batch1": draw.tensor((2, 7, 5)), "batch2": draw.tensor((1, 5, 9))}
            | {"alpha": 2, "cubeMathType": 0}
        ),
        sums=True,
    ),
    Row("aclnnAddmv", addmv, scaled(factors("mat", "vec", "self", column=True)), sums=True),
    Row("aclnnGemm", gemm, gemm_arguments, sums=True),
    Row("aclnnDot", lambda self, other: (self * other).sum(dtype=self.dtype), two_vectors, sums=True),
    Row("aclnnGer", torch.outer, outer_vectors),
    *(
        Row("aclnnEinsum", lambda tensors, equation: torch.einsum(equation, *tensors), each, sums=True, empties=False)
        for each in (contraction, outer_equation)
    ),
    Row(
        "aclnnTransMatmulWeight",
        lambda weight: weight,
        lambda draw: {"mmWeightRef": draw.tensor(draw.shape(2, 6))},
        exact=True,
    ),
    Row(
        "aclnnWeightQuantBatchMatmulV2",
        dequantised_product,
        quantised,
        sums=True,
        dense=("x", "weight", "antiquantScale", "antiquantOffsetOptional"),
    ),
]
