"""`pyacl-sim port`: where the port goes, and what the exit status says."""

import pytest


@pytest.fixture
def sample(tmp_path):
    def write(text):
        path = tmp_path / "my sample.cpp"
        path.write_text(text)
        return path

    return write


def test_without_an_output_the_port_is_printed_and_no_file_is_made(command, sample, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "twice.h").write_text("int Twice(int x) { return 2 * x; }")
    source = sample('#include <cstdio>\n#include "twice.h"\nint main() { printf("%d %s", Twice(N), __FILE__); }')

    result = command(source, "-I", tmp_path / "own", "-DN=4")

    assert result.returncode == 0, result.stderr
    assert "Twice(4)" in result.stdout
    assert "pyacl-sim: proven" in result.stderr
    assert not list(tmp_path.glob("*.py"))


def test_a_port_that_behaves_otherwise_is_not_proven(command, sample):
    # C++ reads on into the next row, where NumPy raises.
    source = sample('#include <cstdio>\nint main() { int pair[2][2] = {{1, 2}, {3, 4}}; printf("%d", pair[0][2]); }')

    result = command(source)

    assert result.returncode == 1
    assert "not proven" in result.stderr


def test_an_incomplete_port_is_written_and_not_run(command, sample, tmp_path):
    result = command(sample("int main() {\n  long double wide = 1;\n}"), "-o", tmp_path / "port.py")

    assert result.returncode == 1
    assert "my sample.cpp:2: cannot translate" in result.stderr
    assert "proven" not in result.stderr
    assert "NOT TRANSLATED" in (tmp_path / "port.py").read_text()


def test_no_prove_only_translates(command, sample):
    result = command(sample("int main() { return 3; }"), "--no-prove")

    assert (result.returncode, result.stderr) == (0, "")


def test_the_sample_is_never_overwritten(command, sample):
    source = sample("int main() {}")

    result = command(source, "-o", source)

    assert result.returncode == 2
    assert source.read_text() == "int main() {}"


def test_a_missing_sample_is_named(command, tmp_path):
    result = command(tmp_path / "absent.cpp")

    assert result.returncode == 2
    assert "absent.cpp: no such file" in result.stderr
