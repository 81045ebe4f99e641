"""Translates a C++ sample into Python, line by line.

reading        clang, type_reader, parsing: the sample as a typed tree (tree, types), parsed against std.hpp
analysis       usage, names: what each variable becomes, and what it is called
values         values, storage, conversions: Python expressions that carry their C++ types
expressions    macros, expressions, arithmetic, places, assignments, constructions, calls, overreads
the library    containers, maps, sequences, algorithms, printing, clib, clocks
statements     statements, loops, variables, functions, records, module
writing        emission, polish: lines, comments and layout
proving        provisos: what a proof has to fix, where a sample leaves it open
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pyacl_sim import _toolkit
from pyacl_sim._port import module, parsing
from pyacl_sim._port.polish import BrokenPort, polish
from pyacl_sim._port.provisos import Overread, Provisos
from pyacl_sim._port.tree import Problem

__all__ = ["Overread", "Port", "translate"]


@dataclass(frozen=True)
class Port:
    text: str
    problems: list[str]
    """What could not be translated. Each is marked in the text."""
    notes: list[str]
    """Where the sample's behaviour is undefined, and what the port does instead."""
    provisos: Provisos
    is_program: bool


def translate(
    sample: Path, include_dirs: Sequence[Path] = (), defines: Sequence[str] = (), overreads: Sequence[Overread] = ()
) -> Port:
    program = parsing.parse(sample, _toolkit.home() / "include", include_dirs, defines)
    text, cx = module.translate(program, overreads)
    problems = _listed(cx.problems)
    try:
        text = polish(text, is_complete=not problems)
    except BrokenPort as fault:
        problems.append(f"{sample}: the port is not valid Python, which is a fault of pyacl-sim: {fault}")
    return Port(text, problems, _listed(cx.notes), cx.provisos, program.entry is not None)


def _listed(problems: list[Problem]) -> list[str]:
    return list(dict.fromkeys(map(str, sorted(problems, key=lambda each: (each.source.path, each.line)))))
