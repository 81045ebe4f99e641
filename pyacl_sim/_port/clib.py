"""The C library: <cmath>, <cstring> and <cstdlib>."""

from __future__ import annotations

import math
from dataclasses import replace

from pyacl_sim._port import storage
from pyacl_sim._port.context import NOTHING, Context, library
from pyacl_sim._port.conversions import convert, number, text_of
from pyacl_sim._port.tree import Node, Untranslatable
from pyacl_sim._port.types import BOOL, DOUBLE, SIZE
from pyacl_sim._port.usage import has_effects
from pyacl_sim._port.values import Value, call, infix, length

_REAL_FUNCTIONS = """
    sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc
    lgamma tgamma floor ceil trunc round rint nearbyint pow atan2 fmod remainder fmin fmax hypot copysign nextafter
    fdim fma ldexp frexp
"""
_ROUNDED_BY = {"lround": "round", "llround": "round", "lrint": "rint"}
_BASE_NAME = {f"{name}{suffix}": name for name in (*_REAL_FUNCTIONS.split(), *_ROUNDED_BY) for suffix in ("", "f")}


@library.of(*_BASE_NAME)
def _real_function(cx: Context, node: Node) -> Value:
    name = _BASE_NAME[node.name]
    is_single = node.children[0].type.is_single if name in _ROUNDED_BY else node.type.is_single
    given = [storage.unconverted(cx.value(each)) for each in node.children]
    # A float literal is exact only once it has been rounded.
    given = [each if is_single or each.literal is None else storage.settled(cx, each) for each in given]
    result = call(f"{cx.support('libm')}.{_ROUNDED_BY.get(name, name)}{'f' * is_single}", *given, type=node.type)
    return replace(call("int", result, type=node.type), negative=True) if name in _ROUNDED_BY else result


@library.of("abs", "labs", "llabs", "fabs", "fabsf")
def _absolute(cx: Context, node: Node) -> Value:
    if node.children[0].type.kind == "complex":
        return _polar(cx, node)
    result = call("abs", storage.settled(cx, convert(cx, cx.value(node.children[0]), node.type)), type=node.type)
    return replace(result, known=(0, node.type.limits[1])) if node.type.is_integer else result


@library.of("arg")
def _polar(cx: Context, node: Node) -> Value:
    if has_effects(node.children[0]):
        raise Untranslatable(f"`{node.name}` of a call's complex result")
    number = cx.value(node.children[0]).atom
    function = f"{cx.support('libm')}.{'atan2' if node.name == 'arg' else 'hypot'}{'f' * node.type.is_single}"
    return call(function, f"{number}.imag", f"{number}.real", type=node.type)


@library.of("real", "imag", "conj")
def _complex_part(cx: Context, node: Node) -> Value:
    return Value(f"{cx.value(node.children[0]).atom}.{node.name.replace('conj', 'conj()')}", node.type)


@library.of("nan", "nanf")
def _nan(cx: Context, node: Node) -> Value:
    return number(cx, math.nan, node.type)


@library.of("isnan", "isinf", "isfinite", "signbit")
def _classify(cx: Context, node: Node) -> Value:
    function = cx.numpy("signbit") if node.name == "signbit" else f"{cx.module('math')}.{node.name}"
    return call(function, cx.value(node.children[0]), type=BOOL)


@library.of("memcpy", "memmove", "memset", "memcmp")
def _memory(cx: Context, node: Node) -> Value:
    for each in node.children:
        type = each.uncast.type
        if type.kind == "pointer" and type.item.kind == "record" and not storage.is_ctypes_record(cx, type.item):
            raise Untranslatable(f"the bytes of `{type.item.spelling}`")
    result = call(cx.support(node.name.replace("memmove", "memcpy")), *map(cx.value, node.children), type=node.type)
    return replace(result, host=node.name != "memcmp", negative=node.name == "memcmp")


@library.of("malloc", "calloc")
def _allocate(cx: Context, node: Node) -> Value:
    size, *others = map(cx.value, node.children)
    return call(cx.support("malloc"), infix(size, "*", others[0], SIZE) if others else size, type=node.type)


@library.of("free", "rand", "srand")
def _same_name(cx: Context, node: Node) -> Value:
    result = call(cx.support(node.name), *map(cx.value, node.children), type=node.type)
    return replace(result, known=(0, 2**31 - 1)) if node.name == "rand" else result


@library.of("strlen")
def _strlen(cx: Context, node: Node) -> Value:
    return length(call(f"{text_of(cx, cx.value(node.children[0]))}.encode", type=SIZE), node.type)


@library.of("strcpy", "strncpy")
def _strcpy(cx: Context, node: Node) -> Value:
    return call(cx.support("strcpy"), *map(cx.value, node.children), type=node.type)


@library.of("strstr")
def _strstr(cx: Context, node: Node) -> Value:
    return call(cx.support("strstr"), *map(cx.value, node.children), type=node.type)


@library.of("strcmp", "strncmp", "string.compare")
def _strcmp(cx: Context, node: Node) -> Value:
    given = [node.receiver, *node.children] if node.receiver else node.children
    return replace(call(cx.support("strcmp"), *map(cx.value, given), type=node.type), negative=True)


@library.of("atoi", "atol", "atoll", "stoi", "stol", "stoll", "atof", "stod", "stof")
def _parse_number(cx: Context, node: Node) -> Value:
    text = cx.value(node.children[0])
    if node.type.is_integer:
        return replace(call("int", text, type=node.type), negative=True)
    return convert(cx, call("float", text, type=DOUBLE), node.type)


@library.of("getenv")
def _getenv(cx: Context, node: Node) -> Value:
    return call(f"{cx.module('os')}.getenv", cx.value(node.children[0]), type=node.type)


@library.of("exit", "abort")
def _leave(cx: Context, node: Node) -> Value:
    function = f"{cx.module('sys')}.exit" if node.name == "exit" else f"{cx.module('os')}.abort"
    return call(function, *map(cx.value, node.children), type=node.type)


@library.of("_exit", "_Exit")
def _leave_at_once(cx: Context, node: Node) -> Value:
    return call(f"{cx.module('os')}._exit", cx.value(node.children[0]), type=node.type)


@library.of("sleep", "usleep")
def _sleep(cx: Context, node: Node) -> Value:
    duration = cx.value(node.children[0])
    return call(
        f"{cx.module('time')}.sleep", f"{duration.atom} / 1e6" if node.name == "usleep" else duration, type=node.type
    )


@library.of("__assert")
def _assert(cx: Context, node: Node) -> Value:
    cx.out.code(f"assert {cx.value(node.children[0]).truth}")
    return NOTHING
