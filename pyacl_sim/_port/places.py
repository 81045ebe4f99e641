"""`*`, `&` and `->`."""

from __future__ import annotations

from dataclasses import replace

from pyacl_sim._port import arithmetic, storage
from pyacl_sim._port.context import Context, library
from pyacl_sim._port.tree import Node, Untranslatable
from pyacl_sim._port.types import Type, pointer_to
from pyacl_sim._port.usage import ELEMENT_METHODS
from pyacl_sim._port.values import Value, call


def dereferenced(cx: Context, pointer: Value, type: Type) -> Value:
    if pointer.target is not None and pointer.target.type == type:
        return pointer.target
    if type.kind == "function":
        return pointer
    if not pointer.cell:
        value = storage.element(cx, pointer.base or pointer, pointer.offset or 0, type)
        return replace(value, base=pointer.base or pointer, offset=pointer.offset) if type.is_number else value
    if type.is_scalar:
        return storage.unboxed(cx, f"{cx.support('deref')}({pointer})", type)
    if storage.is_ctypes_record(cx, type):
        return call(cx.support("deref"), pointer, type=type)
    return storage.held(cx, pointer.text, type)


def object_of(cx: Context, node: Node) -> Value:
    """What stands before `.`, or what is pointed at before `->`."""
    value = cx.value(node)
    return dereferenced(cx, value, node.type.item) if node.type.kind == "pointer" else value


def address_of(cx: Context, node: Node) -> Value:
    type, pointer = node.type, pointer_to(node.type)
    if type.kind == "function":
        return cx.value(node)
    if node.kind == "UNARY_OPERATOR" and node.name == "*":
        return cx.value(node.children[0])
    if node.calls("operator[]") and node.receiver and node.receiver.type.kind == "string":
        if node.children[0].constant != 0:
            raise Untranslatable("a pointer into the middle of a string")
        return cx.value(node.receiver).retyped(pointer)
    place = None
    if node.kind == "ARRAY_SUBSCRIPT_EXPR":
        start, row = cx.value(node.children[0]), node.children[0].uncast
        if type.is_number and row.kind == "ARRAY_SUBSCRIPT_EXPR" and row.type.kind == "array":
            start = call(cx.support("view"), start, storage.dtype(cx, type), type=pointer)  # It runs on past its row.
        place = arithmetic.moved(cx, start, "+", cx.value(node.children[1]))
    elif node.calls(*ELEMENT_METHODS):
        place = library["ELEMENT POINTER"](cx, node)
    if place is not None and type.is_number:
        return place
    value = dereferenced(cx, place, type) if place is not None else cx.value(node)
    if type.is_number and value.base is not None:
        return storage.into(value.base, value.offset, pointer)
    if type.is_scalar:
        result = storage.by_reference(cx, value, pointer)
    elif storage.is_ctypes_record(cx, type):
        result = Value(f"{cx.ctypes('byref')}({value})", pointer, cell=True, target=value)
    else:
        result = Value(value.text, pointer, cell=True, target=value)
    return replace(result, base=place.base, offset=place.offset) if place is not None else result


def reference_to(cx: Context, node: Node) -> str:
    """The ctypes variable through which a reference to a scalar reads and writes."""
    value = cx.value(node)
    if value.box:
        return value.box
    if value.base is None or not node.type.is_number:
        raise Untranslatable(f"a reference to this `{node.type.spelling}`")
    return f"{cx.support('deref')}({storage.into(value.base, value.offset, pointer_to(node.type))})"
