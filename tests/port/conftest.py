import subprocess
import sys

import pytest

from pyacl_sim._port import translate


@pytest.fixture
def command():
    """Runs `pyacl-sim port`."""

    def run(*arguments):
        words = [sys.executable, "-m", "pyacl_sim", "port", *arguments]
        return subprocess.run(words, capture_output=True, encoding="utf-8", check=False, timeout=120)

    return run


@pytest.fixture
def port_of(tmp_path):
    """Translates C++ text."""

    def run(text, name="sample.cpp"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
        return translate(path)

    return run
