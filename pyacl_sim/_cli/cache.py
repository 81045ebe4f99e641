"""Compiled programs, kept by the content of everything that went into them."""

import contextlib
import hashlib
import json
import os
import shutil
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

KEPT_ENTRIES = 1000


class BuildCache:
    """The programs that one compiler command has made.

    `KEY.json` lists the files that the command last read. Their content names the folder that holds the program. Both
    appear by a rename, so any number of runs may share the cache.
    """

    def __init__(self, recipe: Sequence[str], name: str, search_path: Sequence[Path]) -> None:
        cache_home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111 (never raises)
        self.key = hashlib.sha256(json.dumps(list(recipe)).encode()).hexdigest()[:32]
        self._root = Path(cache_home, "pyacl-sim", "programs-1").absolute()
        self._listing = self._root / f"{self.key}.json"
        self._name = name
        self._search_path = search_path

    def find(self) -> Path | None:
        try:
            program = self._folder_for(json.loads(self._listing.read_bytes())) / self._name
        except (OSError, ValueError):
            return None
        if not os.access(program, os.X_OK):
            return None
        with contextlib.suppress(OSError):
            os.utime(self._listing)
            os.utime(program.parent)
        return program

    def store(self, program: Path, inputs: list[str], started: float) -> None:
        folder = self._folder_for(inputs)
        if any(started <= Path(path).stat().st_mtime <= time.time() for path in inputs):
            return  # A file was saved while the compiler ran, so the program may not match it.
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._root) as staging:
            Path(shutil.copy(program, staging)).replace(folder / self._name)
            listing = Path(staging, self._listing.name)
            listing.write_text(json.dumps(inputs))
            listing.replace(self._listing)
        self._drop_least_recently_used()

    def _folder_for(self, inputs: list[str]) -> Path:
        digest = hashlib.sha256(self.key.encode())
        for path in map(Path, inputs):
            digest.update(hashlib.sha256(path.read_bytes()).digest())
            # A new header of the same name, earlier on the search path, would take this one's place.
            spellings = [path.relative_to(base) for base in self._search_path if path.is_relative_to(base)]
            digest.update(bytes((base / name).exists() for name in spellings for base in self._search_path))
        return self._root / digest.hexdigest()[:32]

    def _drop_least_recently_used(self) -> None:
        entries = sorted(self._root.iterdir(), key=lambda entry: entry.stat().st_mtime)
        for entry in entries[:-KEPT_ENTRIES]:
            if entry.is_dir():
                shutil.rmtree(entry)
            else:
                entry.unlink()
