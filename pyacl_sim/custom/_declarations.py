"""An operator's declaration. It is validated as it is made, so that the traceback of a mistake shows its line."""

import enum
import inspect
import keyword
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, NamedTuple

MAX_RANK = 8
MAX_PARAMETERS = 32
MAX_NAME_LENGTH = 48
INT64_RANGE = range(-(2**63), 2**63)

# A parameter's name appears in a header for C and C++, before those of phase 1's own.
_RESERVED = re.compile(
    "workspaceSize|executor|alignas|alignof|asm|auto|bitand|bitor|bool|case|catch|char|compl|concept|const|constexpr"
    "|decltype|default|delete|do|double|enum|explicit|export|extern|false|float|friend|goto|inline|int|long|mutable"
    "|namespace|new|noexcept|nullptr|operator|private|protected|public|register|requires|restrict|short|signed|sizeof"
    "|static|struct|switch|template|this|throw|true|typedef|typeid|typename|typeof|union|unsigned|using|virtual|void"
    "|volatile|xor|NULL|errno|linux|unix|u?int64_t|acl[A-Z].*|aclnn.*|aclsim.*"
)


class OperatorError(Exception):
    """A declaration is wrong, or a kernel cannot be built."""


class Dtypes(enum.Flag):
    """A set of dtypes, made with |. Each has the bit of its aclDataType."""

    FLOAT = 1 << 0
    FLOAT16 = 1 << 1
    INT8 = 1 << 2
    INT32 = 1 << 3
    UINT8 = 1 << 4
    INT16 = 1 << 6
    UINT16 = 1 << 7
    UINT32 = 1 << 8
    INT64 = 1 << 9
    UINT64 = 1 << 10
    DOUBLE = 1 << 11
    BOOL = 1 << 12
    COMPLEX64 = 1 << 16
    COMPLEX128 = 1 << 17
    BF16 = 1 << 27


NO_DTYPES = Dtypes(0)


class TensorInfo(NamedTuple):
    """What phase 1 knows of a tensor. The dtype is NumPy's."""

    shape: tuple[int, ...]
    dtype: Any


def require(condition: object, subject: object, problem: str) -> None:
    if not condition:
        raise OperatorError(f"{subject}: {problem}")


def _require_name(name: object, pattern: str, subject: str, rule: str) -> None:
    is_valid = isinstance(name, str) and len(name) <= MAX_NAME_LENGTH and re.fullmatch(pattern, name)
    require(is_valid, subject, f"the name {name!r} must be {rule}, and at most {MAX_NAME_LENGTH} characters long")


@dataclass(frozen=True)
class Parameter:
    name: str
    _: KW_ONLY
    doc: str = ""

    _kind: ClassVar[str]  # as csrc/nnop/custom_entries.c calls it
    _type: ClassVar[str]  # in phase 1's prototype
    _field: ClassVar[str]  # in a C kernel's arguments
    _member: ClassVar[str] = "pointer"  # of aclsimValue
    _is_read: ClassVar[bool] = False
    _is_written: ClassVar[bool] = False

    def __post_init__(self) -> None:
        kind = type(self).__name__
        _require_name(self.name, r"[A-Za-z][A-Za-z0-9_]*", kind, "a C identifier that begins with a letter")
        is_taken = keyword.iskeyword(self.name) or _RESERVED.fullmatch(self.name)
        require(not is_taken, kind, f"the name {self.name!r} has a meaning in C, C++, Python or phase 1 already")
        require(isinstance(self.doc, str), self.name, "doc must be a string")
        for option, target in relations(self).items():
            require(isinstance(target, str), self.name, f'{option} takes the name of a tensor, as in {option}="x"')
        low, high = self._bounds()
        for bound in (low, high):
            require(type(bound) is int and bound in INT64_RANGE, self.name, f"{bound!r} is not a 64-bit integer")
        require(low <= high, self.name, f"nothing is at least {low} and at most {high}")

    def _bounds(self) -> tuple[int, int]:
        """Of a rank, a length or a value."""
        return INT64_RANGE[0], INT64_RANGE[-1]


@dataclass(frozen=True, kw_only=True)
class TensorParameter(Parameter):
    dtypes: Dtypes = NO_DTYPES  # It must be given; the default lets the message say how.
    dtype_of: str = ""
    shape_of: str = ""
    rank: int | None = None
    min_rank: int = 0
    max_rank: int = MAX_RANK
    optional: bool = False
    as_dtype: Dtypes | None = None

    _kind = "tensor"
    _type = "aclTensor *"
    _field = "const aclsimTensor *"

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.dtypes is not NO_DTYPES, self.name, "say which dtypes it accepts, as in dtypes=FLOAT | FLOAT16")
        is_set = isinstance(self.dtypes, Dtypes)
        require(is_set, self.name, f"dtypes must be a set such as FLOAT | FLOAT16, not {self.dtypes!r}")
        is_one = self.as_dtype is None or self.as_dtype in list(Dtypes)
        require(is_one, self.name, f"as_dtype must be one dtype, such as FLOAT, not {self.as_dtype!r}")
        is_range = (self.min_rank, self.max_rank) != (0, MAX_RANK)
        require(self.rank is None or not is_range, self.name, "give either rank, or min_rank and max_rank")
        low, high = self._bounds()
        require(low >= 0 and high <= MAX_RANK, self.name, f"a rank must be from 0 to {MAX_RANK}")

    def _bounds(self) -> tuple[int, int]:
        return (self.min_rank, self.max_rank) if self.rank is None else (self.rank, self.rank)


