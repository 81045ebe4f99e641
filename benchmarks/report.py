"""The figures as Markdown, and as JSON."""

import dataclasses
import itertools
import json
import platform
import re
import statistics
from pathlib import Path

import numpy as np
import torch

from benchmarks.limits import Limits
from benchmarks.timing import Result

TIMES = "\N{MULTIPLICATION SIGN}"


def _machine(limits: Limits) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{model[1] if model else platform.machine()} ({torch.backends.cpu.get_cpu_capability()}), "
        f"threads: {limits.threads}; PyTorch {torch.__version__}, NumPy {np.__version__}"
    )


def heading(limits: Limits, rounds: int) -> str:
    return (
        f"{_machine(limits)}.\n"
        f"The machine copies {limits.bytes_per_second / 1e9:.0f} GB/s, read plus written, and makes "
        f"{limits.multiply_adds_per_second / 1e9:.0f} billion float32 multiply-adds a second.\n"
        f"Times and ratios are medians of {rounds} interleaved rounds; the spread is the least and greatest ratio.\n\n"
        "| case | pyacl-sim | faster peer | ratio | spread | goal | of the limit |\n"
        "|---|--:|--:|--:|--:|--:|--:|"
    )


def _duration(seconds: float) -> str:
    return f"{seconds * 1e6:.1f} µs" if seconds < 1e-3 else f"{seconds * 1e3:.1f} ms"


def row(result: Result) -> str:
    cells = (
        result.name,
        _duration(result.seconds),
        f"{result.peer} {_duration(result.peer_seconds)}",
        f"{result.ratio:.2f}{TIMES}",
        f"{min(result.ratios):.2f} to {max(result.ratios):.2f}",
        f"{result.goal:g}{TIMES}" + " missed" * (result.ratio < result.goal),
        f"{result.fraction_of_limit:.0%} of {result.limit}",
    )
    return f"| {' | '.join(cells)} |"


def _summary_row(label: str, results: list[Result]) -> str:
    ratios = [result.ratio for result in results]
    figures = (f"{ratio:.2f}{TIMES}" for ratio in (statistics.geometric_mean(ratios), min(ratios), max(ratios)))
    met = sum(result.ratio >= result.goal for result in results)
    return f"| {label} | {' | '.join(figures)} | {met} of {len(results)} |"


def summary(results: dict[str, list[Result]]) -> str:
    groups = results | {"all": list(itertools.chain(*results.values()))}
    rows = (_summary_row(label, group) for label, group in groups.items())
    return "\n| engine | geometric mean | least | greatest | goals met |\n|---|--:|--:|--:|--:|\n" + "\n".join(rows)


def as_json(limits: Limits, results: dict[str, list[Result]]) -> str:
    cases = [
        dataclasses.asdict(result) | {"engine": engine, "ratio": result.ratio}
        for engine, group in results.items()
        for result in group
    ]
    return json.dumps({"format": 1, "machine": _machine(limits), "cases": cases}, indent=1) + "\n"
