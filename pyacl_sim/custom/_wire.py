"""A declaration as the text that csrc/nnop/custom_entries.c reads."""

import hashlib

from pyacl_sim.custom._declarations import Operator, Parameter, relations

VERSION = 1
READ, WRITTEN = 1, 2


def encode(operator: Operator) -> str:
    # The library counts a tensor that is both read and written twice.
    checked = [each.name for each in operator.params for _ in range(1 + (each._is_read and each._is_written))]
    words = [VERSION, f"aclnn{operator.name}", int(bool(operator.ignore_strides)), int(operator.check is not None)]
    words.append(len(operator.params))
    for parameter in operator.params:
        words += _fields(parameter)
        words += [checked.index(name) if name else -1 for name in relations(parameter).values()]
    return " ".join(map(str, words))


def fingerprint(operator: Operator) -> int:
    """Tells whether a file still declares what a library was built from."""
    return int.from_bytes(hashlib.sha256(encode(operator).encode()).digest()[:7], "big")


def _fields(parameter: Parameter) -> list[object]:
    dtypes, as_dtype = getattr(parameter, "dtypes", None), getattr(parameter, "as_dtype", None)
    return [
        parameter._kind,
        parameter.name,
        READ * parameter._is_read | WRITTEN * parameter._is_written,
        as_dtype.value.bit_length() - 1 if as_dtype else -1,
        int(bool(getattr(parameter, "optional", False))),
        dtypes.value if dtypes else 0,
        *parameter._bounds(),
    ]
