"""The words in which the rows of the operator table are written. See docs/adding-an-operator.md."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from importlib import resources

import ml_dtypes
import numpy as np

CATALOGUE = json.loads((resources.files("pyacl_sim") / "_built" / "operators.json").read_text())["operators"]

bfloat16 = np.dtype(ml_dtypes.bfloat16)
DTYPES = {
    "ACL_FLOAT": np.dtype("float32"),
    "ACL_DOUBLE": np.dtype("float64"),
    "ACL_BF16": bfloat16,
    **{f"ACL_{name.upper()}": np.dtype(name) for name in ("float16", "bool", "complex64", "complex128")},
    **{f"ACL_{u.upper()}INT{bits}": np.dtype(f"{u}int{bits}") for u in ("", "u") for bits in (8, 16, 32, 64)},
}

LARGE = 150_000  # elements, enough for several blocks


def kind(dtype):
    """b, i, f or c, in the order of the casting rule."""
    return "f" if dtype == bfloat16 else np.dtype(dtype).kind.replace("u", "i")


def accepted(parameter):
    return [DTYPES[name] for name in parameter["dtypes"] if name in DTYPES]


@dataclass(frozen=True)
class Out:
    """An output whose shape or dtype is not the oracle's."""

    shape: Sequence[int] | None = None
    dtype: object = None


@dataclass(frozen=True)
class Row:
    name: str
    oracle: Callable | None
    """Takes the arguments that are not pure outputs, in order. Gives the written ones, in order; None is not compared.
    Tensors come as PyTorch's, with 16-bit floats widened to float32 and the wide unsigned integers to int64."""
    arguments: Callable | None = None
    """Takes a Draw, and gives the arguments by name. What it leaves out is drawn by `Draw.default`."""
    _: KW_ONLY
    verify: Callable | None = None
    """Judges in place of a comparison. Takes the arguments by name, then the results, all as NumPy's."""
    exact: bool = False
    """Values are only moved or chosen, so no tolerance applies."""
    sums: bool = False
    """Terms may cancel, so the tolerance is relative to the largest result."""
    specials: bool = True
    """Whether NaN, the infinities and -0.0 are drawn."""
    empties: bool = True
    dtypes_of: str = ""
    """The parameter whose dtypes the cases run through. By default the first tensor."""
    without: Sequence[object] = ()
    """Dtypes that another test covers, or that no call can use."""
    dense: Sequence[str] = ()
    """Tensors that must be contiguous."""
    formats: Mapping[str, int] = field(default_factory=dict)


class Draw:
    """Seeded arguments for one case."""

    def __init__(self, seed, dtype, *, specials=False, ties=False, empty=False, large=False):
        self.random = np.random.default_rng(seed)
        self.dtype = np.dtype(dtype)
        self.specials, self.ties, self.empty = specials, ties, empty
        self.large = large
        """The case should be big enough for several threads. `shape` sees to that."""

    def integer(self, low, high):
        """Both ends included."""
        return int(self.random.integers(low, high + 1))

    def choice(self, *options):
        return options[self.integer(0, len(options) - 1)]

    def flag(self):
        return self.choice(False, True)

    def shape(self, min_rank=0, max_rank=4, min_length=0):
        rank = self.integer(min(max(min_rank, 2), max_rank) if self.large else min_rank, max_rank)
        lengths = [max(self.choice(1, 2, 3, 4, 5, 7), min_length) for _ in range(rank)]
        if rank and self.large:
            for axis in self.random.permutation(rank)[:2]:
                lengths[axis] *= math.ceil((LARGE / math.prod(lengths)) ** (1 / min(rank, 2)))
            lengths[-1] *= math.ceil(LARGE / math.prod(lengths))
        elif rank:
            lengths[self.integer(0, rank - 1)] = min_length if self.empty else self.choice(max(min_length, 2), 17, 37)
        return tuple(lengths)

    def broadcastable(self, shape):
        """A shape that broadcasts to this one."""
        if self.flag():
            return tuple(shape)
        return tuple(self.choice(1, length, length) for length in shape[self.integer(0, len(shape)) :])

    def axis(self, rank):
        return self.integer(-max(rank, 1), max(rank, 1) - 1)

    def axes(self, rank):
        """Some axes, perhaps none, in any order and of either sign."""
        chosen = self.random.permutation(rank)[: self.integer(0, rank)]
        return [int(axis) - self.choice(0, rank) for axis in chosen]

    def tensor(self, shape=None, dtype=None, low=None, high=None):
        """Small values of either sign. With a bound, they keep within it, ends included, and none is special."""
        shape = self.shape() if shape is None else shape
        dtype = self.dtype if dtype is None else np.dtype(dtype)
        unbounded = low is None and high is None
        low = (0 if dtype.kind in "ub" else -4) if low is None else low
        high = (1 if dtype.kind == "b" else low + 8) if high is None else high
        if kind(dtype) in "bi":
            return np.asarray(self.random.integers(math.ceil(low), int(high) + 1, shape)).astype(dtype)
        values = self._reals(shape, low, high)
        if kind(dtype) == "c":
            values = values + 1j * self._reals(shape, low, high)
        elif self.specials and unbounded:
            special = self.random.choice([np.nan, np.inf, -np.inf, -0.0], shape)
            values = np.where(self.random.random(shape) < 0.1, special, values)
        return np.asarray(values).astype(dtype)

    def _reals(self, shape, low, high):
        fractions = self.random.integers(0, 17, shape) / 16 if self.ties else self.random.random(shape)
        return low + (high - low) * fractions

    def scalar(self, low=None, high=None):
        """A Python number of the case's kind, which every dtype of that kind holds exactly."""
        if kind(self.dtype) in "bi":
            return self.tensor((), low=low, high=high).item()
        low = -4 if low is None else low
        return self.integer(math.ceil(4 * low), math.floor(4 * (low + 8 if high is None else high))) / 4

    def default(self, parameter, shape):
        """For a parameter of the catalogue: a tensor that broadcasts to `shape`, a scalar, a flag or the dtype."""
        ctype = parameter["type"].removeprefix("const ")
        if ctype == "aclTensor *":
            dtypes = accepted(parameter)
            return self.tensor(shape, self.dtype if self.dtype in dtypes else dtypes[0])
        makers = {"aclScalar *": self.scalar, "bool": self.flag, "aclDataType": lambda: self.dtype}
        assert ctype in makers, f"the row must give {parameter['name']}"
        return makers[ctype]()
