"""The kinds of parameter. Each knows its C type, its field in the plan's arguments, and its checks."""

from dataclasses import KW_ONLY, dataclass
from typing import ClassVar, Literal

from tools.opgen.dtypes import REAL_AND_BOOL, WIDE_UNSIGNED, Dtypes, c_set, listed

MAX_RANK = 8


@dataclass(frozen=True)
class Parameter:
    name: str
    _: KW_ONLY
    doc: str = ""
    ctype: str = ""
    """The published type, where it is not the usual one: `const aclTensor *` for an output, `int` for a number."""

    kind: ClassVar[str]
    field_type: ClassVar[str]
    member: ClassVar[str] = "pointer"  # of the union Given

    def checks(self) -> dict[str, str]:
        """Fields of the C struct Parameter."""
        return {}

    def relations(self) -> dict[str, str]:
        """Fields of that struct which point to another parameter, with its name."""
        return {}

    def facts(self) -> list[str]:
        """What the checks require, for users."""
        return []


def _bounds(low: int | None, high: int | None) -> dict[str, str]:
    return {"min": "INT64_MIN" if low is None else str(low), "max": "INT64_MAX" if high is None else str(high)}


def _range(subject: str, low: int | None, high: int | None) -> list[str]:
    if low is None and high is None:
        return []
    if low is None or high is None:
        return [f"{subject}at most {high}" if low is None else f"{subject}at least {low}"]
    return [f"{subject}{low}" if low == high else f"{subject}{low} to {high}"]


@dataclass(frozen=True, kw_only=True)
class Omissible(Parameter):
    optional: bool = False

    def checks(self) -> dict[str, str]:
        return {"optional": "true"} if self.optional else {}

    def facts(self) -> list[str]:
        return ["may be null"] if self.optional else []


@dataclass(frozen=True, kw_only=True)
class Typed(Omissible):
    dtypes: Dtypes

    def checks(self) -> dict[str, str]:
        return super().checks() | {"dtypes": c_set(self.dtypes)}

    def facts(self) -> list[str]:
        return [", ".join(listed(self.dtypes)), *super().facts()]


@dataclass(frozen=True, kw_only=True)
class TensorParameter(Typed):
    """For a list, the checks apply to each member, and other parameters relate to the first."""

    dtype_of: str = ""
    shape_of: str = ""
    rank: int | None = None
    min_rank: int = 0
    max_rank: int = MAX_RANK
    formats: Literal["any", "plain", "nd", "ignored"] = "any"

    kind = "TENSOR"
    field_type = "const Tensor *"
    is_read: ClassVar[bool] = False
    is_written: ClassVar[bool] = False

    @property
    def ranks(self) -> tuple[int, int]:
        return (self.min_rank, self.max_rank) if self.rank is None else (self.rank, self.rank)

    def checks(self) -> dict[str, str]:
        direction = {"is_output": "true"} if self.is_written else {}
        return super().checks() | _bounds(*self.ranks) | {"formats": f"FORMATS_{self.formats.upper()}"} | direction

    def relations(self) -> dict[str, str]:
        return {field: name for field, name in (("dtype_of", self.dtype_of), ("shape_of", self.shape_of)) if name}

    def facts(self) -> list[str]:
        ranks = [] if self.ranks == (0, MAX_RANK) else _range("rank ", *self.ranks)
        shared = [f"the {field.removesuffix('_of')} of {name}" for field, name in self.relations().items()]
        return [*super().facts(), *ranks, *shared]


@dataclass(frozen=True, kw_only=True)
class Input(TensorParameter):
    ctype: str = "const aclTensor *"
    is_read = True


@dataclass(frozen=True, kw_only=True)
class Output(TensorParameter):
    ctype: str = "aclTensor *"
    is_written = True


@dataclass(frozen=True, kw_only=True)
class InOut(TensorParameter):
    """The plan reads it as NAME, and writes it as NAMEOut."""

    ctype: str = "aclTensor *"
    is_read = True
    is_written = True


