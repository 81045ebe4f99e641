"""The generator: what it refuses, and that it keeps builds incremental and the reference pages current."""

import pytest

from tools.opgen import FLOAT, Elementwise, InPlace, Input, Operator, Output, modules, reference, sources
from tools.opgen.__main__ import update

SELF, OUT = Input("self", dtypes=FLOAT), Output("out", dtypes=FLOAT)


def test_the_reference_pages_are_current():
    pages = {path.name: path.read_text() for path in (modules.ROOT / "docs" / "operators").glob("*.md")}
    current = pages == reference.pages(modules.load())
    assert current, "run `make docs`"


def test_only_changed_files_are_written_and_stale_ones_go(tmp_path):
    update(tmp_path, {"same.h": "a", "changed.h": "b", "stale.h": "c", "other.txt": "d"}, "*.h")
    written = (tmp_path / "same.h").stat().st_mtime_ns

    update(tmp_path, {"same.h": "a", "changed.h": "e"}, "*.h")

    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "same.h": "a",
        "changed.h": "e",
        "other.txt": "d",
    }
    assert (tmp_path / "same.h").stat().st_mtime_ns == written


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"params": [SELF, SELF]}, "two parameters of one name"),
        ({"params": [SELF, Output("out", dtypes=FLOAT, shape_of="input")]}, "refers to input"),
        ({"params": [SELF], "inplace": InPlace()}, "exactly one output"),
        ({"params": [SELF, OUT], "elementwise": Elementwise("-self", promote=["other"])}, "other is not among"),
    ],
)
def test_a_wrong_declaration_is_refused(fields, reason):
    with pytest.raises(ValueError, match=reason):
        sources.module_sources(modules.Module("unary", "wrong", [Operator("Wrong", doc="", **fields)]))


def test_an_operator_is_declared_once(tmp_path):
    (tmp_path / "unary").mkdir()
    for name in ("a.py", "b.py"):
        declaration = 'Operator("Twice", doc="", params=[Output("out", dtypes=FLOAT)])'
        (tmp_path / "unary" / name).write_text(f"from tools.opgen import *\nDECLARATIONS = [{declaration}]\n")

    with pytest.raises(ValueError, match="more than once: aclnnTwice"):
        modules.load(tmp_path)
