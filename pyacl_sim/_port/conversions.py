"""C++'s conversions. One is written out only where the value could change."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from pyacl_sim._port import storage
from pyacl_sim._port.context import Context
from pyacl_sim._port.tree import Node, Untranslatable
from pyacl_sim._port.types import BOOL, DOUBLE, HALF, SIZE, Type
from pyacl_sim._port.usage import points_at_object
from pyacl_sim._port.values import Precedence, Value, call, infix, whole


def number(cx: Context, constant: int | float, type: Type, spelled: str = "") -> Value:
    """A literal. `spelled` is used if it means the same."""
    if type.kind == "bool":
        return whole(int(bool(constant)), type, str(bool(constant)))
    if type.is_integer:
        return whole(int(constant), type, spelled)
    with np.errstate(over="ignore"):
        exact = float(np.float32(constant)) if type.is_single else float(constant)
    sign = "-" if math.copysign(1, exact) < 0 else ""
    if not math.isfinite(exact):
        text = f"{sign}{cx.module('math')}.{'nan' if math.isnan(exact) else 'inf'}"
    else:
        spellings = [spelled, repr(float(str(np.float32(exact)))) if type.is_single else "", repr(exact)]
        text = next(
            each for each in spellings if each and (np.float32(float(each)) if type.is_single else float(each)) == exact
        )
    return Value(text, type, Precedence.UNARY if sign else Precedence.ATOM, literal=exact, loose=type.is_single)


def wrapped(cx: Context, value: Value, type: Type) -> Value:
    """An integer, brought into the type's range if it may lie outside."""
    low, high = value.bounds
    if type.limits[0] <= low and high <= type.limits[1]:
        return replace(value, type=type, known=(low, high))
    result = call(cx.support(type.width_name), value, type=type)
    return replace(result, bare=replace(value, type=type, known=(low, high)), negative=type.signed)


def convert(cx: Context, value: Value, type: Type, written: Node | None = None) -> Value:
    source = value.type
    if source == type:
        return value
    if type.kind == "bool":
        return _to_bool(cx, value)
    if type.is_integer and source.is_integer:
        return _between_integers(cx, value, type)
    if type.is_integer and source.kind == "float":
        if value.literal is not None and type.limits[0] <= value.literal <= type.limits[1]:
            return whole(int(value.literal), type)
        convert_with = "int" if type.signed and type.bits >= 32 else cx.support(type.width_name)
        exact = value if value.literal is None else storage.settled(cx, value)
        return replace(call(convert_with, exact, type=type), negative=type.signed)
    if type.kind == "float" and (source.is_integer or source.kind == "float"):
        return _to_float(cx, value, type)
    if type.kind == "complex" and source.is_number:
        return call(storage.dtype(cx, type), value, type=type)
    if type.is_integer and source.kind == "pointer":
        return wrapped(cx, call(cx.support("address"), storage.lasting(cx, value), type=SIZE), type)
    if type.kind in ("pointer", "function", "null") and (source.kind == "null" or value.literal == 0):
        return Value("None", type)
    if type.kind == "pointer":
        return _to_pointer(cx, value, type, written)
    if type.kind == "string" and source.kind in ("pointer", "array"):
        return text_of(cx, value).retyped(type)
    if type.kind == "void" or type.kind == source.kind == "std" or type.kind == source.kind == "pair":
        return value
    if type.is_sequence and source.is_sequence and type.item == source.item:
        return value.retyped(type)
    raise Untranslatable(f"the conversion from `{source.spelling}` to `{type.spelling}`")


def is_string_literal(value: Value) -> bool:
    return value.precedence == Precedence.ATOM and value.text[0] == value.text[-1] in "'\""


def text_of(cx: Context, value: Value) -> Value:
    """A `char*` or a string as a `str`."""
    if value.type.kind == "string" or value.is_str or is_string_literal(value):
        return value
    return call(cx.support("c_str"), value, type=value.type)


