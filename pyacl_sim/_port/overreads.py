"""Samples often hand ACL less than it reads, such as a short vector. The facade refuses that, so the port pads."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable

from pyacl_sim._port.context import Context
from pyacl_sim._port.provisos import Overread
from pyacl_sim._port.tree import JUMPS, Node
from pyacl_sim._port.types import INT64
from pyacl_sim._port.usage import changes, destination, has_effects, resizes
from pyacl_sim._port.values import Value

_ARITHMETIC: dict[str, Callable[[int, int], int]] = {"+": operator.add, "*": operator.mul, "/": operator.floordiv}
_LONGEST_ATTRIBUTE = 4096
"""In bytes. An `aclIntArray` holds a few numbers for each dimension."""


def padded(cx: Context, call: Node, position: int, text: str) -> str:
    """An argument, padded if it is a vector that the callee is known to read past."""
    assert call.declaration is not None
    data, parameters = call.children[position], call.declaration.parameters
    if data.type.kind != "vector" or not data.type.item.is_number or not _is_uploaded_blindly(parameters[position]):
        return text
    others = [at for at, each in enumerate(parameters) if at != position and each.type.kind == "vector"]
    shapes = [_items(cx, call.children[at]) for at in others if parameters[at].type.item == INT64]
    held = _length(cx, data)
    if not shapes or shapes[0] is None or not held or held >= (count := math.prod(shapes[0])):
        return text
    cx.note(call, f"{data.name or 'the vector'} has {held} elements, but {count} are read; the port pads it with zeros")
    cx.provisos.past_vectors = max(cx.provisos.past_vectors, count * data.type.item.bits // 8)
    return f"{cx.support('padded')}({text}, {count})"


def padded_for_acl(cx: Context, call: Node, given: list[str]) -> tuple[str, list[str]]:
    """The function and the arguments of an ACL call, mended if a run showed that it goes past the end of one."""
    seen = next((each for each in cx.overreads if _is_at(call, each)), None)
    if seen is None or any(map(has_effects, call.children)):
        return cx.acl(call.name), given
    if call.name in ("aclrtMemcpy", "aclrtMemcpyAsync") and call.children[4].name == "ACL_MEMCPY_HOST_TO_DEVICE":
        position, text = 2, f"{cx.support('padded_bytes')}({given[2]}, {cx.value(call.children[3])})"
        cx.provisos.past_vectors = max(cx.provisos.past_vectors, seen.size)
    elif call.name == "aclrtMemcpy" and call.children[4].name == "ACL_MEMCPY_DEVICE_TO_HOST":
        cx.note(call, "aclrtMemcpy writes past the end of its destination; the port drops what does not fit")
        cx.provisos.past_vectors = max(cx.provisos.past_vectors, seen.size)
        return cx.support("spilling"), [cx.acl(call.name), *given]
    elif call.name == "aclCreateScalar":
        position, text = 0, f"{cx.support('padded_bytes')}({given[0]}, {cx.acl('aclDataTypeSize')}({given[1]}))"
        cx.provisos.past_scalars = True
    elif call.name in ("aclCreateIntArray", "aclCreateFloatArray"):
        position, text = 0, f"{cx.support('padded')}({given[0]}, {given[1]})"
        cx.provisos.past_vectors = max(cx.provisos.past_vectors, _LONGEST_ATTRIBUTE)
    else:
        return cx.acl(call.name), given
    cx.note(call, f"{call.name} reads more than it is given; the port pads that with zeros")
    return cx.acl(call.name), [*given[:position], text, *given[position + 1 :]]


def padded_for_loop(cx: Context, element: Node, vector: Value) -> Value:
    """The vector of `vector[i]`, padded if the loop over `i` is known to read past it."""
    counter = element.children[0].uncast.variable if element.name == "operator[]" else None
    if counter is None or element.receiver is None or not element.type.is_number or changes(element):
        return vector
    held, count = _length(cx, element.receiver), _rounds(cx, counter, element)
    if vector.type.kind != "vector" or not held or count is None or count <= held:
        return vector
    cx.note(element, f"{vector} has {held} elements, but {count} are read; the port pads it with zeros")
    cx.provisos.past_vectors = max(cx.provisos.past_vectors, count * element.type.bits // 8)
    return Value(f"{cx.support('padded')}({vector}, {count})", vector.type)


def _rounds(cx: Context, counter: Node, use: Node) -> int | None:
    """The `n` of `for (...; counter < n; counter++)`, if every round reaches `use`."""
    loop = use.enclosing("FOR_STMT", "IF_STMT", "SWITCH_STMT", "CONDITIONAL_OPERATOR")
    if loop is None or loop.kind != "FOR_STMT" or len(loop.children) != 4 or len(cx.usage.writes(counter)) != 1:
        return None
    _, test, step, block = loop.children
    if any(
        part.kind in (*JUMPS, "WHILE_STMT", "CXX_FOR_RANGE_STMT") or part.name in ("&&", "||") for part in block.walk()
    ):
        return None
    is_counted = test.name == "<" and step.name == "++" and test.children[0].uncast.variable is counter
    return _number(cx, test.children[1]) if is_counted else None


def _is_at(call: Node, seen: Overread) -> bool:
    is_in_file = call.source is not None and call.source.path.name == seen.file_name
    return is_in_file and call.name == seen.function and call.line <= seen.line <= call.last_line


def _is_uploaded_blindly(parameter: Node) -> bool:
    """Whether the function uploads this vector without asking for its length."""
    function = parameter.parent
    if function is None or function.body is None:
        return parameter.origin == "test_utils" and parameter.name == "hostData"
    uses = [part for part in function.body.walk() if part.variable is parameter]
    if len(uses) != 1:
        return False
    if passed_to := destination(uses[0]):
        return passed_to.parent is not function and _is_uploaded_blindly(passed_to)
    call = next((each for each in uses[0].ancestors() if each.name == "aclrtMemcpy"), None)
    return call is not None and uses[0] in call.children[2].walk()


def _construction(cx: Context, node: Node) -> Node | None:
    """The constructor call that gave a vector the length that it has here."""
    variable = node.variable
    if variable is None:
        return node if node.kind == "CONSTRUCT" and node.children else None
    earlier = (use for use in cx.usage.references[variable] if use.spot < node.spot)
    if variable.kind != "VAR_DECL" or variable.initializer is None or any(map(resizes, earlier)):
        return None
    return _construction(cx, variable.initializer)


def _number(cx: Context, node: Node) -> int | None:
    if isinstance(node.constant, int):
        return node.constant
    if node.kind == "CAST":
        return _number(cx, node.children[0])
    if node.variable is not None:
        given = node.variable.initializer
        is_known = node.variable.kind == "VAR_DECL" and cx.usage.is_fixed(node.variable)
        return _number(cx, given) if given and is_known else None
    if node.name == "GetShapeSize":
        factors = _items(cx, node.children[0])
        return None if factors is None else math.prod(factors)
    if node.calls("size") and node.receiver is not None and node.receiver.type.kind == "vector":
        return _length(cx, node.receiver)
    operands = _numbers(cx, node.children) if node.kind == "BINARY_OPERATOR" and node.name in _ARITHMETIC else None
    return _ARITHMETIC[node.name](*operands) if operands and min(operands) > 0 else None


def _numbers(cx: Context, nodes: list[Node]) -> list[int] | None:
    numbers = [number for each in nodes if (number := _number(cx, each)) is not None]
    return numbers if len(numbers) == len(nodes) else None


def _items(cx: Context, node: Node) -> list[int] | None:
    if (made := _construction(cx, node)) is None:
        return None
    first = made.children[0].uncast
    if first.kind == "INIT_LIST_EXPR":
        return _numbers(cx, first.children)
    return _items(cx, first) if first.type.kind == "vector" else None


def _length(cx: Context, node: Node) -> int | None:
    if (made := _construction(cx, node)) is None:
        return None
    first = made.children[0].uncast
    if first.kind == "INIT_LIST_EXPR":
        return len(first.children)
    return _length(cx, first) if first.type.kind == "vector" else _number(cx, first)
