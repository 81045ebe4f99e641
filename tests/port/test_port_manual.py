"""The examples of docs/porting.md are what the translator writes."""

import re
from pathlib import Path

MANUAL = (Path(__file__).parents[2] / "docs" / "porting.md").read_text("utf-8")


def block(language, position=0):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[position]


def lines_of(cell):
    return [code.replace("\\|", "|") for code in re.findall("`([^`]*)`", cell)]


def test_the_first_example(port_of):
    assert block("python") in port_of(block("cpp"), "hello.cpp").text


def test_every_row_of_the_table_is_translated_as_shown_and_runs(port_of, capsys):
    table = MANUAL.partition("## From C++ to Python")[2].partition("\n## ")[0]
    rows = [re.split(r"(?<!\\)\|", row)[1:3] for row in table.splitlines() if row.startswith("| `")]
    blocks = "\n".join(f"{{\n{chr(10).join(lines_of(cpp))}\n}}" for cpp, _ in rows)
    assert len(rows) > 30

    port = port_of(block("cpp", 1).replace("// The rows go here.", blocks))

    assert port.problems == []
    written = iter(line.partition("  # noqa")[0].strip() for line in port.text.splitlines())
    for _, python in rows:
        for line in lines_of(python):
            assert line in written
    scope = {}
    exec(port.text, scope)
    assert scope["main"]() == 0
