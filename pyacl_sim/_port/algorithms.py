"""<algorithm> and <numeric>."""

from __future__ import annotations

from dataclasses import replace

from pyacl_sim._port import arithmetic, storage
from pyacl_sim._port.context import NOTHING, Context, library
from pyacl_sim._port.conversions import convert
from pyacl_sim._port.sequences import Span
from pyacl_sim._port.tree import Node, Untranslatable
from pyacl_sim._port.types import BOOL, INT64, Type, common_type
from pyacl_sim._port.values import Value, call, infix, negation

_OPERATORS = {"plus": "+", "multiplies": "*"}


def _range(cx: Context, node: Node) -> Span:
    return Span.between(cx, *node.children[:2])


def _applied(cx: Context, function: Node, *given: Value) -> Value:
    """A call of a lambda or a function, with the conversions that the algorithm's template would make."""
    defined = function.uncast
    while defined.kind == "CONSTRUCT" and defined.children:
        defined = defined.children[0].uncast
    defined = defined.declaration or defined
    defined = defined.initializer or defined
    if (
        defined.body is None
        or len(defined.parameters) != len(given)
        or any(
            each.type.kind == "unknown" or (each in cx.usage.boxed and each.type.is_mutable_reference)
            for each in defined.parameters
        )
    ):
        raise Untranslatable("an algorithm with this function")
    returned = next(
        (part.children[0].type for part in defined.body.walk() if part.kind == "RETURN_STMT" and part.children), BOOL
    )
    converted = (
        storage.settled(cx, convert(cx, value, each.type.value))
        for value, each in zip(given, defined.parameters, strict=True)
    )
    name = cx.value(function)
    if not name.text.isidentifier():
        name = Value(cx.names.fresh("function"), name.type)
        cx.out.code(f"def {name}{_as_definition(cx.value(function).text)}")
    return call(name.text, *converted, type=returned)


def _as_definition(text: str) -> str:
    parameters, _, body = text.removeprefix("lambda").partition(":")
    return f"({parameters.strip()}): return {body.strip()}"


def _each(cx: Context, span: Span) -> Value:
    return storage.item_named(cx, cx.names.fresh("item"), span.item)


@library.of("min", "max")
def _extreme(cx: Context, node: Node) -> Value:
    given = node.children if len(node.children) > 1 else node.children[0].uncast.children
    values = [storage.settled(cx, convert(cx, cx.value(each), node.type.value)) for each in given]
    result = call(node.name, *values, type=node.type)
    if not node.type.is_integer:
        return result
    choose = min if node.name == "min" else max
    return replace(result, known=(choose(each.bounds[0] for each in values), choose(each.bounds[1] for each in values)))


@library.of("clamp")
def _clamp(cx: Context, node: Node) -> Value:
    value, low, high = (storage.settled(cx, cx.value(each)) for each in node.children)
    return call("min", call("max", value, low, type=node.type), high, type=node.type)


@library.of("gcd")
def _gcd(cx: Context, node: Node) -> Value:
    return call(f"{cx.module('math')}.gcd", *map(cx.value, node.children), type=node.type)


@library.of("distance")
def _distance(cx: Context, node: Node) -> Value:
    return _range(cx, node).count.retyped(node.type)


@library.of("min_element", "max_element")
def _extreme_element(cx: Context, node: Node) -> Value:
    span = _range(cx, node)
    position = call(cx.numpy(f"arg{node.name[:3]}"), span.items, type=INT64)
    return storage.into(
        span.base, position if span.start.literal == 0 else infix(span.start, "+", position, INT64), node.type
    )


@library.of("accumulate")
def _accumulate(cx: Context, node: Node) -> Value:
    span, start, type = _range(cx, node), storage.settled(cx, cx.value(node.children[2])), node.type.value
    function = node.children[3] if len(node.children) > 3 else None
    symbol = "+" if function is None else _OPERATORS.get(function.type.name)
    if symbol and type.is_integer and span.item.is_integer:
        fold = f"{cx.module('math')}.prod" if symbol == "*" else "sum"
        result = call(fold, f"map(int, {span.items})", f"start={start}", type=INT64)
        return convert(cx, result, type)
    total, item = Value(cx.names.fresh("total"), type), _each(cx, span)
    if symbol is None and function is not None:
        step = _applied(cx, function, total, item)
    else:
        stated: Type | None = function.type.item if function is not None else None
        common = stated if stated is not None and stated.is_number else common_type(type, span.item)
        step = arithmetic.binary(cx, convert(cx, total, common), symbol or "+", convert(cx, item, common), common)
    body = storage.settled(cx, convert(cx, step, type))
    return call(f"{cx.module('functools')}.reduce", f"lambda {total}, {item}: {body}", span.items, start, type=type)


def _write(cx: Context, span: Span, items: str) -> Value:
    cx.out.code(f"{span.place} = {items}")
    return NOTHING


def _item(cx: Context, value: Value, span: Span) -> Value:
    return storage.as_item(cx, convert(cx, value, span.item), span.item)


@library.of("fill", "fill_n")
def _fill(cx: Context, node: Node) -> Value:
    first, second, given = node.children
    span = _range(cx, node) if node.name == "fill" else Span.counted(cx, cx.value(first), cx.value(second))
    if not span.item.is_scalar:
        raise Untranslatable(f"filling with `{span.item.spelling}`")
    value = _item(cx, cx.value(given), span)
    return _write(cx, span, value.text if span.item.is_number else f"[{value} for _ in range({span.count})]")


