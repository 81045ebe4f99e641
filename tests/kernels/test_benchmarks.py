import json
import subprocess
import sys
from pathlib import Path


def run_benchmarks(*arguments):
    command = [sys.executable, "-m", "benchmarks", *arguments]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=120)


def test_words_choose_the_cases_that_are_timed(tmp_path):
    figures = tmp_path / "figures.json"

    result = run_benchmarks("cummax 256x256", "dim 0", "--rounds", "2", "--json", figures)

    assert result.returncode == 0, result.stderr
    assert "| cummax 256x256 float32 dim 0 |" in result.stdout
    [case] = json.loads(figures.read_text())["cases"]
    assert (case["peer"], len(case["ratios"])) == ("PyTorch", 2)
