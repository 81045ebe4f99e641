import math

import numpy as np
import torch
from table import Out, Row, kind


def indices(draw, shape, length, *, wraps=False, beyond=0):
    low = -length if wraps else 0
    return np.asarray(draw.random.integers(low - beyond, max(length, 1) + beyond, shape)).astype(
        draw.choice("i4", "i8")
    )


def length_of(array, dim):
    return array.shape[dim] if array.ndim else 1


def count_for(draw, length):
    """How many indices to draw for an axis. They repeat."""
    return length if draw.large else draw.choice(1, 2, length, 40) * (length > 0) * (not draw.empty or draw.flag())


def with_length(shape, dim, length):
    return tuple(length if axis == dim % len(shape) else own for axis, own in enumerate(shape))


def along_an_axis(draw, name="self", min_rank=0):
    self = draw.tensor(draw.shape(min_rank=min_rank))
    dim = draw.axis(self.ndim)
    return {name: self, "dim": dim}, self, dim, length_of(self, dim)


def elements(wraps=False):
    def arguments(draw):
        given, self, dim, length = along_an_axis(draw)
        shape = [own - (own > 1 and draw.flag()) for own in self.shape]
        shape = with_length(shape, dim, count_for(draw, length))
        return given | {"index": indices(draw, shape, length, wraps=wraps)}

    return arguments


def gather(self, dim, index):
    return torch.gather(self, dim, index.long() % max(length_of(self, dim), 1))


def slices(name="self", source=False, **options):
    def arguments(draw):
        given, self, dim, length = along_an_axis(draw, name)
        count = count_for(draw, length) if self.ndim else 1
        given["index"] = indices(draw, () if count == 1 and draw.flag() else (count,), length, **options)
        return given | ({"source": draw.tensor(with_length(self.shape, dim, count))} if source else {})

    return arguments


def index_shape(draw, length):
    return (count_for(draw, length), *draw.choice((), (2,), (1, 3)))[length > 0 and not draw.large and draw.flag() :]


def gather_v2(draw):
    given, _, _, length = along_an_axis(draw, min_rank=1)
    return given | {"index": indices(draw, index_shape(draw, length), length)}


def embedding(draw):
    weight = draw.tensor(draw.shape(2, 2))
    return {"weight": weight, "indices": indices(draw, index_shape(draw, len(weight)), len(weight))}


def flat(name, source=False):
    def arguments(draw):
        self = draw.tensor()
        index = indices(draw, index_shape(draw, self.size), self.size, wraps=source)
        return {name: self, "index": index} | ({"source": draw.tensor(index.shape[::-1])} if source else {})

    return arguments


def coordinates(draw, table, wraps=False):
    lengths = table.shape[: draw.integer(1, table.ndim)]
    shape = index_shape(draw, math.prod(lengths))
    dtype = draw.choice("i4", "i8")
    return np.stack([indices(draw, shape, length, wraps=wraps) for length in lengths], -1).astype(dtype)


def gather_nd(draw):
    self, wraps = draw.tensor(draw.shape(min_rank=1)), draw.flag()
    return {"self": self, "indices": coordinates(draw, self, wraps), "negativeIndexSupport": wraps}


def scatter_nd(draw):
    data = draw.tensor(draw.shape(min_rank=1))
    places = coordinates(draw, data)
    return {"data": data, "indices": places, "updates": draw.tensor(places.shape[:-1] + data.shape[places.shape[-1] :])}


def put_in_order(table, places, values, accumulate=False):
    """NumPy applies repeated indices in row-major order, which PyTorch does not promise."""
    result, places = table.numpy().copy(), tuple(each.numpy() for each in places)
    with np.errstate(all="ignore"):
        if accumulate:
            np.add.at(result, places, values.numpy())
        else:
            chosen = np.arange(result.size).reshape(result.shape)[places]
            np.put(result, chosen, np.broadcast_to(values.numpy(), chosen.shape))
    return result


