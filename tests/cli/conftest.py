import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

C_PROLOGUE = '#include "acl/acl.h"\n#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n'
C_MAIN = """\
int main(int argc, char **argv)
{{
    void *p = NULL;
    aclInit(NULL);
    aclrtSetDevice(0);
{body}
    aclrtResetDevice(0);
    aclFinalize();
    return 0;
}}
"""


class Shell:
    """A user's folder and environment, in which to run the command."""

    command = (sys.executable, "-m", "pyacl_sim")

    def __init__(self, folder, cache):
        self.folder = folder
        ours = ("PYACL_SIM_", "PYTEST_", "FORCE_COLOR")
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.environment["XDG_CACHE_HOME"] = str(cache)

    def __call__(self, *words, **variables):
        return self.execute([*self.command, *words], **variables)

    def execute(self, command, **variables):
        return subprocess.run(
            [str(word) for word in command],
            cwd=self.folder,
            env={**self.environment, **variables},
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return path

    def write_c(self, body, name="main.c"):
        """A C program that runs `body` on device 0, with `void *p` to hand."""
        return self.write(name, C_PROLOGUE + C_MAIN.format(body=textwrap.indent(textwrap.dedent(body), "    ")))

    def line_of(self, text, name="main.c"):
        lines = (self.folder / name).read_text(encoding="utf-8").splitlines()
        return next(number for number, line in enumerate(lines, 1) if text in line)

    def findings(self, name="report.json"):
        report = json.loads((self.folder / name).read_text(encoding="utf-8"))
        assert report["format"] == 1
        return report["findings"]

    def rules(self, name="report.json"):
        return [finding["rule"] for finding in self.findings(name)]


@pytest.fixture
def shell(tmp_path):
    (tmp_path / "work").mkdir()
    return Shell(tmp_path / "work", tmp_path / "cache")


@pytest.fixture(scope="session")
def checkout():
    return Path(__file__).parents[2]
