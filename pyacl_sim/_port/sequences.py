"""Ranges of elements, which C++ gives as two iterators."""

from __future__ import annotations

from pyacl_sim._port import arithmetic, storage
from pyacl_sim._port.context import Context
from pyacl_sim._port.tree import Node
from pyacl_sim._port.types import INT64, Type
from pyacl_sim._port.values import Value, infix, length, whole


class Span:
    """The elements `base[start:stop]`."""

    def __init__(self, pointer: Value, stop: Value) -> None:
        self.base, self.start, self.stop = pointer.base or pointer, pointer.offset or whole(0), stop
        self.item = pointer.type.item.value

    @classmethod
    def counted(cls, cx: Context, first: Value, count: Value) -> Span:
        first = storage.as_array_pointer(cx, first)
        return cls(first, infix(first.offset, "+", count, INT64) if first.offset else count)

    @classmethod
    def between(cls, cx: Context, first_node: Node, last_node: Node) -> Span:
        first, last = (storage.as_array_pointer(cx, cx.value(each)) for each in (first_node, last_node))
        if (last.base or last).text == (first.base or first).text:
            return cls(first, last.offset or whole(0))
        return cls.counted(cx, first, arithmetic.binary(cx, last, "-", first, INT64))

    @property
    def count(self) -> Value:
        return self.stop if self.start.literal == 0 else infix(self.stop, "-", self.start, INT64)

    @property
    def place(self) -> str:
        """The slice, which can be assigned to."""
        stop = "" if self.stop.text == length(self.base, INT64).text else self.stop.text
        return f"{self.base.atom}[{'' if self.start.literal == 0 else self.start}:{stop}]"

    @property
    def items(self) -> Value:
        text = self.base.atom if self.place.endswith("[:]") else self.place
        return Value(text, Type("vector", arguments=(self.item,)), listed=self.base.listed)


def span(cx: Context, first: Node, last: Node) -> Value:
    return Span.between(cx, first, last).items