def subscripts(draw, shape):
    """Integer tensors and masks for some leading axes, which broadcast together."""
    covered = shape[: draw.integer(1, len(shape))]
    spans, axis = [], 0
    while axis < len(covered):
        axes = draw.integer(0, min(2, len(covered) - axis))
        spans.append((covered[axis : axis + max(axes, 1)], axes > 0 and draw.flag()))
        axis += len(spans[-1][0])
    spans = [each for span, mask in spans for each in ([(span, True)] if mask else [((n,), False) for n in span])]
    most = min([math.prod(span) for span, mask in spans if mask] or [count_for(draw, math.prod(covered))])
    count = draw.integer(most // 2, most) * (0 not in covered)
    result = []
    for span, is_mask in spans:
        length = math.prod(span)
        own = draw.choice(count, count, 1) if count else 0
        if is_mask:
            result.append((draw.random.permutation(length) < own).reshape(span))
        else:
            result.append(indices(draw, (*draw.choice((), (), (2,)), own), length, wraps=True))
    return result


def index(draw):
    self = draw.tensor(draw.shape(min_rank=1))
    return {"self": self, "indices": subscripts(draw, self.shape)}


def index_put(accumulate):
    def arguments(draw):
        self, places = index(draw).values()
        values = draw.tensor(draw.broadcastable(self[tuple(places)].shape))
        return {"selfRef": self, "indices": places, "values": values, "accumulate": accumulate}

    return arguments


def factors(draw, shape):
    """Their products neither overflow nor vanish."""
    return (
        draw.tensor(shape)
        if kind(draw.dtype) in "bi"
        else draw.random.choice([-1, 1, 0.5, 1.5], shape).astype(draw.dtype)
    )


def scatter(reduce, operand="src"):
    def arguments(draw):
        given = elements()(draw) | ({} if reduce is None else {"reduce": reduce})
        shape = [length + draw.flag() for length in given["index"].shape]
        if operand == "value":
            return given | {"value": draw.scalar(-1, 1) if reduce == 2 and kind(draw.dtype) in "fc" else draw.scalar()}
        return given | {"src": factors(draw, shape) if reduce == 2 else draw.tensor(shape)}

    return arguments


def scattered(self, dim, index, src, reduce):
    return torch.scatter(
        self, dim, index.long(), src, **({"reduce": ("add", "multiply")[reduce - 1]} if reduce else {})
    )


def index_fill(self, dim, index, value):
    index, length = torch.as_tensor(index, dtype=torch.long), length_of(self, dim)
    return torch.index_fill(self, dim, index[(index >= -length) & (index < length)], value)


def index_fill_tensor(draw):
    given = slices(wraps=True)(draw)
    return given | {"index": given["index"].ravel().tolist()}


def mask_for(draw, shape, dtypes=("?", "u1")):
    true = draw.random.random(draw.broadcastable(shape)) < draw.choice(0, 0.1, 0.5, 0.5, 1)
    return np.asarray(true * draw.choice(1, 2)).astype(draw.choice(*dtypes))


def masked_select(draw):
    shape = draw.shape()
    self, mask = draw.tensor(shape if draw.large else draw.broadcastable(shape)), mask_for(draw, shape)
    return {"self": self, "mask": mask, "out": Out((np.broadcast(self, mask).size,), draw.dtype)}


def masked_fill(draw):
    self = draw.tensor()
    return {"selfRef": self, "mask": mask_for(draw, self.shape, "?")}


def masked_scatter(draw):
    self = draw.tensor()
    mask = mask_for(draw, self.shape)
    needed = np.count_nonzero(np.broadcast_to(mask, self.shape))
    return {"selfRef": self, "mask": mask, "source": draw.tensor(draw.choice((needed,), (2, needed + 1)))}


def one_hot(draw):
    classes = draw.choice(0, 1, 3, 7) if draw.empty else draw.choice(1, 3, 7)
    self = indices(draw, draw.shape(min_rank=1), classes, beyond=1)
    values = {name: draw.tensor(draw.choice((), (1,), (2, 2))) for name in ("onValue", "offValue")}
    return {"self": self, "numClasses": classes, "axis": draw.integer(-1, self.ndim), **values}


def hot(self, classes, on, off, axis):
    return torch.where(self.unsqueeze(-1) == torch.arange(classes), on.flatten()[0], off.flatten()[0]).movedim(-1, axis)


def put(self, index, source, accumulate):
    return put_in_order(self.flatten(), [index.flatten()], source.flatten(), accumulate).reshape(self.shape)


MOVES, SUMS = {"exact": True}, {"sums": True}

ROWS = [
    Row("aclnnGather", gather, elements(wraps=True), **MOVES),
    Row("aclnnGatherV2", lambda self, dim, index: np.take(self.numpy(), index.numpy(), dim), gather_v2, **MOVES),
    Row("aclnnGatherNd", lambda self, places, _: self[places.long().unbind(-1)], gather_nd, **MOVES),
    Row("aclnnIndexSelect", torch.index_select, slices(), **MOVES),
    Row("aclnnEmbedding", lambda weight, places: weight[places.long()], embedding, **MOVES),
    Row("aclnnTake", lambda self, index: torch.take(self, index.long()), flat("self"), **MOVES),
    Row("aclnnIndex", lambda self, places: self[tuple(places)], index, **MOVES),
    Row("aclnnIndexPutImpl", lambda *given: put_in_order(*given[:4]), index_put(False), **MOVES),
    Row("aclnnIndexPutImpl", lambda *given: put_in_order(*given[:4]), index_put(True), **SUMS),
    Row("aclnnIndexAdd", lambda *given: torch.index_add(*given[:4], alpha=given[4]), slices(source=True), **SUMS),
    Row(
        "aclnnIndexCopy",
        lambda self, dim, index, source: torch.index_copy(self, dim, index.long(), source),
        slices("selfRef", source=True),
        **MOVES,
    ),
    Row("aclnnIndexFill", index_fill, slices(wraps=True, beyond=2), **MOVES),
    Row("aclnnIndexFillTensor", index_fill, index_fill_tensor, **MOVES),
    Row("aclnnInplacePut", put, flat("selfRef", source=True), **SUMS),
    Row("aclnnScatter", scattered, scatter(0), **MOVES),
    *(Row("aclnnScatter", scattered, scatter(reduce), **SUMS) for reduce in (1, 2)),
    *(Row("aclnnScatterValue", scattered, scatter(reduce, "value"), **SUMS) for reduce in (0, 1, 2)),
    Row("aclnnScatterAdd", lambda *given: scattered(*given, 1), scatter(None), **SUMS),
    Row("aclnnScatterNd", lambda data, places, new: put_in_order(data, places.unbind(-1), new), scatter_nd, **MOVES),
    Row("aclnnOneHot", hot, one_hot, dtypes_of="onValue", **MOVES),
    Row("aclnnMaskedSelect", lambda self, mask: self.masked_select(mask.bool()), masked_select, dense=["out"], **MOVES),
    Row("aclnnInplaceMaskedFillScalar", torch.masked_fill, masked_fill, **MOVES),
    Row(
        "aclnnInplaceMaskedFillTensor",
        torch.masked_fill,
        lambda draw: masked_fill(draw) | {"value": draw.tensor(())},
        **MOVES,
    ),
    Row(
        "aclnnInplaceMaskedScatter",
        lambda self, mask, new: self.masked_scatter(mask.bool(), new),
        masked_scatter,
        **MOVES,
    ),
]
