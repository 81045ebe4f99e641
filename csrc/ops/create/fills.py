from tools.opgen import *
from tools.opgen.shorthands import CONST_TENSOR

DECLARATIONS = [
    Operator(
        "InplaceZero",
        doc="Sets every element to 0.",
        header="zero",
        params=[InOut("selfRef", dtypes=STANDARD | UINT16)],
    ),
    Operator(
        "InplaceOne",
        doc="Sets every element to 1.",
        header="ones",
        params=[InOut("selfRef", dtypes=REAL_AND_BOOL, ctype=CONST_TENSOR)],
    ),
    Operator(
        "InplaceFillScalar",
        doc="Sets every element to value, cast to the dtype.",
        header="fill_scalar",
        params=[InOut("selfRef", dtypes=EVERY), Scalar("value", dtypes=EVERY)],
    ),
    Operator(
        "InplaceFillTensor",
        doc="Sets every element to the one in value, cast to the dtype.",
        header="fill_tensor",
        params=[InOut("selfRef", dtypes=STANDARD), Input("value", dtypes=STANDARD, doc="Of shape [] or [1].")],
    ),
    Operator(
        "InplaceFillDiagonal",
        doc="Sets the elements whose indices are all equal.",
        header="fill_diagonal",
        params=[
            InOut("selfRef", dtypes=REAL_AND_BOOL, min_rank=2, doc="Above rank 2, its dimensions are all equal."),
            Scalar("fillValue", doc="It must fit the dtype."),
            Flag("wrap", doc="In a tall matrix the diagonal starts again, one row after it ends."),
        ],
    ),
    Operator(
        "Eye",
        doc="A matrix with ones on its diagonal and zeros elsewhere.",
        params=[Int("n", min=0), Int("m", min=0), Output("out", dtypes=REAL_AND_BOOL - DOUBLE, doc="Of shape [n, m].")],
    ),
]
