from tools.opgen import *

DECLARATIONS = [
    Operator(
        "Cast",
        doc="Converts each element. A float goes to an integer toward zero, and NaN to 0. Integers wrap. "
        "A complex number goes to a real dtype by its real part.",
        params=[
            Input("self", dtypes=EVERY),
            Dtype("dtype", dtypes=EVERY),
            Output("out", dtypes=EVERY, dtype_of="dtype", shape_of="self"),
        ],
    ),
    Operator(
        "InplaceCopy",
        doc="Copies src into selfRef, broadcasting it and converting it as aclnnCast does.",
        header="copy",
        params=[
            InOut("selfRef", dtypes=EVERY, doc="It must be contiguous if either dtype is complex."),
            Input("src", dtypes=EVERY),
        ],
    ),
]
