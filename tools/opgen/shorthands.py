"""Declarations that many operators share."""

from collections.abc import Mapping, Sequence

from tools.opgen.dtypes import Dtypes
from tools.opgen.formulas import Elementwise
from tools.opgen.operators import InPlace, Operator, Require
from tools.opgen.parameters import Input, Output, Parameter

CONST_TENSOR = "const aclTensor *"


def unary(
    name: str,
    doc: str,
    elementwise: Elementwise | Mapping[str, Elementwise] | None,
    dtypes: Dtypes,
    *,
    to: Dtypes | None = None,
    options: Sequence[Parameter] = (),
    names: tuple[str, str] = ("self", "out"),
    const_out: bool = False,
    header: str = "",
    requires: Sequence[Require] = (),
    inplace: InPlace | None = None,
) -> Operator:
    """One input, its `options`, and an output of its shape: of any dtype in `to`, or else of the input's."""
    if isinstance(elementwise, Elementwise) and elementwise.integers_as_float:
        doc += " Integers and BOOL are computed in FLOAT."
    output = Output(
        names[1],
        dtypes=to or dtypes,
        dtype_of="" if to else names[0],
        shape_of=names[0],
        ctype=CONST_TENSOR if const_out else Output.ctype,
    )
    return Operator(
        name,
        doc=doc,
        header=header,
        params=[Input(names[0], dtypes=dtypes), *options, output],
        elementwise=elementwise,
        requires=requires,
        inplace=inplace,
    )


def function(name: str, operand: str = "self", complex: str = "") -> Elementwise:
    """A function that <tgmath.h> and base/vector_math.h both have."""
    call = f"{name}({operand})"
    return Elementwise(call, vector=f"vec_{call}", complex=complex, integers_as_float=True)