def _to_bool(cx: Context, value: Value) -> Value:
    if value.literal is not None:
        return number(cx, value.literal, BOOL)
    if is_string_literal(value):
        return number(cx, True, BOOL)
    if value.type.is_buffer and value.box:
        value = Value(value.box, value.type)
    elif value.type.kind == "pointer" and (value.host or not value.type.is_handle):
        null = Value("None", value.type)
        return replace(infix(value, "is not", null, BOOL), opposite=infix(value, "is", null, BOOL))
    tested = value.bare if value.bare is not None and value.bare.type.kind == "bool" else value
    return tested if tested.type.kind == "bool" else Value(f"bool({value})", BOOL, bare=value)


def _between_integers(cx: Context, value: Value, type: Type) -> Value:
    source = value.type
    if value.literal is not None:
        low, high = type.limits
        fits = low <= value.literal <= high and source.kind != "bool"
        return value.retyped(type) if fits else whole((int(value.literal) - low) % (high - low + 1) + low, type)
    if source.kind == "bool":
        return Value(f"int({value})", type, known=(0, 1), bare=value)
    if value.bare is not None and value.bare.type == source and type.bits <= source.bits:
        value = value.bare  # Wrapping once is enough.
    elif type.bits == 64 and not value.negative and not value.narrow and value.bounds[0] != value.bounds[1]:
        # Sizes go back and forth between signed and unsigned all the time, and are taken to be sizes.
        low, high = value.bounds
        return replace(value, type=type, known=(max(low, type.limits[0]), min(high, type.limits[1])), bare=None)
    return wrapped(cx, replace(value, bare=None), type)


def _to_float(cx: Context, value: Value, type: Type) -> Value:
    if type == HALF:
        source = storage.settled(cx, value)
        return Value(f"{cx.numpy('float16')}({source})", type, bare=source)
    if value.literal is not None:
        is_spelled = value.type.kind == "float" and math.isfinite(value.literal) and "(" not in value.text
        literal = number(cx, value.literal, type, value.text if is_spelled else "")
        if not value.loose or literal.text == value.text:
            return replace(literal, bare=value) if value.type.kind == "int" and abs(value.literal) < 2**53 else literal
    if value.loose and value.literal is None:
        return Value(value.text, DOUBLE)
    source = storage.settled(cx, value) if value.loose else value
    function = cx.numpy("float32") if type.is_single else "float"
    return Value(f"{function}({source})", type, bare=source)


def _to_pointer(cx: Context, value: Value, type: Type, written: Node | None) -> Value:
    source = value.type
    if source.kind == "array":
        pointer = storage.into(value, None, Type("pointer", bits=64, arguments=source.arguments))
        return pointer.retyped(type) if source.item == type.item else _to_pointer(cx, pointer, type, written)
    if source.kind not in ("pointer", "int"):
        raise Untranslatable(f"the conversion from `{source.spelling}` to `{type.spelling}`")
    if source == type or value.text == "None":
        return value.retyped(type)
    if type.is_buffer:
        origin = storage.lasting(cx, value)
        result = call(cx.support("view"), origin, storage.dtype(cx, type.item, written), type=type)
        return replace(result, bare=value if source.is_handle else None)
    if type.is_handle and source.kind == "pointer" and not source.is_handle:
        return _to_void_pointer(cx, value, type)
    if type.is_handle or (source.kind == "pointer" and source.item.kind == type.item.kind == "pointer"):
        return value.retyped(type)
    if source.is_handle and points_at_object(type) and not storage.is_ctypes_record(cx, type.item):
        return Value(value.text, type, cell=True)
    raise Untranslatable(f"the conversion from `{source.spelling}` to `{type.spelling}`")


def _to_void_pointer(cx: Context, value: Value, type: Type) -> Value:
    item, base = value.type.item.innermost, value.base or value
    if base.bare is not None and base.bare.type.is_handle:  # It was a void* before: no array is needed.
        if value.offset is None:
            return base.bare.retyped(type)
        offset = value.offset if item.bits == 8 else infix(value.offset, "*", whole(item.bits // 8), SIZE)
        return infix(call(cx.support("address"), base.bare, type=SIZE), "+", offset, type)
    if item.is_number or (value.cell and (item.kind == "pointer" or storage.is_ctypes_record(cx, item))):
        if is_string_literal(value):
            raise Untranslatable("the bytes of a string")
        return Value(value.box or value.text, type, host=True)
    if value.cell and item.kind == "record":
        return Value(value.text, type)
    raise Untranslatable(f"the bytes of `{value.type.item.spelling}`")
