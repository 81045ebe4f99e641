"""Pointers and host memory.

A pointer is None, an address, a ctypes pointer or handle, `byref(variable)`, or a NumPy array that starts where
it points.
"""

import ctypes
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

_T = TypeVar("_T")
_BYREF: Any = type(ctypes.byref(ctypes.c_int()))
_POINTERS = (ctypes.c_void_p, ctypes._Pointer)
_UNKNOWN_EXTENT = 1 << 40
_allocations: dict[int, NDArray[np.uint8]] = {}


@dataclass
class Ref:
    """A variable that can be passed by reference, for the values that ctypes has no variable for, such as strings."""

    value: Any = None


class _Complex(ctypes.Structure):
    _number: ClassVar[Any]

    def __init__(self, value: complex = 0) -> None:
        super().__init__(value.real, value.imag)

    @property
    def value(self) -> Any:
        return self._number(complex(self.real, self.imag))

    @value.setter
    def value(self, value: complex) -> None:
        self.real, self.imag = value.real, value.imag


class c_complex64(_Complex):
    """A `std::complex<float>` whose address is taken."""

    _number = np.complex64
    _fields_ = (("real", ctypes.c_float), ("imag", ctypes.c_float))


class c_complex128(_Complex):
    """A `std::complex<double>` whose address is taken."""

    _number = np.complex128
    _fields_ = (("real", ctypes.c_double), ("imag", ctypes.c_double))


def sizeof(thing: Any) -> int:
    """The size in bytes of a NumPy type, scalar or array, or of a ctypes type or variable."""
    if isinstance(thing, np.ndarray | np.generic):
        return int(thing.nbytes)
    if isinstance(thing, np.dtype) or (isinstance(thing, type) and issubclass(thing, np.generic)):
        return np.dtype(thing).itemsize
    return ctypes.sizeof(thing)


def address(pointer: Any) -> int:
    """Where a pointer points, as a number; 0 if it is null."""
    if isinstance(pointer, np.ndarray):
        return int(pointer.ctypes.data)
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def _owner(pointer: Any) -> Any:
    """The Python object that holds the memory, if one does. The facade uses `_array` in the same way."""
    if isinstance(pointer, np.ndarray):
        while isinstance(pointer.base, np.ndarray):
            pointer = pointer.base
        return getattr(pointer.base, "_array", pointer)
    return pointer._obj if isinstance(pointer, _BYREF) else getattr(pointer, "_array", None)


def _view(start: int, owner: Any, dtype: DTypeLike) -> NDArray[Any]:
    extent = _UNKNOWN_EXTENT
    if owner is not None:
        first = address(owner) if isinstance(owner, np.ndarray) else ctypes.addressof(owner)
        if first <= start <= first + sizeof(owner):
            extent = first + sizeof(owner) - start
    memory: Any = (ctypes.c_char * extent).from_address(start)
    memory._array = owner
    return np.frombuffer(memory, dtype, extent // np.dtype(dtype).itemsize)


def view(pointer: Any, dtype: DTypeLike) -> Any:
    """`(T*)pointer`: an array over the same bytes, or None if the pointer is null.

    It ends where the memory does if Python owns it. Otherwise its length means nothing, as in C.
    """
    start = address(pointer)
    return _view(start, _owner(pointer), dtype) if start else None


def advance(pointer: NDArray[Any], count: int) -> NDArray[Any]:
    """`pointer + count`, also where a slice will not do: backwards, or to the very end."""
    return _view(address(pointer) + int(count) * pointer.itemsize, _owner(pointer), pointer.dtype)


def void_p(pointer: Any) -> ctypes.c_void_p:
    """`(void*)pointer`, which keeps the memory alive."""
    return store(ctypes.c_void_p(), pointer)


def deref(pointer: Any) -> Any:
    """The ctypes variable that a pointer points at: `deref(byref(x))` is `x`."""
    if isinstance(pointer, np.ndarray):
        return np.ctypeslib.as_ctypes_type(pointer.dtype).from_buffer(pointer.data)
    return pointer.contents if isinstance(pointer, ctypes._Pointer) else pointer._obj


def store(variable: _T, pointer: Any) -> _T:
    """`variable = pointer`, for a ctypes pointer or handle that others refer to. Returns the variable."""
    target: Any = variable
    ctypes.c_void_p.from_buffer(target).value = address(pointer)
    target._array = _owner(pointer)
    return variable


def copy(value: _T) -> _T:
    """A copy as C++ makes it: vectors and structs are copied member by member, and pointers are not followed."""
    held: Any = value
    result: Any = value
    if isinstance(held, _POINTERS):
        result = store(type(held)(), held)
    elif isinstance(held, ctypes._SimpleCData | ctypes.Structure | ctypes.Union):
        result = type(held).from_buffer_copy(held)
    elif isinstance(held, np.ndarray):
        result = held.copy() if held.base is None else held
    elif isinstance(held, list | tuple):
        result = type(held)(map(copy, held))
    elif hasattr(held, "__copy__"):
        result = held.__copy__()
    elif hasattr(held, "__dict__") and not isinstance(held, int) and type(held).__name__ != "function":
        result = object.__new__(type(held))
        vars(result).update({name: copy(member) for name, member in vars(held).items()})
    return result  # type: ignore[no-any-return]


def malloc(size: int) -> ctypes.c_void_p:
    """C's `malloc`. The bytes are zero."""
    block = np.zeros(size, np.uint8)
    _allocations[address(block)] = block
    return void_p(block)


def free(pointer: Any) -> None:
    """C's `free`."""
    _allocations.pop(address(pointer), None)


def _bytes(pointer: Any, count: int) -> NDArray[np.uint8]:
    memory = view(pointer, np.uint8)
    held = 0 if memory is None else len(memory)
    if held < count:
        raise ValueError(f"{count} bytes are accessed through a pointer to {held}")
    return memory[:count] if count else np.zeros(0, np.uint8)


def memcpy(destination: _T, source: Any, count: int) -> _T:
    """C's `memcpy` and `memmove`."""
    _bytes(destination, count)[:] = _bytes(source, count)
    return destination


def memset(destination: _T, value: int, count: int) -> _T:
    """C's `memset`."""
    _bytes(destination, count)[:] = value & 0xFF
    return destination


def memcmp(left: Any, right: Any, count: int) -> int:
    """C's `memcmp`: -1, 0 or 1."""
    first, second = _bytes(left, count).tobytes(), _bytes(right, count).tobytes()
    return (first > second) - (first < second)
