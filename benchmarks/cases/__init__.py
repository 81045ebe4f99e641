"""One module for each engine. Its `cases()` yields benchmarks.case.Case objects, and nothing else need name it."""

import importlib
import pkgutil
from collections.abc import Iterator

from benchmarks.case import Case


def collect() -> Iterator[tuple[str, Case]]:
    """Each case, after the name of its engine."""
    for module in pkgutil.iter_modules(__path__):
        for case in importlib.import_module(f"{__name__}.{module.name}").cases():
            yield module.name.replace("_", " "), case
