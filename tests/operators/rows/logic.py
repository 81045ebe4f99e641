import torch
from table import Row


def shifts(name):
    def arguments(draw):
        values = draw.tensor()
        return {name: values, "shiftBits": draw.tensor(draw.broadcastable(values.shape), low=0, high=7)}

    return arguments


ROWS = [
    *(Row(f"aclnnLogical{name}", getattr(torch, f"logical_{name.lower()}")) for name in ("And", "Or", "Xor", "Not")),
    *(
        Row(f"aclnnBitwise{name}{kind}", getattr(torch, f"bitwise_{name.lower()}"))
        for name in ("And", "Or", "Xor")
        for kind in ("Scalar", "Tensor")
    ),
    Row("aclnnBitwiseNot", torch.bitwise_not),
    Row("aclnnLeftShift", torch.bitwise_left_shift, shifts("self")),
    Row("aclnnLeftShifts", torch.bitwise_left_shift, lambda draw: {"shiftBits": draw.integer(0, 7)}),
    Row("aclnnRightShift", torch.bitwise_right_shift, shifts("input")),
]
