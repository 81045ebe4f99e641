"""Each program of the corpus must print, in Python, what its C++ build prints."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from pyacl_sim._port import translate

HERE = Path(__file__).parent
LANGUAGE = sorted((HERE / "language").glob("*.cpp"))
SAMPLES = sorted([*(HERE / "samples").glob("*.cpp"), *(HERE.parents[1] / "samples").glob("*.cpp")])
# Habits of the C++ that a line-by-line port has to keep.
EXCUSABLE = {"B008", "B023", "F841", "FURB136", "PLR0133", "PLR1730", "SIM102"}


def output_of(*command):
    result = subprocess.run(command, capture_output=True, check=False, timeout=60)
    return result.stdout.decode(errors="backslashreplace"), result.returncode


def assert_clean(port: Path):
    assert output_of(sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "--quiet", port) == ("", 0)
    excused = {code for line in re.findall("# noqa: (.*)", port.read_text("utf-8")) for code in line.split(", ")}
    assert excused <= EXCUSABLE


@pytest.mark.parametrize("source", LANGUAGE, ids=lambda path: path.stem)
def test_port_prints_what_the_compiled_program_prints(source, tmp_path):
    executable, script = tmp_path / "original", tmp_path / "port.py"
    with subprocess.Popen(["g++", "-std=gnu++17", "-w", source, "-o", executable]) as compiler:
        port = translate(source)
    assert compiler.returncode == 0
    assert (port.problems, port.notes) == ([], [])
    script.write_text(port.text, "utf-8")

    assert output_of(sys.executable, script) == output_of(executable)
    assert_clean(script)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_sample_is_proven(sample, tmp_path, command):
    script = tmp_path / "port.py"

    result = command(sample, "-o", script)

    assert result.returncode == 0, result.stderr
    assert "pyacl-sim: proven" in result.stderr
    assert_clean(script)