@library.of("iota")
def _iota(cx: Context, node: Node) -> Value:
    span, start = _range(cx, node), storage.settled(cx, cx.value(node.children[2]))
    steps = f"{cx.numpy('arange')}({span.count})"
    return _write(cx, span, steps if start.literal == 0 else f"{start.atom} + {steps}")


@library.of("generate")
def _generate(cx: Context, node: Node) -> Value:
    span = _range(cx, node)
    return _write(cx, span, f"[{_item(cx, _applied(cx, node.children[2]), span)} for _ in range({span.count})]")


@library.of("copy", "copy_n", "transform")
def _copy(cx: Context, node: Node) -> Value:
    source = Span.counted(cx, *map(cx.value, node.children[:2])) if node.name == "copy_n" else _range(cx, node)
    if len(node.children) == 5:
        return _transform_pairs(cx, node, source)
    target = Span.counted(cx, cx.value(node.children[2]), source.count)
    if node.name != "transform" and source.item == target.item and source.item.is_number:
        return _write(cx, target, source.items.text)
    item = _each(cx, source)
    made = item if node.name != "transform" else _applied(cx, node.children[3], item)
    return _write(cx, target, f"[{_item(cx, made, target)} for {item} in {source.items}]")


def _transform_pairs(cx: Context, node: Node, source: Span) -> Value:
    second, target = (Span.counted(cx, cx.value(each), source.count) for each in node.children[2:4])
    one, other = _each(cx, source), _each(cx, second)
    made = _item(cx, _applied(cx, node.children[4], one, other), target)
    return _write(cx, target, f"[{made} for {one}, {other} in zip({source.items}, {second.items}, strict=True)]")


@library.of("equal")
def _equal(cx: Context, node: Node) -> Value:
    span = _range(cx, node)
    return call(
        cx.numpy("array_equal"), span.items, Span.counted(cx, cx.value(node.children[2]), span.count).items, type=BOOL
    )


def _matches(cx: Context, node: Node, item: Value) -> Value:
    if node.name.endswith("_if"):
        return _applied(cx, node.children[2], item)
    wanted = cx.value(node.children[2])
    if not (item.type.is_number and wanted.type.is_number):
        raise Untranslatable(f"`{node.name}` on `{item.type.spelling}`")
    common = common_type(item.type, wanted.type)
    return arithmetic.binary(cx, convert(cx, item, common), "==", convert(cx, wanted, common), BOOL)


@library.of("count", "count_if")
def _count(cx: Context, node: Node) -> Value:
    span = _range(cx, node)
    item = _each(cx, span)
    return call("sum", f"1 for {item} in {span.items} if {_matches(cx, node, item)}", type=node.type)


@library.of("find", "find_if")
def _find(cx: Context, node: Node) -> Value:
    span = _range(cx, node)
    item, position = _each(cx, span), cx.names.fresh("index")
    found = (
        f"({position} for {position}, {item} in enumerate({span.items}, {span.start}) if {_matches(cx, node, item)})"
    )
    return storage.into(span.base, call("next", found, span.stop, type=INT64), node.type)


@library.of("lower_bound", "upper_bound")
def _bound(cx: Context, node: Node) -> Value:
    span, wanted = _range(cx, node), storage.settled(cx, cx.value(node.children[2]))
    if wanted.type != span.item:
        raise Untranslatable(f"`{node.name}` of another type than the elements'")
    search = f"{cx.module('bisect')}.bisect_{'left' if node.name == 'lower_bound' else 'right'}"
    return storage.into(span.base, call(search, span.base, wanted, span.start, span.stop, type=INT64), node.type)


@library.of("for_each")
def _for_each(cx: Context, node: Node) -> Value:
    span = _range(cx, node)
    item = _each(cx, span)
    action = _applied(cx, node.children[2], item)
    with cx.out.suite(f"for {item} in {span.items}:"):
        cx.out.code(action.text)
    return NOTHING


@library.of("all_of", "any_of", "none_of")
def _quantifier(cx: Context, node: Node) -> Value:
    span = _range(cx, node)
    item = _each(cx, span)
    tests = f"{_applied(cx, node.children[2], item)} for {item} in {span.items}"
    return negation(call("any", tests, type=BOOL)) if node.name == "none_of" else call(node.name[:3], tests, type=BOOL)


@library.of("reverse")
def _reverse(cx: Context, node: Node) -> Value:
    span = _range(cx, node)
    return _write(cx, span, f"{span.items}[::-1]")


@library.of("sort", "stable_sort")
def _sort(cx: Context, node: Node) -> Value:
    span = _range(cx, node)
    order = node.children[2] if len(node.children) > 2 else None
    if order is None or order.type.name in ("less", "greater"):
        return _write(
            cx, span, f"sorted({span.items}{', reverse=True' if order and order.type.name == 'greater' else ''})"
        )
    one, other = _each(cx, span), _each(cx, span)
    # Python's sort asks only whether one element is less than another.
    key = f"{cx.module('functools')}.cmp_to_key(lambda {one}, {other}: -int({_applied(cx, order, one, other)}))"
    return _write(cx, span, f"sorted({span.items}, key={key})")
