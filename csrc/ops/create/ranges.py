from tools.opgen import *

ENDS = [Scalar("start", dtypes=REAL_AND_BOOL), Scalar("end", dtypes=REAL_AND_BOOL)]


def stepping(name: str, reach: str, count: str) -> Operator:
    return Operator(
        name,
        doc=f"The numbers from start, step apart, {reach} end. For an integer out, all three are first truncated.",
        params=[
            *ENDS,
            Scalar("step", dtypes=REAL_AND_BOOL, doc="Not 0, and toward end."),
            Output("out", dtypes=FLOATS | INDEX, doc=f"Give it {count} elements. It is filled whatever its size."),
        ],
    )


DECLARATIONS = [
    stepping("Arange", "that come before", "ceil((end - start) / step)"),
    stepping("Range", "that do not pass", "floor((end - start) / step) + 1"),
    Operator(
        "Linspace",
        doc="Evenly spaced numbers from start to end, both included. For an integer out, the ends are truncated, "
        "and then each number.",
        params=[*ENDS, Int("steps", min=0, doc="The number of elements of out."), Output("out", dtypes=REAL)],
    ),
]