@dataclass(frozen=True, kw_only=True)
class InputList(TensorParameter):
    ctype: str = "const aclTensorList *"
    kind = "TENSORS"
    field_type = "const TensorList *"
    is_read = True


@dataclass(frozen=True, kw_only=True)
class OutputList(TensorParameter):
    ctype: str = "aclTensorList *"
    kind = "TENSORS"
    field_type = "const TensorList *"
    is_written = True


@dataclass(frozen=True, kw_only=True)
class Scalar(Typed):
    ctype: str = "const aclScalar *"
    dtypes: Dtypes = REAL_AND_BOOL | WIDE_UNSIGNED
    default: float | None = None
    """What null stands for. It makes the scalar optional."""

    kind = "SCALAR"
    field_type = "const Scalar *"

    def checks(self) -> dict[str, str]:
        if self.default is None:
            return super().checks()
        fallback = f'&(const Scalar){{ACL_DOUBLE, "{self.name}", {{.real = {self.default!r}}}}}'
        return super().checks() | {"optional": "true", "fallback": fallback}

    def facts(self) -> list[str]:
        return super().facts() + ([] if self.default is None else [f"null means {self.default}"])


@dataclass(frozen=True, kw_only=True)
class Dtype(Typed):
    """An optional one may be ACL_DT_UNDEFINED."""

    ctype: str = "aclDataType"
    kind = "DTYPE"
    field_type = "aclDataType"
    member = "integer"

    def facts(self) -> list[str]:
        return [", ".join(listed(self.dtypes) + ["DT_UNDEFINED"] * self.optional)]


@dataclass(frozen=True, kw_only=True)
class Ints(Omissible):
    ctype: str = "const aclIntArray *"
    min_length: int | None = None
    max_length: int | None = None

    kind = "INTS"
    field_type = "const IntArray *"

    def checks(self) -> dict[str, str]:
        return super().checks() | _bounds(self.min_length, self.max_length)

    def facts(self) -> list[str]:
        return _range("length ", self.min_length, self.max_length) + super().facts()


@dataclass(frozen=True, kw_only=True)
class Axes(Ints):
    """The plan gets them counted from the front, and none twice."""

    of: str
    kind = "AXES"

    def relations(self) -> dict[str, str]:
        return {"axis_of": self.of}

    def facts(self) -> list[str]:
        return [f"axes of {self.of}", *super().facts()]


@dataclass(frozen=True, kw_only=True)
class Axis(Parameter):
    """The plan gets it counted from the front."""

    of: str
    extra_axes: int = 0
    """How many more axes the result has, if it is one of those."""
    ctype: str = "int64_t"

    kind = "AXIS"
    field_type = "int"
    member = "integer"

    def checks(self) -> dict[str, str]:
        return {"extra_axes": str(self.extra_axes)}

    def relations(self) -> dict[str, str]:
        return {"axis_of": self.of}

    def facts(self) -> list[str]:
        return [f"an axis of {'the result' if self.extra_axes else self.of}"]


@dataclass(frozen=True, kw_only=True)
class Int(Parameter):
    """The plan gets an int64_t, so a uint64_t above INT64_MAX is negative there."""

    ctype: str = "int64_t"
    min: int | None = None
    max: int | None = None

    kind = "INTEGER"
    field_type = "int64_t"
    member = "integer"

    def checks(self) -> dict[str, str]:
        return _bounds(self.min, self.max)

    def facts(self) -> list[str]:
        return _range("", self.min, self.max)


@dataclass(frozen=True, kw_only=True)
class Real(Parameter):
    ctype: str = "double"
    kind = "REAL"
    field_type = "double"
    member = "real"


@dataclass(frozen=True, kw_only=True)
class Flag(Parameter):
    ctype: str = "bool"
    kind = "FLAG"
    field_type = "bool"
    member = "integer"


@dataclass(frozen=True, kw_only=True)
class Text(Omissible):
    ctype: str = "const char *"
    kind = "TEXT"
    field_type = "const char *"
