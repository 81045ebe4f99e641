from tools.opgen import *

DECLARATIONS = [
    Operator(
        "Sin",
        doc="The sine of each element. Integers and BOOL are computed in FLOAT.",
        params=[Input("self", dtypes=STANDARD), Output("out", dtypes=FLOATS | COMPLEX)],
        elementwise=Elementwise("sin(self)", vector="vec_sin(self)", integers_as_float=True),
        inplace=InPlace(),
    ),
]
