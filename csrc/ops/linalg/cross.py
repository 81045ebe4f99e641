from tools.opgen import *

DECLARATIONS = [
    Operator(
        "LinalgCross",
        doc="The cross products of vectors of three elements, in tensors that broadcast together.",
        params=[
            Input("self", dtypes=REAL | COMPLEX),
            Input("other", dtypes=REAL | COMPLEX, dtype_of="self"),
            Int("dim", doc="The axis of the result along which the vectors lie."),
            Output("out", dtypes=REAL | COMPLEX, dtype_of="self"),
        ],
    ),
]
