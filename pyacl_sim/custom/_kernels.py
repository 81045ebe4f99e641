"""Runs a kernel that is written in Python, on a request of csrc/nnop/custom_python.c."""

import json
import struct
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyacl_sim._dtypes import numpy_dtype
from pyacl_sim.custom import _wire
from pyacl_sim.custom._declarations import Flag, Operator, OperatorError, Output, Parameter, Real, TensorInfo

MESSAGE_BYTES = 447  # ACLSIM_MAX_MESSAGE_SIZE, less the null
# In the order of the casting rule. NumPy gives bfloat16 the kind V.
KINDS = {"b": 0, "i": 1, "u": 1, "f": 2, "V": 2, "c": 3}

# Fills an array from a tensor's address.
Fetch = Callable[[int, NDArray[np.uint8]], object]


def answer(
    request: bytes, operators: Mapping[int, Operator], fetch: Fetch
) -> tuple[bytes, list[tuple[int, NDArray[np.uint8]]]]:
    """A message, which is empty on success, and then the address and the bytes of each tensor that is written."""
    key, runs, *given = json.loads(request)
    values = [_tensor(each, runs, fetch) if isinstance(each, dict) else each for each in given]
    try:
        if key not in operators:
            raise OperatorError("the declaration has changed since it was built; run `pyacl-sim build` again")
        operator = operators[key]
        values = [_plain(*pair) for pair in zip(operator.params, values, strict=True)]
        if runs:
            outputs = _run(operator, values)
            return b"", [(given[index]["address"], _bytes(array)) for index, array in outputs.items()]
        assert operator.check is not None
        if (verdict := operator.check(*values)) is not None:
            raise OperatorError(f"check returned {verdict!r}; it must raise ValueError to refuse, and return nothing")
    except BaseException as error:
        return message_for(error, is_refusal=not runs), []
    return b"", []


def message_for(error: BaseException, is_refusal: bool = False) -> bytes:
    text = str(error)
    if not (text and (isinstance(error, OperatorError) or (is_refusal and isinstance(error, ValueError)))):
        text = f"{type(error).__name__}{_place(error)}{': ' if text else ''}{text}"
    encoded = " ".join(text.replace("\0", " ").split()).encode(errors="replace")
    return encoded[:MESSAGE_BYTES].decode(errors="ignore").encode()


def _place(error: BaseException) -> str:
    """The innermost line in the file of the function that was called."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    return f" at {Path(own[-1].filename).name}:{own[-1].lineno} in {own[-1].name}" if own else ""


def _bytes(array: NDArray[Any]) -> NDArray[np.uint8]:
    return array.reshape(-1).view(np.uint8)


def _tensor(described: dict[str, Any], runs: bool, fetch: Fetch) -> NDArray[Any] | TensorInfo:
    """A tensor that is read is copied, so the kernel may keep it or change it."""
    info = TensorInfo(tuple(described["shape"]), numpy_dtype(described["dtype"]))
    if not runs or not described["use"] & _wire.READ:
        return info
    array = np.empty(info.shape, info.dtype)
    fetch(described["address"], _bytes(array))
    return array


def _plain(parameter: Parameter, value: Any) -> Any:
    if isinstance(parameter, Real):
        return struct.unpack("d", struct.pack("q", value))[0]
    if isinstance(parameter, Flag):
        return bool(value)
    if isinstance(value, str):
        return bytes.fromhex(value).decode(errors="surrogateescape")
    return tuple(value) if isinstance(value, list) else value


def _run(operator: Operator, values: list[Any]) -> dict[int, NDArray[Any]]:
    """The outputs that are present, by their place among the parameters."""
    assert callable(operator.kernel)
    written = {index: each.name for index, each in enumerate(operator.params) if each._is_written}
    wanted = {index: TensorInfo(each.shape, each.dtype) for index in written if (each := values[index]) is not None}
    returned = operator.kernel(*(values[i] for i, each in enumerate(operator.params) if not isinstance(each, Output)))
    if len(written) == 1 and not isinstance(returned, tuple):
        returned = (returned,)
    if not isinstance(returned, tuple | list) or len(returned) != len(written):
        got = f"{len(returned)} values" if isinstance(returned, tuple | list) else type(returned).__name__
        raise OperatorError(f"the kernel must return {', '.join(written.values())}, but returned {got}")
    results = dict(zip(written, returned, strict=True))
    return {index: _fitted(results[index], written[index], info) for index, info in wanted.items()}


def _fitted(result: object, name: str, wanted: TensorInfo) -> NDArray[Any]:
    array = np.asarray(result)
    if array.dtype.kind not in KINDS or array.dtype.names:
        raise OperatorError(f"the kernel must return an array of numbers for {name}, not {type(result).__name__}")
    if array.shape != wanted.shape:
        raise OperatorError(f"{name} has shape {list(wanted.shape)}, but the kernel returned {list(array.shape)}")
    if KINDS[array.dtype.kind] > KINDS[wanted.dtype.kind]:
        raise OperatorError(f"{name} is {wanted.dtype}, but the kernel returned {array.dtype}; convert it with astype")
    return np.ascontiguousarray(array, wanted.dtype)
