from tools.opgen import *
from tools.opgen.shorthands import CONST_REF, binary, unary

BITS = INTEGERS | BOOL
SHIFTABLE = INTEGERS | WIDE_UNSIGNED
SHIFT_LEFT = Elementwise("(uint64_t)shiftBits < 8 * sizeof self ? (T)((uint64_t)self << shiftBits) : 0")
SHIFT_LEFT_DOC = "self << shiftBits. A shift that is negative, or not below the width of the dtype, gives 0 here."
SHIFT_RIGHT = Elementwise(
    "input >> (shiftBits < 0 ? 0 : shiftBits < (T)(8 * sizeof input) ? shiftBits : (T)(8 * sizeof input) - 1)",
    unsigned="shiftBits < 64 ? input >> shiftBits : 0",
)


def bitwise(name: str, sign: str, dtypes: Dtypes, to: Dtypes, inplace: InPlace) -> Operator:
    doc = f"self {sign} other, bit by bit. On BOOL it is the logical operation."
    scalar = "other" * name.endswith("Scalar")
    return binary(
        f"Bitwise{name}", doc, Elementwise(f"self {sign} other"), dtypes, to=to, scalar=scalar, inplace=inplace
    )


DECLARATIONS = [
    bitwise("AndScalar", "&", BITS | UINT16, REAL_AND_BOOL | UINT16, CONST_REF),
    bitwise("AndTensor", "&", BITS | UINT16, BITS | WIDE_UNSIGNED, CONST_REF),
    bitwise("OrScalar", "|", BITS | UINT16, REAL_AND_BOOL | UINT16, InPlace()),
    bitwise("OrTensor", "|", BITS | WIDE_UNSIGNED, BITS | WIDE_UNSIGNED, InPlace()),
    bitwise("XorScalar", "^", BITS, REAL_AND_BOOL, InPlace()),
    bitwise("XorTensor", "^", BITS, REAL_AND_BOOL, InPlace()),
    unary("BitwiseNot", "Flips every bit. On BOOL it is the logical not.", Elementwise("~self", boolean="!self"), BITS),
    binary("LeftShift", SHIFT_LEFT_DOC, SHIFT_LEFT, SHIFTABLE, names=("self", "shiftBits")),
    binary(
        "LeftShifts",
        SHIFT_LEFT_DOC,
        SHIFT_LEFT,
        SHIFTABLE,
        scalar="shiftBits",
        names=("self", "shiftBits"),
        header="left_shift",
    ),
    binary(
        "RightShift",
        "input >> shiftBits, keeping the sign. A negative shift counts as 0.",
        SHIFT_RIGHT,
        SHIFTABLE,
        names=("input", "shiftBits"),
        shape_of="input",
    ),
]
