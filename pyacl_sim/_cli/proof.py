"""Proves a port by running it beside its sample, and mends it where the run shows that the sample reads too far."""

import argparse
import contextlib
import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pyacl_sim._cli import compare
from pyacl_sim._port import Overread, Port

STDERR = 2


class Trial(NamedTuple):
    port: Port
    verdict: compare.Verdict
    errors: bytes
    """What the two programs wrote to standard error."""


def prove(port: Port, translate: Callable[[Sequence[Overread]], Port], options: argparse.Namespace) -> Trial:
    """The trial that got furthest. Not every short vector shows in the source, but each stops the port at its call."""
    overreads: list[Overread] = []
    trial = _try(port, options)
    while suspect := _stopped_at(trial.verdict):
        overreads.append(suspect)
        mended = translate(overreads)
        if mended.text == trial.port.text or mended.problems:
            break
        again = _try(mended, options)
        if _stopped_at(again.verdict) == suspect:
            break
        trial = again
    if trial.verdict.difference:
        zeroed = replace(trial.port, provisos=replace(trial.port.provisos, in_variables=True))
        if not (again := _try(zeroed, options)).verdict.difference:
            return again
    return trial


def _try(port: Port, options: argparse.Namespace) -> Trial:
    with tempfile.TemporaryDirectory(prefix="pyacl-sim-") as folder:
        scratch, source, python = Path(folder), options.sample, options.output
        if python is None or python.suffix != ".py":
            python = scratch / f"{source.stem}_port.py"
        python.write_text(port.text, "utf-8")
        if port.provisos:
            source = scratch / source.name
            source.write_text(port.provisos.around_sample(options.sample), "utf-8")
        started = python
        if port.provisos.same_chance:
            started = scratch / "same_chance.py"
            started.write_text(port.provisos.around_port(python), "utf-8")
        errors = scratch / "errors"
        try:
            with _errors_into(errors):
                verdict = compare.compare(str(source), str(started), options)
        except BaseException:
            sys.stderr.buffer.write(errors.read_bytes())
            raise
        verdict.first.name, verdict.second.name = str(options.sample), str(options.output or "its port")
        return Trial(port, verdict, errors.read_bytes())


@contextlib.contextmanager
def _errors_into(path: Path) -> Iterator[None]:
    sys.stderr.flush()
    with path.open("wb") as file, os.fdopen(os.dup(STDERR), "wb") as original:
        os.dup2(file.fileno(), STDERR)
        try:
            yield
        finally:
            sys.stderr.flush()
            os.dup2(original.fileno(), STDERR)


def _stopped_at(verdict: compare.Verdict) -> Overread | None:
    """The sample's call that comes after the last one of the port."""
    if verdict.difference is None:
        return None
    sample, port = verdict.difference.sides
    if sample.process is None or sample.call is None or port.call is not None:
        return None
    call = sample.call
    frames = verdict.first.own_frames(sample.process.stacks.get(call.site, []))
    file, line = (frames[0].get("file"), frames[0].get("line")) if frames else (None, None)
    if not file or not line:
        return None
    calls = (each for each in sample.process.calls if each.name == call.name)
    most = max(each.arguments.get("count", 0) for each in calls)
    return Overread(call.name, Path(file).name, line, most)
