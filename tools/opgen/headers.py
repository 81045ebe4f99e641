"""The public headers under aclnnop/."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence

from tools.opgen.modules import Module
from tools.opgen.operators import EmptyHeader, Entry, Function
from tools.opgen.parameters import Parameter, TensorParameter

PHASE_1_TAIL = ("uint64_t *workspaceSize", "aclOpExecutor **executor")
PHASE_2 = ("void *workspace", "uint64_t workspaceSize", "aclOpExecutor *executor", "aclrtStream stream")
WIDTH = 120


def declare(ctype: str, name: str) -> str:
    return f"{ctype}{'' if ctype.endswith('*') else ' '}{name}"


def prototype(name: str, parameters: Iterable[str]) -> str:
    lines = textwrap.wrap(
        ", ".join(each.replace(" ", "\0") for each in parameters),
        WIDTH - 2,
        initial_indent=f"aclnnStatus {name}(",
        subsequent_indent=" " * 4,
        break_long_words=False,
    )
    return "\n".join(lines).replace("\0", " ") + ")"


def phase_1_parameters(entry: Entry) -> list[str]:
    return [*(declare(each.ctype, each.name) for each in entry.parameters), *PHASE_1_TAIL]


def header_path(header: str) -> str:
    return f"aclnnop/aclnn_{header}.h"


def describe(parameter: Parameter) -> str:
    facts = "; ".join(parameter.facts())
    return " ".join(filter(None, [parameter.doc, facts and f"{facts[0].upper()}{facts[1:]}."]))


def _comment(paragraphs: Sequence[str]) -> str:
    lines = [
        line
        for paragraph in paragraphs
        for line in textwrap.wrap(paragraph, WIDTH - 4, subsequent_indent="  " * paragraph.startswith("- ")) or [""]
    ]
    return "/** " + "\n".join(f" * {line}".rstrip() for line in lines)[3:].replace("*/", "* /") + " */"


def _direction_tags(entry: Entry) -> list[str]:
    """For tools/codegen, where `const` misleads."""
    return [
        f"@{'out' if each.is_written else 'in'} {each.name}"
        for each in entry.parameters
        if isinstance(each, TensorParameter) and each.is_written == each.ctype.startswith("const")
    ]


def _declarations(entry: Entry) -> str:
    notes = [f"- {each.name}: {describe(each)}" for each in entry.parameters if describe(each)]
    first = _comment([entry.doc, "", *notes, *_direction_tags(entry)])
    second = _comment([f"Launches what {entry.name}GetWorkspaceSize planned. {entry.doc}"])
    return (
        f"{first}\n{prototype(f'{entry.name}GetWorkspaceSize', phase_1_parameters(entry))};\n\n"
        f"{second}\n{prototype(entry.name, PHASE_2)};\n"
    )


def _header(declarations: Sequence[str]) -> str:
    body = "\n".join(declarations) or "// Programs include this header, but pyacl-sim lacks its operator.\n"
    return f"""\
// Generated from the operators' declarations.
#pragma once

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {{
#endif

{body}
#ifdef __cplusplus
}}
#endif
"""


def public_headers(modules: Sequence[Module]) -> dict[str, str]:
    """By their paths under include/."""
    contents: dict[str, list[str]] = defaultdict(list)
    for module in modules:
        for entry in module.entries():
            contents[entry.header].append(_declarations(entry))
        for function in module.of_kind(Function):
            contents[function.header].append(f"{_comment(function.doc.splitlines())}\n{function.prototype};\n")
        for empty in module.of_kind(EmptyHeader):
            contents.setdefault(empty.header, [])

    files = {}
    for header, declarations in contents.items():
        files[header_path(header)] = _header(declarations)
        files[f"aclnnop/level2/aclnn_{header}.h"] = f'#include "{header_path(header)}"\n'
    return files
