from tools.opgen import *
from tools.opgen.shorthands import binary, unary

STORED = "as 1 or 0 in the dtype of out"


def logical(name: str, sign: str, doc: str, inplace: InPlace | None) -> Operator:
    rule = Elementwise(f"self {sign} other", compute_in=BOOL)
    return binary(f"Logical{name}", f"Whether {doc}, {STORED}.", rule, STANDARD, inplace=inplace)


DECLARATIONS = [
    logical("And", "&", "self and other are both non-zero", InPlace()),
    logical("Or", "|", "self or other is non-zero", InPlace()),
    logical("Xor", "^", "just one of self and other is non-zero", None),
    unary(
        "LogicalNot",
        f"Whether each element is zero, {STORED}.",
        Elementwise("!self", compute_in=BOOL),
        REAL_AND_BOOL,
        to=REAL_AND_BOOL,
        inplace=InPlace(),
    ),
]
