"""C's integer conversions, division and mathematical functions."""

import ctypes
import ctypes.util
from collections.abc import Callable
from typing import Any, SupportsInt

import numpy as np


def _conversion(name: str) -> Callable[[SupportsInt], int]:
    ctype = getattr(ctypes, f"c_{name}")

    def convert(value: SupportsInt) -> int:
        return int(ctype(int(value)).value)

    convert.__name__ = convert.__qualname__ = name
    convert.__doc__ = f"`({name}_t)value`: drops any fraction, then wraps around."
    return convert


int8, int16, int32, int64 = (_conversion(f"int{bits}") for bits in (8, 16, 32, 64))
uint8, uint16, uint32, uint64 = (_conversion(f"uint{bits}") for bits in (8, 16, 32, 64))


def div(dividend: int, divisor: int) -> int:
    """C's `/` on integers, which rounds toward zero."""
    quotient = abs(int(dividend)) // abs(int(divisor))
    return quotient if (dividend < 0) == (divisor < 0) else -quotient


def rem(dividend: int, divisor: int) -> int:
    """C's `%`, whose result has the sign of the dividend."""
    return int(dividend) - int(divisor) * div(dividend, divisor)


def fdiv(dividend: float, divisor: float) -> float:
    """C's `/` on doubles, for which a divisor of zero gives an infinity or NaN."""
    with np.errstate(all="ignore"):
        return float(np.float64(dividend) / divisor)


class _Libm:
    """The C library's own functions of real numbers: `libm.exp(x)` is a float, `libm.expf(x)` an `np.float32`.

    NumPy's differ from them in the last bit, and those of `math` raise where C returns NaN.
    """

    def __getattr__(self, name: str) -> Callable[..., Any]:
        native = getattr(ctypes.CDLL(ctypes.util.find_library("m")), name)
        single = name.endswith("f") and name != "erf"
        real = native.restype = ctypes.c_float if single else ctypes.c_double
        second = {"ldexp": ctypes.c_int, "frexp": lambda pointer: pointer}.get(name[:5], real)

        def function(first: float, *others: Any) -> Any:
            result = native(real(first), *map(second, others))
            return np.float32(result) if single else result

        setattr(self, name, function)
        return function


libm = _Libm()
