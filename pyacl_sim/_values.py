"""The kinds of value that the C API has and Python lacks."""

import ctypes
import enum
from typing import ClassVar


class Status(int):
    """An aclError or aclnnStatus. It prints as its number, and its repr is its name."""

    __slots__ = ()
    _names: ClassVar[dict[int, str]] = {}

    @classmethod
    def _define(cls, name: str, value: int) -> "Status":
        cls._names.setdefault(value, name)
        return cls(value)

    @property
    def name(self) -> str:
        """The name of the constant, or the number if it has none."""
        return self._names.get(self) or str(self)

    def __repr__(self) -> str:
        return self.name

    def __str__(self) -> str:
        return int.__repr__(self)


class Enum(enum.IntEnum):
    """A C enum, which prints as its number in every version of Python."""

    def __str__(self) -> str:
        return int.__repr__(self)


class Handle(ctypes.c_void_p):
    """A variable that holds a handle. It is null at first, false while null, and compares by address."""

    def __eq__(self, other: object) -> bool:
        if isinstance(other, ctypes.c_void_p):
            return self.value == other.value
        return self.value is None if other is None else NotImplemented

    def __hash__(self) -> int:
        return hash(self.value)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({hex(self.value) if self.value else ''})"


class TypedHandle(Handle):
    """A pointer to a struct, which a C++ compiler does not let stand for another."""


class Held(int):
    """An address, with the Python object that must live for as long as the address is used."""

    owner: object


def hold(address: int, owner: object) -> Held:
    held = Held(address)
    held.owner = owner
    return held
