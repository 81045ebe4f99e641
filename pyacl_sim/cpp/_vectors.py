"""Changes to the length of a `std::vector`, which is a list or a NumPy array.

An array is resized in place, so that a function can grow its caller's. As in C++, that invalidates pointers into it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyacl_sim.cpp._memory import copy, view


def splice(vector: Any, start: int, stop: int, items: Any) -> None:
    """Replaces `vector[start:stop]` with `items`, however many: `assign`, `insert`, `erase` and `clear`."""
    if isinstance(vector, list):
        vector[start:stop] = list(items)
        return
    tail = np.concatenate([np.asarray(items, vector.dtype), vector[stop:]])
    vector.resize(start + len(tail), refcheck=False)
    vector[start:] = tail


def push_back(vector: Any, item: Any) -> None:
    """`vector.push_back(item)`."""
    splice(vector, len(vector), len(vector), [item])


def resize(vector: Any, count: int, fill: Any = 0) -> None:
    """`vector.resize(count, fill)`."""
    added = max(count - len(vector), 0)
    items = [copy(fill) for _ in range(added)] if isinstance(vector, list) else np.full(added, fill, vector.dtype)
    splice(vector, min(count, len(vector)), len(vector), items)


def padded(vector: ArrayLike, count: int) -> NDArray[Any]:
    """`vector` followed by zeros up to `count` elements, for a sample that reads past its end."""
    return np.pad(vector, (0, max(count - np.size(vector), 0)))


def padded_bytes(pointer: Any, size: int) -> Any:
    """`pointer` if `size` bytes lie there; otherwise a copy of those that do, followed by zeros."""
    held = view(pointer, np.uint8)
    if held is None or len(held) >= size:
        return pointer
    return padded(held, size) if len(held) else None  # An empty vector has no address.


def spilling(download: Callable[..., int], pointer: Any, room: int, source: Any, size: int, kind: int) -> int:
    """`aclrtMemcpy` for a sample that writes past the end of its destination. What does not fit is dropped."""
    held = view(pointer, np.uint8)
    roomy = padded(held, size)
    status = download(roomy, room, source, size, kind)
    held[:] = roomy[: len(held)]
    return status
