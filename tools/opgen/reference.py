"""What users read of the operators: the catalogue that `pyacl-sim ops` lists, and the pages under docs/operators."""

import json
from collections import defaultdict
from collections.abc import Sequence

from tools.opgen.dtypes import listed
from tools.opgen.headers import describe, header_path, phase_1_parameters, prototype
from tools.opgen.modules import Module
from tools.opgen.operators import Entry
from tools.opgen.parameters import Parameter, Scalar, TensorParameter, Typed

CATALOGUE_FORMAT = 1


def _parameter(parameter: Parameter) -> dict[str, object]:
    is_tensor = isinstance(parameter, TensorParameter)
    has_default = isinstance(parameter, Scalar) and parameter.default is not None
    return {
        "name": parameter.name,
        "type": parameter.ctype,
        "read": getattr(parameter, "is_read", not is_tensor),
        "written": getattr(parameter, "is_written", False),
        "optional": getattr(parameter, "optional", False) or has_default,
        "dtypes": [f"ACL_{name}" for name in listed(parameter.dtypes)] if isinstance(parameter, Typed) else None,
        "doc": describe(parameter),
    }


def catalogue(modules: Sequence[Module]) -> str:
    operators = {
        entry.name: {
            "family": module.family,
            "header": header_path(entry.header),
            "doc": entry.doc,
            "twin_of": entry.twin_of,
            "parameters": [_parameter(parameter) for parameter in entry.parameters],
        }
        for module in modules
        for entry in module.entries()
    }
    return json.dumps({"format": CATALOGUE_FORMAT, "operators": dict(sorted(operators.items()))}, indent=1) + "\n"


def _section(entry: Entry) -> str:
    signature = prototype(f"{entry.name}GetWorkspaceSize", phase_1_parameters(entry))
    notes = "".join(f"- `{each.name}`: {describe(each)}\n" for each in entry.parameters if describe(each))
    code = f"```c\n#include <{header_path(entry.header)}>\n{signature};\n```"
    return f"## {entry.name}\n\n{entry.doc}\n\n{code}\n\n{notes}"


def pages(modules: Sequence[Module]) -> dict[str, str]:
    """One for each family."""
    families: dict[str, list[Entry]] = defaultdict(list)
    for module in modules:
        families[module.family] += module.entries()
    return {
        f"{family}.md": "\n".join(
            [
                f"# Operators: {family}\n",
                f"Generated from `csrc/ops/{family}` by `make docs`. Dtypes drop their `ACL_` prefix. "
                "[What all operators share](../operators.md).\n",
                *map(_section, sorted(entries, key=lambda entry: (entry.twin_of or entry.name, bool(entry.twin_of)))),
            ]
        )
        for family, entries in families.items()
    }
