"""Keeps the names of the macros that Python can define: constants, and other names for `printf`.

Every other macro is translated as what it expands to, since it may hold a `return`.
"""

from __future__ import annotations

from dataclasses import replace
from itertools import accumulate

from pyacl_sim._port import storage
from pyacl_sim._port.context import NOTHING, Context, expressions, is_in_facade
from pyacl_sim._port.conversions import number
from pyacl_sim._port.tree import Node
from pyacl_sim._port.values import Value

_MATH = {"M_PI": "pi", "M_E": "e"}
_PUNCTUATION = ("do", "{", "}", ";", "while", "0", "false", "(", ")", ",", "##", "std", "::", "void")


def takes_arguments(macro: Node) -> bool:
    return macro.source is not None and macro.source.data[macro.start + len(macro.name) :].startswith(b"(")


def _is_operand(macro: Node) -> bool:
    """Whether its expansion stays in one piece wherever it stands, which `1 + 2` does not."""
    words = macro.words[1:]
    depths = list(accumulate({"(": 1, ")": -1}.get(word, 0) for word in words))
    return macro.origin != "user" or len(words) == 1 or (len(words) == 2 and words[0] == "-") or 0 not in depths[:-1]


def _is_whole(node: Node) -> bool:
    """Whether the node comes from one macro alone, and needs nothing else of the program."""
    if node.kind == "CAST" and "written" not in node.flags:
        return False
    return all(
        part.spot == node.spot and not (part.declaration and part.declaration.origin == "user") for part in node.walk()
    )


def _is_inside_macro(node: Node) -> bool:
    parent = node.parent
    while parent is not None and parent.kind == "CAST" and "written" not in parent.flags:
        parent = parent.parent
    return (
        parent is not None
        and parent.kind.endswith(("OPERATOR", "CAST", "CALL"))
        and all(part.spot == node.spot for part in parent.walk())
    )


@expressions.of("MACRO")
def constant(cx: Context, node: Node) -> Value:
    """The name of the macro that stands where this expression does, or `NOTHING`."""
    macro = cx.program.macros.get(node.word) if node.constant is not None else None
    if (
        macro is None
        or takes_arguments(macro)
        or not _is_operand(macro)
        or not _is_whole(node)
        or _is_inside_macro(node)
    ):
        return NOTHING
    known = (node.constant, node.constant) if isinstance(node.constant, int) else None
    named = Value(macro.name, node.type, known=known, negative=known is not None and known[0] < 0)
    if macro.origin == "acl" and is_in_facade(macro.name):
        return replace(named, text=cx.acl(macro.name))
    if macro.origin == "user" and macro in cx.names:
        definition = f"{cx.names[macro]} = {storage.settled(cx, cx.expand(node))}"
        # A macro can be defined anew.
        is_same = cx.facts.macros.setdefault(macro.name, definition) == definition
        return replace(named, text=cx.names[macro]) if is_same else NOTHING
    if macro.name in _MATH:
        return replace(named, text=f"{cx.module('math')}.{_MATH[macro.name]}")
    return NOTHING if isinstance(node.constant, str) or node.constant is None else number(cx, node.constant, node.type)


def printf_name(cx: Context, call: Node) -> str:
    """`printf`, or the macro that made this call, if it does nothing but pass its arguments on."""
    macro = cx.program.macros.get(call.word)
    if macro is not None and macro.origin == "test_utils":
        return cx.imported("pyacl_sim.test_utils", macro.name)
    if macro is None or macro.origin != "user" or not takes_arguments(macro):
        return cx.support("printf")
    words = macro.words
    closing = words.index(")")
    parameters = [word for word in words[2:closing] if word != ","]
    named = [word for word in parameters if word != "..."]
    body = [word for word in words[closing + 1 :] if word not in _PUNCTUATION]
    if body not in (["printf", *named], ["printf", *named, "__VA_ARGS__"]):
        return cx.support("printf")
    first = named[0] if named and named[0] not in ("args", "format") else "message"
    printf = cx.support("printf")
    cx.facts.macros[macro.name] = f"def {cx.names[macro]}({first}, *args):\n    {printf}({first}, *args)"
    return cx.names[macro]


def is_check(cx: Context, node: Node) -> bool:
    """Whether this cast is the `CHECK_RET` of our test_utils.h."""
    macro = cx.program.macros.get(node.word)
    return macro is not None and macro.origin == "test_utils" and macro.name == "CHECK_RET" and "written" in node.flags
