"""<chrono> and <ctime>. Durations and points in time are counts of nanoseconds."""

from __future__ import annotations

from pyacl_sim._port.context import Context, library
from pyacl_sim._port.conversions import convert
from pyacl_sim._port.tree import Node, Untranslatable
from pyacl_sim._port.types import DOUBLE, INT64
from pyacl_sim._port.values import Value, call, infix, whole


@library.of("now")
def _now(cx: Context, node: Node) -> Value:
    cx.provisos.same_chance = True
    return call(f"{cx.module('time')}.perf_counter_ns", type=node.type)


@library.of("duration_cast")
def _duration_cast(cx: Context, node: Node) -> Value:
    return cx.value(node.children[0]).retyped(node.type)


@library.of("std.count")
def _count(cx: Context, node: Node) -> Value:
    assert node.receiver is not None
    nanoseconds, unit = cx.value(node.receiver), node.receiver.type.arguments[1].count or 1
    symbol, type = ("//", INT64) if node.type.is_integer else ("/", DOUBLE)
    return convert(cx, infix(nanoseconds, symbol, whole(unit, text=f"{unit:_}"), type), node.type)


@library.of("time")
def _time(cx: Context, node: Node) -> Value:
    if cx.value(node.children[0]).text != "None":
        raise Untranslatable("`time` with a variable to set")
    cx.provisos.same_chance = True
    return call("int", f"{cx.module('time')}.time()", type=node.type)
