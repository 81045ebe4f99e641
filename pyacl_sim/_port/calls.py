"""Calls of the program's own functions, of ACL and of test_utils.h."""

from __future__ import annotations

from dataclasses import replace

from pyacl_sim._port import storage
from pyacl_sim._port.context import Context, expressions, library
from pyacl_sim._port.conversions import convert, number, text_of
from pyacl_sim._port.overreads import padded, padded_for_acl
from pyacl_sim._port.places import object_of, reference_to
from pyacl_sim._port.tree import Node, Untranslatable
from pyacl_sim._port.usage import has_effects
from pyacl_sim._port.values import Value

_REAL_LIMITS = {"max": "max", "lowest": "min", "min": "tiny", "epsilon": "eps"}


@expressions.of("CALL")
def _call(cx: Context, node: Node) -> Value:
    callee, receiver = node.declaration, node.receiver
    assert callee is not None
    if callee.name == "__builtin_expect":
        return cx.value(node.children[0])
    if "lambda" in callee.flags or (callee.name == "operator()" and callee.origin == "std"):
        assert receiver is not None
        if callee.kind == "CONVERSION_FUNCTION":
            return cx.value(receiver)
        return _result(cx, node, cx.value(receiver).atom, arguments(cx, node))
    if callee.origin == "std":
        return _library_call(cx, node, callee)
    if callee.name == "operator=" and callee.body is None:
        return library["record.operator="](cx, node)
    if callee.origin == "acl":
        given = [
            _for_acl(cx, each, parameter) for each, parameter in zip(node.children, callee.parameters, strict=False)
        ]
        given += [cx.value(each).text for each in node.children[len(given) :]]
        return _result(cx, node, *padded_for_acl(cx, node, given))
    if callee.origin == "test_utils":
        told = [storage.dtype(cx, type, node) for type in callee.bindings.values() if callee.name == "PrintResult"]
        return _result(cx, node, cx.imported("pyacl_sim.test_utils", callee.name), arguments(cx, node) + told)
    told = [
        f"{name}={storage.dtype(cx, callee.bindings[name], node)}"
        for name in cx.earlier.type_parameters.get(callee, [])
    ]
    function = cx.names[callee]
    if receiver is not None:
        function = f"{object_of(cx, receiver).atom}.{function}".removesuffix(".__call__")
    return _result(cx, node, function, arguments(cx, node) + told)


def _library_call(cx: Context, node: Node, callee: Node) -> Value:
    key = callee.name
    if node.receiver is not None:
        type = node.receiver.type.item if node.receiver.type.kind == "pointer" else node.receiver.type
        group = "vector" if type.is_sequence else "smart" if type.is_smart else type.kind
        key = f"{group}.{callee.name}"
    elif (isinstance(node.constant, int | float) and not node.children) or (
        key.startswith("__builtin_") and isinstance(node.constant, int | float)
    ):
        return _limit(cx, node) or number(cx, node.constant, node.type)
    if key not in library:
        raise Untranslatable(f"the library function `{callee.name}`")
    return library[key](cx, node)


def _limit(cx: Context, node: Node) -> Value | None:
    """A member of `numeric_limits` by its NumPy name, where that says more than its digits."""
    type = node.type
    if type.kind == "float" and node.name in _REAL_LIMITS:
        return Value(f"{cx.numpy('finfo')}({storage.dtype(cx, type)}).{_REAL_LIMITS[node.name]}", type)
    if type.kind == "int" and node.name in ("min", "lowest", "max") and node.constant:
        return Value(f"{cx.numpy('iinfo')}({storage.dtype(cx, type)}).{node.name.replace('lowest', 'min')}", type)
    return None


def _result(cx: Context, node: Node, function: str, given: list[str]) -> Value:
    callee = node.declaration
    is_reference = callee is not None and bool(callee.type.reference)
    value = storage.held(cx, f"{function}({', '.join(given)})", node.type)
    is_single = node.type.is_single and callee is not None and callee.origin == "acl"
    return replace(value, fresh=not is_reference, loose=is_single)


def has_python_default(parameter: Node) -> bool:
    """Whether this parameter's default, and each after it, can stand in a signature."""
    siblings = parameter.parent.parameters if parameter.parent else [parameter]
    later = siblings[siblings.index(parameter) :]
    return all(
        each.initializer
        and each.type.is_scalar
        and not each.type.is_mutable_reference
        and not any(part.variable and not part.type.const for part in each.initializer.walk())
        and not has_effects(each.initializer)
        for each in later
    )


def arguments(cx: Context, node: Node) -> list[str]:
    parameters = node.declaration.parameters if node.declaration else []
    if node.declaration and "variadic" in node.declaration.flags:
        raise Untranslatable("a function with a variable number of arguments")
    texts = []
    for position, argument in enumerate(node.children):
        parameter = parameters[position] if position < len(parameters) else None
        if argument.kind == "DEFAULT" and parameter is not None:
            if has_python_default(parameter):
                break
            if parameter.initializer is None:
                raise Untranslatable(f"the default of `{parameter.name}`")
            argument = parameter.initializer
        texts.append(padded(cx, node, position, _argument(cx, argument, parameter)))
    return texts


def _argument(cx: Context, node: Node, parameter: Node | None) -> str:
    if parameter is not None and parameter.type.is_scalar and parameter.type.is_mutable_reference:
        return reference_to(cx, node)
    value = cx.value(node)
    if parameter is not None and parameter.type.kind == "pointer":
        value = convert(cx, value, parameter.type.value)
    if parameter is not None and parameter.type.reference and value.fresh and storage.owns(cx, node.type):
        raise Untranslatable("a temporary that has a destructor")
    if parameter is not None and parameter.origin == "test_utils" and node.type.kind == "pointer":
        return _for_acl(cx, node, parameter)
    if parameter is not None and parameter.origin == "std" and value.cell and not value.type.is_buffer:
        return value.text  # The callee is not known, so the pointer goes as ACL's own functions take it.
    return storage.passed(cx, value, parameter if parameter and parameter.origin != "std" else None).text


def _for_acl(cx: Context, node: Node, parameter: Node) -> str:
    value, type = cx.value(node), parameter.type
    if type.kind != "pointer" or type.is_handle or value.text == "None":
        is_box = value.box and value.text == f"{value.box}.value" and node.uncast is node and type.kind == "int"
        return value.box if is_box else storage.unconverted(value).text
    if type.item.is_char and type.item.spelling.endswith("char"):
        return text_of(cx, value).text if type.item.const else value.text
    if type.item.kind == "pointer" and value.base is not None and type.item.const:
        return storage.as_array_pointer(cx, value).text
    if not value.cell and not type.item.const and not type.is_buffer:
        first = storage.element(cx, value.base or value, value.offset or 0, type.item)
        return storage.by_reference(cx, first, type).text if first.box else value.text
    return value.box or value.text
