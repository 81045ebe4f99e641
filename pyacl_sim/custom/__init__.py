"""Operators of your own, with a kernel in C or in Python. docs/custom-operators.md describes them."""

import os
from collections.abc import Sequence
from types import SimpleNamespace

from pyacl_sim.custom._declarations import (
    Axis,
    Dtypes,
    Flag,
    InOut,
    Input,
    Int,
    Ints,
    Operator,
    OperatorError,
    Output,
    Real,
    TensorInfo,
    Text,
)

FLOAT, FLOAT16, BF16, DOUBLE = Dtypes.FLOAT, Dtypes.FLOAT16, Dtypes.BF16, Dtypes.DOUBLE
INT8, INT16, INT32, INT64 = Dtypes.INT8, Dtypes.INT16, Dtypes.INT32, Dtypes.INT64
UINT8, UINT16, UINT32, UINT64 = Dtypes.UINT8, Dtypes.UINT16, Dtypes.UINT32, Dtypes.UINT64
BOOL, COMPLEX64, COMPLEX128 = Dtypes.BOOL, Dtypes.COMPLEX64, Dtypes.COMPLEX128

__all__ = [
    "BF16",
    "BOOL",
    "COMPLEX64",
    "COMPLEX128",
    "DOUBLE",
    "FLOAT",
    "FLOAT16",
    "INT8",
    "INT16",
    "INT32",
    "INT64",
    "UINT8",
    "UINT16",
    "UINT32",
    "UINT64",
    "Axis",
    "Dtypes",
    "Flag",
    "InOut",
    "Input",
    "Int",
    "Ints",
    "Operator",
    "OperatorError",
    "Output",
    "Real",
    "TensorInfo",
    "Text",
    "load",
]


def load(*declarations: Operator | str | os.PathLike[str], flags: Sequence[str] = ()) -> SimpleNamespace:
    """Makes operators callable in this process. Each argument is one, or a file with the list DECLARATIONS.

    The result has both phases of each under their C names. `flags` go to the compiler of kernels in C. Raises
    OperatorError if a declaration is wrong or a kernel does not compile.
    """
    if isinstance(flags, str):
        raise TypeError(f"flags must be a list of words, such as {flags.split()}")
    from pyacl_sim.custom import _files, _functions

    return SimpleNamespace(**_functions.define(_files.gather(declarations), flags))
