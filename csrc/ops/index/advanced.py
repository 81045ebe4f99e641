from tools.opgen import *

INDICES = InputList(
    "indices",
    dtypes=INDEX | BOOL,
    doc="They address the leading axes in order, and broadcast together. A negative index counts from the end, and one "
    "out of range is a kernel fault. A BOOL tensor is a mask over as many axes as it has, and counts as a vector of "
    "its true elements' positions.",
)

DECLARATIONS = [
    Operator(
        "Index",
        doc="self[indices], as in NumPy. Phase 2 does not wait: if the masks select more or fewer elements than the "
        "shape of out says, that is a kernel fault.",
        params=[Input("self", dtypes=REAL_AND_BOOL), INDICES, Output("out", dtypes=REAL_AND_BOOL, dtype_of="self")],
    ),
    Operator(
        "IndexPutImpl",
        doc="selfRef[indices] = values, as in NumPy. Where indices repeat, the last value stays here, but any may on a "
        "card.",
        params=[
            InOut("selfRef", dtypes=REAL_AND_BOOL),
            INDICES,
            Input(
                "values",
                dtypes=REAL_AND_BOOL,
                dtype_of="selfRef",
                doc="It broadcasts to what the indices select. Where a mask decides that, a misfit is a kernel fault.",
            ),
            Flag("accumulate", doc="Adds each value, however often its index occurs."),
            Flag("unsafe", doc="The indices are checked either way."),
        ],
    ),
]
