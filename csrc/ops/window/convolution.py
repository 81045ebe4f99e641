from tools.opgen import *


def pair(name: str) -> Ints:
    return Ints(name, min_length=2, max_length=2, doc="For H and W.")


DECLARATIONS = [
    Operator(
        "Convolution",
        doc="A convolution, or its transpose, over one, two or three spatial axes.",
        params=[
            Input(
                "input",
                dtypes=CORE_FLOATS,
                min_rank=3,
                max_rank=5,
                doc="[N, Cin, ...], in ACL_FORMAT_NCL, ACL_FORMAT_NCHW or ACL_FORMAT_NCDHW, as weight and output are.",
            ),
            Input(
                "weight",
                dtypes=CORE_FLOATS,
                doc="[Cout, Cin / groups, ...], or [Cin, Cout / groups, ...] when transposed.",
            ),
            Input("bias", dtypes=CORE_FLOATS, optional=True, doc="[Cout]."),
            Ints("stride", doc="One entry for each spatial axis."),
            Ints(
                "padding",
                doc="One entry for each spatial axis; or [left, right] for a forward convolution in 1-D, or [top, "
                "bottom, left, right] in 2-D.",
            ),
            Ints("dilation", doc="One entry for each spatial axis."),
            Flag("transposed"),
            Ints("outputPadding", doc="Read only when transposed. Each entry is below the stride or the dilation."),
            Int("groups", ctype="const int64_t", min=1),
            Output("output", dtypes=CORE_FLOATS),
            Int("cubeMathType", ctype="int8_t", min=0, max=4, doc="As for aclnnMatmul."),
        ],
    ),
    Operator(
        "Im2col",
        doc="The elements under each position of a sliding window, as the columns of a matrix.",
        params=[
            Input("self", dtypes=CORE_FLOATS, min_rank=3, max_rank=4, doc="[N, C, H, W] or [C, H, W]."),
            pair("kernelSize"),
            pair("dilation"),
            pair("padding"),
            pair("stride"),
            Output(
                "out",
                ctype="const aclTensor *",
                dtypes=CORE_FLOATS,
                doc="[N, C * kH * kW, positions], without N if self lacks it.",
            ),
        ],
    ),
]
