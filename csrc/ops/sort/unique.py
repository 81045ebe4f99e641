from tools.opgen import *

RESIZES = (
    "No NaN equals another. Phase 2 waits for the stream and rewrites the shapes of the outputs, which "
    "aclGetViewShape then gives."
)
PACKED = "Size it for the case that nothing repeats. It is packed from its first element, whatever its strides."
SORTABLE = EVERY - COMPLEX
SELF = Input("self", dtypes=SORTABLE, doc="It must be contiguous.")
SORTED = Flag("sorted", doc="The result is sorted either way.")
RETURN_INVERSE = Flag("returnInverse", doc="If false, inverseOut is left alone.")
RETURN_COUNTS = Flag("returnCounts", doc="If false, countsOut is left alone.")
VALUES = Output("valueOut", dtypes=SORTABLE, dtype_of="self", doc=PACKED)
INVERSE = Output("inverseOut", dtypes=INT64, doc="Where each element is in valueOut. It has the shape of self.")

DECLARATIONS = [
    Operator(
        "Unique",
        doc=f"The different values, in ascending order. {RESIZES}",
        params=[SELF, SORTED, RETURN_INVERSE, VALUES, INVERSE],
    ),
    Operator(
        "Unique2",
        doc=f"The different values, in ascending order, and how often each occurs. {RESIZES}",
        params=[
            *(SELF, SORTED, RETURN_INVERSE, RETURN_COUNTS),
            *(VALUES, INVERSE, Output("countsOut", dtypes=INT64, doc=PACKED)),
        ],
    ),
    Operator(
        "UniqueConsecutive",
        doc=f"The first of each run of equal slices along a dimension, and the run's length. {RESIZES}",
        params=[
            Input("self", dtypes=EVERY),
            RETURN_INVERSE,
            RETURN_COUNTS,
            Int("dim", doc="An axis of self, or 1000 for the elements of the flattened tensor."),
            Output("valueOut", dtypes=EVERY, dtype_of="self", doc=PACKED),
            Output("inverseOut", dtypes=INDEX, doc="The run of each slice. With dim 1000 it has the shape of self."),
            Output("countsOut", dtypes=INDEX, dtype_of="inverseOut", doc=PACKED),
        ],
    ),
]
