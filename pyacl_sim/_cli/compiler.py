"""Compiles one C or C++ source against the toolkit, unless the cache holds the result."""

import contextlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pyacl_sim import _toolkit
from pyacl_sim._cli.cache import BuildCache
from pyacl_sim._cli.errors import CommandError
from pyacl_sim._report.text import printable

SHOWN_ERRORS = 3
SHOWN_LINES = 24
SEARCH_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH")

# Unoptimised, so that every call keeps its own line and frame. The second flag keeps the frames under a user's -O2.
DEBUG_FLAGS = ("-g", "-O0", "-fno-optimize-sibling-calls")


class Language(NamedTuple):
    name: str
    compiler_variable: str
    flags_variable: str
    compilers: tuple[str, ...]
    standard: str


C = Language("C", "CC", "CFLAGS", ("gcc", "clang", "cc"), "gnu17")
CPP = Language("C++", "CXX", "CXXFLAGS", ("g++", "clang++", "c++"), "gnu++17")


def build(
    source: Path,
    language: Language,
    includes: Sequence[str],
    defines: Sequence[str],
    scratch: Path,
    libraries: Sequence[str] = (),
) -> Path:
    for folder in includes:
        if not Path(folder).is_dir():
            raise CommandError(f"-I {folder}: no such folder")
    home = _toolkit.home()
    search = [Path(folder).absolute() for folder in includes]
    search += [home / "include", home / "include" / "aclnn", home / "include" / "aclnnop"]
    flags, link_flags = words_of(language.flags_variable), [*libraries, *words_of("LDFLAGS")]
    command = [
        *find_compiler(language),
        f"-std={language.standard}",
        *DEBUG_FLAGS,
        "-pthread",
        *(f"-I{folder}" for folder in search),
        *(f"-D{macro}" for macro in defines),
        *flags,
        *("-x", language.name.lower(), str(source.absolute()), "-x", "none"),
        *(f"-L{home / 'lib64'}", "-Xlinker", "-rpath", "-Xlinker", str(home / "lib64")),
        *link_flags,
        *("-lascendcl", "-lm"),
    ]

    searched = [os.environ.get(name, "") for name in SEARCH_VARIABLES]
    relative_to = str(Path.cwd()) if flags or link_flags or any(searched) else ""
    recipe = [*command, *searched, relative_to, str(Path(command[0]).stat().st_mtime_ns)]
    cache = BuildCache(recipe, source.stem, [source.absolute().parent, *search])
    if program := cache.find():
        return program

    # One run may build two programs of one name.
    program = scratch / cache.key / source.stem
    program.parent.mkdir(exist_ok=True)
    started = time.time()
    inputs = _compile(source, command, program)
    # Libraries named in LDFLAGS are inputs that the compiler does not list.
    if not link_flags:
        with contextlib.suppress(OSError):  # Without a cache, the next run only takes longer.
            cache.store(program, inputs, started)
    return program


def words_of(variable: str) -> list[str]:
    try:
        return shlex.split(os.environ.get(variable, ""))
    except ValueError as error:
        raise CommandError(f"{variable} cannot be split into words: {error}") from None


def find_compiler(language: Language) -> list[str]:
    variable = language.compiler_variable
    if chosen := words_of(variable):
        if path := shutil.which(chosen[0]):
            return [path, *chosen[1:]]
        raise CommandError(f"{variable} names the compiler {chosen[0]}, which was not found; correct it or unset it")
    for name in language.compilers:
        if path := shutil.which(name):
            return [path]
    raise CommandError(
        f"no {language.name} compiler was found; install {' or '.join(language.compilers[:2])}, "
        f"or name one in {variable}"
    )


def invoke(command: list[str]) -> tuple[int, list[str]]:
    """A compiler's exit status and diagnostics."""
    result = subprocess.run(
        command,
        env={**os.environ, "LC_ALL": "C"},  # The diagnostics are searched for English phrases.
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    return result.returncode, [printable(line) for line in result.stdout.decode(errors="replace").splitlines()]


def _compile(source: Path, command: list[str], program: Path) -> list[str]:
    """Returns the files that the compiler read, apart from the system's headers."""
    rule = program.with_name(program.name + ".d")
    status, lines = invoke([*command, "-o", str(program), "-MMD", "-MT", "program", "-MF", str(rule)])
    if status != 0:
        from pyacl_sim._cli import missing

        raise CommandError(missing.in_diagnostics(source, lines) or first_errors(source, lines))
    sys.stderr.writelines(line + "\n" for line in lines)

    prerequisites = re.findall(r"(?:\\[ #]|\S)+", os.fsdecode(rule.read_bytes()).replace("\\\n", " "))[1:]
    return [re.sub(r"\\([ #])|\$(\$)", r"\1\2", path) for path in prerequisites]


def first_errors(source: Path | str, lines: list[str]) -> str:
    errors = [index for index, line in enumerate(lines) if re.search(r"\berror:|undefined (reference|symbol)", line)]
    # The line before an error says in which function or header it lies.
    start = errors[0] if errors else 0
    if start and not lines[start - 1].startswith(" "):
        start -= 1
    end = min(errors[SHOWN_ERRORS] if len(errors) > SHOWN_ERRORS else len(lines), start + SHOWN_LINES)
    shown = [f"{source} does not compile:", *lines[start:end]]
    if end < len(lines):
        shown.append(f"({len(lines) - end} more lines; mend the first error, and run again)")
    if any(re.search("No such file or directory|file not found", line) for line in shown):
        shown.append("If the header is your own, give its folder with -I DIR.")
    if isinstance(source, Path) and any(re.search("undefined (reference|symbol)", line) for line in shown):
        shown.append("Build a program of several files yourself, after `pyacl-sim env`, and run the executable.")
    return "\n".join(shown)
