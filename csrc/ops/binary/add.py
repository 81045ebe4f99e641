from tools.opgen import *

ADD_SCALED = "self + alpha * other"
CONST_REF = InPlace(ctypes={"selfRef": "const aclTensor *"})

DECLARATIONS = [
    Operator(
        "Add",
        doc="self + alpha * other, with broadcasting.",
        params=[
            Input("self", dtypes=STANDARD),
            Input("other", dtypes=STANDARD),
            Scalar("alpha", dtypes=EVERY),
            Output("out", dtypes=STANDARD),
        ],
        elementwise=Elementwise(ADD_SCALED, castable=["alpha"]),
        inplace=CONST_REF,
    ),
    Operator(
        "Adds",
        doc="self + alpha * other, where other is a scalar.",
        header="add",
        params=[
            Input("self", dtypes=STANDARD),
            Scalar("other", dtypes=STANDARD),
            Scalar("alpha", dtypes=EVERY),
            Output("out", dtypes=STANDARD),
        ],
        elementwise=Elementwise(ADD_SCALED, promote=["self", "other"], scalars="adds", castable=["alpha"]),
        inplace=CONST_REF,
    ),
]
