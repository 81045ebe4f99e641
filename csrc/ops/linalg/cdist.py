from tools.opgen import *

DECLARATIONS = [
    Operator(
        "Cdist",
        doc="The p-norm distance between each row of x1 and each row of x2, over leading dimensions that broadcast.",
        params=[
            Input("x1", dtypes=CORE_FLOATS, dtype_of="out", min_rank=2, doc="[..., P, M]."),
            Input("x2", dtypes=CORE_FLOATS, dtype_of="out", min_rank=2, doc="[..., R, M]."),
            Real("p", ctype="float", doc="From 0 to infinity."),
            Int("compute_mode", doc="Must be 2 if p is 2. It never changes the result."),
            Output("out", dtypes=CORE_FLOATS, min_rank=2, doc="[..., P, R]."),
        ],
    ),
]
