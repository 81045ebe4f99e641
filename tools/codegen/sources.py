"""Finds out from the C sources which of the declared functions they define."""

import re
from dataclasses import dataclass
from pathlib import Path

from tools.codegen.model import Function, Layer

DEFINITION = re.compile(r"^(?!static)(?:\w[\w *]*?[ *])?((?:impl_)?[aA]cl\w+)\([^;{}]*\)\s*\{", re.MULTILINE)


@dataclass(frozen=True)
class Definitions:
    names: frozenset[str]

    @classmethod
    def under(cls, roots: list[Path]) -> "Definitions":
        texts = (path.read_text(encoding="utf-8") for root in roots for path in root.rglob("*.c"))
        return cls(frozenset(name for text in texts for name in DEFINITION.findall(text)))

    def has_entry_point(self, function: Function) -> bool:
        """Whether the generator writes the exported function, or the sources do."""
        return function.layer is not Layer.BINDING and function.name not in self.names

    def refusal(self, function: Function) -> str | None:
        """Why every call is refused, or None if the function is implemented."""
        if not self.has_entry_point(function) or f"impl_{function.name}" in self.names:
            return None
        return function.unsupported or "it is not implemented"
