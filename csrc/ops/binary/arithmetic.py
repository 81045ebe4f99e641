from tools.opgen import *
from tools.opgen.shorthands import CONST_REF, binary

ADD, SUB, RSUB = "self + alpha * other", "self - alpha * other", "other - alpha * self"
SUMMABLE = FLOAT | FLOAT16 | INT8 | INT32 | UINT8
FOREACH = CORE_FLOATS | INT32
NUMBERS = REAL | COMPLEX
MULTIPLIABLE = REAL - INT16


def with_alpha(name: str, expression: str, dtypes: Dtypes, inplace: InPlace | None) -> list[Operator]:
    alpha = [Scalar("alpha", dtypes=EVERY)]
    return [
        binary(
            name,
            f"{expression}, with broadcasting.",
            Elementwise(expression, castable=["alpha"]),
            dtypes,
            options=alpha,
            inplace=inplace,
        ),
        binary(
            f"{name}s",
            f"{expression}, where other is a scalar.",
            Elementwise(expression, scalars="adds", castable=["alpha"]),
            dtypes,
            scalar="other",
            options=alpha,
            header=name.lower(),
            inplace=inplace,
        ),
    ]


# From the nearer end, so that weights of 0 and 1 give the ends exactly.
LERP = Elementwise(
    "(weight < (T)0.5) & (weight > (T)-0.5) ? self + weight * (end - self) : end + (weight - 1) * (end - self)"
)

DECLARATIONS = [
    *with_alpha("Add", ADD, STANDARD, CONST_REF),
    *with_alpha("Sub", SUB, STANDARD, InPlace()),
    *with_alpha("Rsub", RSUB, NUMBERS, None),
    binary(
        "AddRelu",
        f"{ADD}, or 0 where that is negative.",
        {"fused": Elementwise(f"{ADD} < 0 ? 0 : {ADD}", castable=["alpha"])},
        REAL - DOUBLE,
        options=[Scalar("alpha", ctype="aclScalar *")],
        inplace=InPlace(),
    ),
    binary("Mul", "self * other, with broadcasting.", Elementwise("self * other"), STANDARD, inplace=InPlace()),
    binary(
        "Muls",
        "self * other, where other is a scalar.",
        Elementwise("self * other", scalars="muls", exact=["other"]),
        STANDARD,
        scalar="other",
        header="mul",
        inplace=InPlace(),
    ),
    Operator(
        "Addcmul",
        doc="self + value * tensor1 * tensor2, with broadcasting.",
        params=[
            *(Input(name, dtypes=MULTIPLIABLE) for name in ("self", "tensor1", "tensor2")),
            Scalar("value"),
            Output("out", dtypes=MULTIPLIABLE),
        ],
        elementwise=Elementwise("self + value * tensor1 * tensor2"),
        inplace=CONST_REF,
    ),
    Operator(
        "Lerp",
        doc="self + weight * (end - self), with broadcasting.",
        header="lerp_tensor",
        params=[
            Input("self", dtypes=CORE_FLOATS),
            Input("end", dtypes=CORE_FLOATS, dtype_of="self"),
            Input("weight", dtypes=CORE_FLOATS, dtype_of="self"),
            Output("out", dtypes=CORE_FLOATS, dtype_of="self"),
        ],
        elementwise=LERP,
        inplace=InPlace(),
    ),
    Operator(
        "Lerps",
        doc="self + weight * (end - self), where weight is a scalar.",
        header="lerp_scalar",
        params=[
            Input("self", dtypes=CORE_FLOATS),
            Input("end", dtypes=CORE_FLOATS, dtype_of="self"),
            Scalar("weight"),
            Output("out", dtypes=FLOATS),
        ],
        elementwise=LERP,
        inplace=InPlace(),
    ),
    Formula("AddN", "self + other", operands=["self", "other"], dtypes=SUMMABLE),
    Formula("Rectify", "self < 0 ? 0 : self", operands=["self"], dtypes=INT8 | INT16),
    Operator(
        "Sum",
        doc="The element-wise sum of tensors that broadcast together. aclnnReduceSum sums along axes.",
        params=[InputList("tensors", dtypes=SUMMABLE, dtype_of="out"), Output("out", dtypes=SUMMABLE)],
    ),
    Operator(
        "ForeachMulScalar",
        doc="Multiplies each tensor of a list by one number.",
        params=[
            InputList("x", dtypes=FOREACH),
            Input("scalar", dtypes=FOREACH - BF16, doc="One element, of the dtype of x; FLOAT if that is BF16."),
            OutputList(
                "out",
                dtypes=FOREACH,
                dtype_of="x",
                ctype="const aclTensorList *",
                doc="For each tensor of x, one with at least as many elements.",
            ),
        ],
        single_kernel=True,
    ),
    *(EmptyHeader(f"foreach_{name}_scalar") for name in ("add", "sub", "div")),
]
