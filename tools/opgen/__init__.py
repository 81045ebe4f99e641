"""The words in which operators are declared. See docs/adding-an-operator.md."""

# ruff: noqa: F401 (declarations import them from here)
from tools.opgen.dtypes import *
from tools.opgen.formulas import Elementwise, Formula
from tools.opgen.operators import EmptyHeader, Function, InPlace, Operator, Require
from tools.opgen.parameters import (
    Axes,
    Axis,
    Dtype,
    Flag,
    InOut,
    Input,
    InputList,
    Int,
    Ints,
    Output,
    OutputList,
    Real,
    Scalar,
    Text,
)