class Input(TensorParameter):
    """A tensor that the kernel reads."""

    _type = "const aclTensor *"
    _is_read = True


class Output(TensorParameter):
    """A tensor of which the kernel writes every element."""

    _is_written = True


class InOut(TensorParameter):
    """A tensor that the kernel reads and changes."""

    _is_read = _is_written = True


@dataclass(frozen=True, kw_only=True)
class Int(Parameter):
    """An int64_t."""

    min: int = INT64_RANGE[0]
    max: int = INT64_RANGE[-1]

    _kind = "int"
    _type = _field = "int64_t "
    _member = "integer"

    def _bounds(self) -> tuple[int, int]:
        return self.min, self.max


@dataclass(frozen=True, kw_only=True)
class Axis(Parameter):
    """An axis of a tensor. The caller may count from the back; the kernel gets it counted from the front."""

    of: str

    _kind = "axis"
    _type = _field = "int64_t "
    _member = "integer"


class Real(Parameter):
    """A double."""

    _kind = _member = "real"
    _type = _field = "double "


class Flag(Parameter):
    """A bool."""

    _kind = "flag"
    _type = _field = "bool "
    _member = "integer"


@dataclass(frozen=True, kw_only=True)
class Ints(Parameter):
    """An aclIntArray."""

    min_length: int = 0
    max_length: int = INT64_RANGE[-1]
    optional: bool = False

    _kind = "ints"
    _type = "const aclIntArray *"
    _field = "const aclsimInts *"

    def _bounds(self) -> tuple[int, int]:
        return self.min_length, self.max_length


@dataclass(frozen=True, kw_only=True)
class Text(Parameter):
    """A string."""

    optional: bool = False

    _kind = "text"
    _type = _field = "const char *"


def relations(parameter: Parameter) -> dict[str, str]:
    """The options that may name another parameter."""
    return {option: getattr(parameter, option, "") for option in ("dtype_of", "shape_of", "of")}


@dataclass(frozen=True)
class Operator:
    """`name` leaves out the prefix aclnn. `kernel` is a Python function, or the path of a C source."""

    name: str
    _: KW_ONLY
    params: Sequence[Parameter]
    kernel: Callable[..., Any] | str | os.PathLike[str]
    check: Callable[..., object] | None = None
    ignore_strides: bool = False
    doc: str = ""

    def __post_init__(self) -> None:
        _require_name(self.name, r"[A-Z][A-Za-z0-9]*", "Operator", "letters and digits, as in MyOp for aclnnMyOp")
        is_taken = self.name in ("Init", "Finalize") or self.name.endswith("GetWorkspaceSize")
        require(not is_taken, self.name, f"aclnn{self.name} cannot be the name of an operator")
        require(isinstance(self.doc, str), self.name, "doc must be a string")
        is_list = isinstance(self.params, Sequence) and all(isinstance(each, Parameter) for each in self.params)
        require(is_list, self.name, "params must be a list of Input, Output, Int and their kin")
        object.__setattr__(self, "params", tuple(self.params))
        self._validate_parameters()
        self._validate_kernel()

    def _validate_parameters(self) -> None:
        require(len(self.params) <= MAX_PARAMETERS, self.name, f"at most {MAX_PARAMETERS} parameters are accepted")
        require(any(each._is_written for each in self.params), self.name, "it needs an Output or an InOut")
        names = [each.name for each in self.params]
        tensors = {each.name: each for each in self.params if isinstance(each, TensorParameter)}
        for parameter in self.params:
            require(names.count(parameter.name) == 1, self.name, f"two parameters are named {parameter.name}")
            for option, target in relations(parameter).items():
                others = [name for name in tensors if name != parameter.name]
                listed = ", ".join(others) or "none"
                require(
                    target in others or (target == "" and (option != "of" or not isinstance(parameter, Axis))),
                    self.name,
                    f"{parameter.name} has {option}={target!r}, but the other tensors are {listed}",
                )
            if isinstance(parameter, Axis):
                problem = f"{parameter.name} is an axis of {parameter.of}, which may then not be optional"
                require(not tensors[parameter.of].optional, self.name, problem)
            elif isinstance(parameter, TensorParameter) and parameter.dtype_of:
                problem = (
                    f"{parameter.name} must have the dtype of {parameter.dtype_of}, but accepts none of its dtypes"
                )
                require(parameter.dtypes & tensors[parameter.dtype_of].dtypes, self.name, problem)

    def _validate_kernel(self) -> None:
        if not callable(self.kernel):
            is_source = isinstance(self.kernel, str | os.PathLike) and os.fspath(self.kernel).endswith(".c")
            require(is_source, self.name, f"kernel must be a function or the path of a .c file, not {self.kernel!r}")
            require(
                self.check is None, self.name, "a kernel in C makes its checks in its tiling function, not in check"
            )
            return
        self._require_takes("kernel", self.kernel, [each for each in self.params if not isinstance(each, Output)])
        if self.check is not None:
            require(callable(self.check), self.name, f"check must be a function, not {self.check!r}")
            self._require_takes("check", self.check, self.params)

    def _require_takes(self, role: str, function: Callable[..., object], parameters: Sequence[Parameter]) -> None:
        names = [each.name for each in parameters]
        try:
            inspect.signature(function).bind(*names)
        except TypeError as error:
            raise OperatorError(f"{self.name}: {role} is called with ({', '.join(names)}): {error}") from None
        except ValueError:
            pass  # Some built-in functions have no signature.
