"""Random numbers, in the very sequences that the C library and libstdc++ give for a seed."""

import ctypes
from typing import Any

import numpy as np

from pyacl_sim.cpp._numbers import libm

_libc = ctypes.CDLL(None)


def rand() -> int:
    """C's `rand`."""
    return int(_libc.rand())


def srand(seed: int) -> None:
    """C's `srand`."""
    _libc.srand(ctypes.c_uint(seed))


class mt19937:
    """`std::mt19937`: call it for the next 32 bits."""

    def __init__(self, seed: int = 5489) -> None:
        self._state = np.random.RandomState(seed % 2**32)

    def __call__(self) -> int:
        return int(self._state.randint(2**32, dtype=np.uint32))

    def _fraction(self, real: Any) -> Any:
        """A number in [0, 1), from as many draws as `real` has bits for."""
        value = real(self()) / real(2**32)
        if real is not np.float32:
            value = value / 2**32 + self() / 2**32
        return min(value, real(1 - np.finfo(real).epsneg))


class uniform_real_distribution:
    """`std::uniform_real_distribution<real>`, where `real` is `np.float32` or `np.float64`."""

    def __init__(self, real: Any, low: float = 0, high: float = 1) -> None:
        self._real, self._low, self._high = real, real(low), real(high)

    def __call__(self, engine: mt19937) -> Any:
        return engine._fraction(self._real) * (self._high - self._low) + self._low


class normal_distribution:
    """`std::normal_distribution<real>`, by Marsaglia's polar method."""

    def __init__(self, real: Any, mean: float = 0, deviation: float = 1) -> None:
        self._real, self._mean, self._deviation = real, real(mean), real(deviation)
        self._pending: list[Any] = []

    def __call__(self, engine: mt19937) -> Any:
        real = self._real
        while not self._pending:
            x, y = (2 * engine._fraction(real) - 1 for _ in range(2))
            if 0 < (square := x * x + y * y) <= 1:
                logarithm = libm.logf(square) if real is np.float32 else libm.log(square)
                scale = np.sqrt(-2 * logarithm / square)
                self._pending = [x * scale, y * scale]
        return self._pending.pop() * self._deviation + self._mean


class uniform_int_distribution:
    """`std::uniform_int_distribution`, by Lemire's method, for up to 2**32 values."""

    def __init__(self, low: int, high: int) -> None:
        self._low, self._count = int(low), int(high) - int(low) + 1
        if not 0 < self._count <= 2**32:
            raise ValueError(f"[{low}, {high}] must hold between 1 and 2**32 values")

    def __call__(self, engine: mt19937) -> int:
        while True:
            value, remainder = divmod(engine() * self._count, 2**32)
            if remainder >= 2**32 % self._count:
                return self._low + value
