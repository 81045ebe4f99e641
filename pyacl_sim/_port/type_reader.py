"""Turns libclang's types into the translator's."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from clang import cindex

from pyacl_sim._port import types
from pyacl_sim._port.clang import kind_name
from pyacl_sim._port.tree import Node
from pyacl_sim._port.types import Type

_SIGNED = ("CHAR_S", "SCHAR", "SHORT", "INT", "LONG", "LONGLONG")
_UNSIGNED = ("CHAR_U", "UCHAR", "USHORT", "UINT", "ULONG", "ULONGLONG")
_SAME_NAME = ("vector", "string", "unique_ptr", "shared_ptr", "pair", "function")


@dataclass
class TypeReader:
    origin: Callable[[cindex.SourceLocation], str]
    declaration: Callable[[cindex.Cursor], Node]
    records: dict[str, Node]
    """Receives each struct that a type names, under that type's name."""

    def type(self, written: cindex.Type) -> Type:
        canonical = written.get_canonical()
        kind = canonical.kind.name
        if kind in ("LVALUEREFERENCE", "RVALUEREFERENCE"):
            referred = self.type((written if written.kind.name == kind else canonical).get_pointee())
            return replace(referred, reference="&" if kind == "LVALUEREFERENCE" else "&&")
        alias = written.get_declaration()
        from_acl = kind_name(alias) == "TYPEDEF_DECL" and self.origin(alias.location) == "acl"
        return replace(
            self.unqualified_type(written if written.kind.name == kind else canonical),
            const=canonical.is_const_qualified(),
            alias=alias.spelling if from_acl else "",
            spelling=written.spelling,
        )

    def unqualified_type(self, clang_type: cindex.Type) -> Type:
        kind = clang_type.kind.name
        if kind in _SIGNED + _UNSIGNED:
            return types.integer(8 * clang_type.get_size(), kind in _SIGNED)
        if kind == "POINTER":
            item = self.type(clang_type.get_pointee())
            return item if item.kind == "function" else types.pointer_to(item)
        if kind in ("CONSTANTARRAY", "INCOMPLETEARRAY", "VARIABLEARRAY"):
            count = clang_type.get_array_size() if kind == "CONSTANTARRAY" else None
            return Type("array", arguments=(self.type(clang_type.element_type),), count=count)
        if kind == "ENUM":
            declaration = clang_type.get_declaration()
            base = self.type(declaration.enum_type)
            return Type("enum", declaration.spelling, base.bits, base.signed)
        if kind == "RECORD":
            return self.record_type(clang_type)
        return {
            "VOID": types.VOID,
            "BOOL": types.BOOL,
            "HALF": types.HALF,
            "FLOAT16": types.HALF,
            "FLOAT": types.FLOAT,
            "DOUBLE": types.DOUBLE,
            "NULLPTR": Type("null"),
            "FUNCTIONPROTO": Type("function"),
        }.get(kind, types.UNKNOWN)

    def record_type(self, clang_type: cindex.Type) -> Type:
        declaration = clang_type.get_declaration()
        name = declaration.spelling
        if name.startswith("(lambda"):
            return Type("function")
        if self.origin(declaration.location) != "std":
            if not declaration.is_definition():
                return Type("opaque", name)
            key = declaration.get_usr()
            if key not in self.records:
                self.records[key] = self.declaration(declaration)
            return Type("record", key)
        count = max(clang_type.get_num_template_arguments(), 0)
        arguments = tuple(self.type(clang_type.get_template_argument_type(at)) for at in range(count))
        if name == "array":
            items = next(iter(clang_type.get_fields()), None)
            return self.type(items.type) if items else types.UNKNOWN
        if name == "complex":
            return Type("complex", bits=2 * arguments[0].bits)
        if name == "nanoseconds_per":
            return Type("std", name, count=int(clang_type.spelling.partition("<")[2].rstrip("L>")))
        if name == "initializer_list":
            return Type("vector", arguments=arguments)
        if name == "function":
            return Type("function")
        if name == "tuple":
            return Type("pair", arguments=arguments)
        if name in ("map", "unordered_map"):
            return Type("map", name, arguments=arguments)
        return Type(name, arguments=arguments) if name in _SAME_NAME else Type("std", name, arguments=arguments)
