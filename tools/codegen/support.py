"""The manual's table of what is simulated.

python -m tools.codegen.support > docs/supported.md
"""

import itertools
import sys
from pathlib import Path

from tools.codegen.headers import read_api
from tools.codegen.model import Layer
from tools.codegen.sources import Definitions


def page(checkout: Path) -> str:
    api = read_api([checkout / "include"])
    defined = Definitions.under([checkout / "csrc"])
    functions = api.functions_of(Layer.RUNTIME, Layer.DESCRIPTORS)
    simulated = sum(defined.refusal(function) is None for function in functions)
    lines = [
        "# Supported functions",
        "",
        "<!-- Generated from the headers and the sources by `make docs`. -->",
        "",
        f"Apart from the operators, the library exports {len(functions)} functions and simulates {simulated} of them.",
        "The others link, raise `call-refused` with the reason given here, and return",
        "`ACL_ERROR_RT_FEATURE_NOT_SUPPORT` (207000), or null if they return no status.",
    ]
    for header, group in itertools.groupby(functions, lambda function: function.header):
        lines += ["", f"## `{header}`", "", api.titles[header], "", "| function | simulated |", "|---|---|"]
        for function in group:
            refusal = defined.refusal(function)
            lines.append(f"| `{function.name}` | {f'no: {refusal}' if refusal else 'yes'} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    sys.stdout.write(page(Path.cwd()))
