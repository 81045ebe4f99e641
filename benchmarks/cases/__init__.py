"""One module for each engine. Its `cases()` yields benchmarks.case.Case objects, and nothing else need name it."""

import importlib
import pkgutil
from collections.abc import Iterator

from benchmarks.case import Case


def collect() -> Iterator[Case]:
    for module in pkgutil.iter_modules(__path__):
        yield from importlib.import_module(f"{__name__}.{module.name}").cases()
