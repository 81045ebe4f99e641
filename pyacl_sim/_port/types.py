"""C++ types, reduced to what decides their meaning in Python."""

from __future__ import annotations

from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Type:
    """A canonical C++ type. Two are equal if they differ only in `const` and `&`.

    `kind` is one of void, null, bool, int, float, complex, enum, pointer, array, vector, record,
    opaque (an incomplete struct), function, string, unique_ptr, shared_ptr, pair (any tuple), map, std, unknown.
    """

    kind: str
    name: str = ""
    bits: int = 0
    signed: bool = True
    arguments: tuple[Type, ...] = ()
    count: int | None = None
    const: bool = field(default=False, compare=False)
    reference: str = field(default="", compare=False)
    alias: str = field(default="", compare=False)
    """The ACL typedef through which it was written, such as `aclrtStream`."""
    spelling: str = field(default="", compare=False)

    @property
    def item(self) -> Type:
        """What a pointer points at, or a container holds."""
        return self.arguments[0]

    @property
    def value(self) -> Type:
        return replace(self, reference="", const=False)

    @property
    def is_integer(self) -> bool:
        return self.kind in ("bool", "int", "enum")

    @property
    def is_number(self) -> bool:
        return self.is_integer or self.kind in ("float", "complex")

    @property
    def is_single(self) -> bool:
        return self.kind == "float" and self.bits == 32

    @property
    def is_char(self) -> bool:
        return self.kind == "int" and self.bits == 8

    @property
    def is_c_string(self) -> bool:
        return self.kind == "pointer" and self.item.spelling == "const char"

    @property
    def is_sequence(self) -> bool:
        return self.kind in ("vector", "array")

    @property
    def is_smart(self) -> bool:
        return self.kind in ("unique_ptr", "shared_ptr")

    @property
    def is_scalar(self) -> bool:
        """Whether Python holds it in an immutable value, which needs a box to be shared."""
        return self.is_number or self.kind in ("pointer", "null", "string")

    @property
    def is_handle(self) -> bool:
        """Whether it is a pointer that is never followed: `void*` or an ACL handle."""
        return self.kind == "pointer" and self.item.kind in ("void", "opaque")

    @property
    def is_buffer(self) -> bool:
        """Whether it points at numbers."""
        return self.kind == "pointer" and self.item.is_number

    @property
    def is_mutable_reference(self) -> bool:
        return self.reference == "&" and not self.const

    @property
    def innermost(self) -> Type:
        """The element of a C array of any rank."""
        return self.item.innermost if self.kind == "array" else self

    @property
    def limits(self) -> tuple[int, int]:
        if self.kind == "bool":
            return 0, 1
        if self.signed:
            return -(1 << (self.bits - 1)), (1 << (self.bits - 1)) - 1
        return 0, (1 << self.bits) - 1

    @property
    def width_name(self) -> str:
        """The name that NumPy, ctypes and `pyacl_sim.cpp` share, such as `uint16`."""
        if self.kind == "bool":
            return "bool"
        if self.is_integer:
            return f"{'' if self.signed else 'u'}int{self.bits}"
        return f"{self.kind}{self.bits}"


def integer(bits: int, signed: bool = True) -> Type:
    return Type("int", bits=bits, signed=signed)


def pointer_to(item: Type) -> Type:
    return Type("pointer", bits=64, arguments=(item,))


def common_type(left: Type, right: Type) -> Type:
    """C's usual arithmetic conversions."""
    floats = [each for each in (left, right) if each.kind == "float"]
    if floats:
        return max(floats, key=lambda each: each.bits).value
    promoted = [INT if each.bits < 32 else integer(each.bits, each.signed) for each in (left, right)]
    return max(promoted, key=lambda each: (each.bits, not each.signed))


VOID = Type("void")
BOOL = Type("bool", bits=8, signed=False)
INT = integer(32)
INT64 = integer(64)
SIZE = integer(64, signed=False)
HALF = Type("float", bits=16)
FLOAT = Type("float", bits=32)
DOUBLE = Type("float", bits=64)
STRING = Type("string")
UNKNOWN = Type("unknown")
