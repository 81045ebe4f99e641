"""Turns the native frames of a trace into source lines, with addr2line."""

import contextlib
import functools
import subprocess
from pathlib import Path

from pyacl_sim._report import Frame

# No code lies here. Its answer ends that to the address before, which has two lines for each inlined call.
SENTINEL = "0x00000000ffffffff"


class Symbols(contextlib.ExitStack):
    """Keeps an addr2line running for each module, until it is closed."""

    def __init__(self) -> None:
        super().__init__()
        self._tools: dict[str, subprocess.Popen[str] | None] = {}
        self._known: dict[tuple[str, int], list[Frame]] = {}

    def resolve(self, stack: list[Frame], started: int | None = None) -> list[Frame]:
        """A module that has been rebuilt since `started`, in nanoseconds, would give wrong lines, so it gives none."""
        frames = []
        for frame in stack:
            module, offset = frame.get("module"), frame.get("offset")
            if "function" in frame or not module or not isinstance(offset, int) or not _is_intact(module, started):
                frames.append(frame)
                continue
            if (module, offset) not in self._known:
                self._known[module, offset] = self._look_up(module, offset) or [frame]
            frames += self._known[module, offset]
        return [frame for frame in frames if frame.get("function") != "_start"]

    def _tool(self, module: str) -> subprocess.Popen[str] | None:
        if module not in self._tools:
            self._tools[module] = None
            with contextlib.suppress(OSError):
                tool = subprocess.Popen(
                    ["addr2line", "-aCfie", module],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    encoding="utf-8",
                    errors="replace",
                    start_new_session=True,  # Ctrl-C is for the program.
                )
                self.enter_context(contextlib.suppress(BrokenPipeError))
                self._tools[module] = self.enter_context(tool)
        return self._tools[module]

    def _look_up(self, module: str, offset: int) -> list[Frame]:
        tool = self._tool(module)
        if not tool or not tool.stdin or not tool.stdout:
            return []
        try:
            print(hex(offset), SENTINEL, sep="\n", file=tool.stdin, flush=True)
        except BrokenPipeError:
            return []
        lines = (line.rstrip("\n") for line in iter(tool.stdout.readline, ""))
        next(lines, None)
        frames: list[Frame] = []
        for function in lines:
            file, _, rest = next(lines, "").rpartition(":")
            if function.startswith("0x"):
                next(lines, None)
                break
            line = rest.partition(" ")[0]
            place: Frame = {"module": module, "offset": offset}
            if line.isdigit() and int(line) > 0:
                place = {"file": file, "line": int(line)}
            is_named = function != "??" and ("file" in place or not _is_stripped(module))
            frames.append({**place, "function": function if is_named else None})
        return frames


@functools.cache
def _is_stripped(module: str) -> bool:
    """In such a module addr2line names the nearest exported function, which is seldom the right one."""
    return b" SYMTAB " not in subprocess.run(["readelf", "-SW", module], capture_output=True, check=False).stdout


def _is_intact(module: str, started: int | None) -> bool:
    path = Path(module)
    return path.is_absolute() and path.is_file() and (started is None or path.stat().st_ctime_ns <= started)
