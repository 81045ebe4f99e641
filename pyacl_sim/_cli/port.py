"""`pyacl-sim port`: translates a C++ sample to Python, and proves the port by running both."""

import argparse
import contextlib
import sys
import tempfile
from pathlib import Path

from pyacl_sim import _port
from pyacl_sim._cli import compare, program
from pyacl_sim._cli.errors import CommandError, say
from pyacl_sim._report.text import printable

EXIT_UNPROVEN = 1

# What lies past the end of a vector differs from run to run, unless the allocator sees to it.
_ZEROED_HEAP = """\
#include <cstdlib>
#include <new>
void *operator new(std::size_t size) {{ return std::calloc(size + {slack}, 1); }}
void operator delete(void *block) noexcept {{ std::free(block); }}
void operator delete(void *block, std::size_t) noexcept {{ std::free(block); }}
#include "{sample}"
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sample", metavar="SAMPLE.cpp", type=Path, help="the program to translate")
    parser.add_argument("-o", dest="output", metavar="FILE", type=Path, help="write the port to FILE, not to stdout")
    parser.add_argument("--no-prove", action="store_true", help="only translate; run neither program")
    parser.epilog = "The exit status is 1 if a line was not translated, or if the port is not proven."
    program.add_build_options(parser)


def execute(options: argparse.Namespace) -> int:
    sample: Path = options.sample
    output: Path | None = options.output
    _check_paths(sample, output, options.includes)

    port = _port.translate(sample, [Path(folder) for folder in options.includes], options.defines)
    if output is None:
        sys.stdout.buffer.write(port.text.encode())
        sys.stdout.flush()
    else:
        output.write_text(port.text, "utf-8")
    for line in (*port.notes, *port.problems):
        print(printable(line), file=sys.stderr)
    if port.problems:
        say("the port is incomplete: translate by hand the lines that are marked NOT TRANSLATED")
        return EXIT_UNPROVEN
    return 0 if options.no_prove else _prove(port, options)


def _check_paths(sample: Path, output: Path | None, includes: list[str]) -> None:
    if not sample.is_file():
        raise CommandError(f"{sample}: no such file")
    if sample.suffix.lower() not in program.CPP_SUFFIXES:
        raise CommandError(f"{sample} is not a C++ source; name a .cpp file")
    if output is not None and output.suffix.lower() in (*program.CPP_SUFFIXES, ".h"):
        raise CommandError(f"-o {output} would put Python in a C++ file; name a .py file")
    for folder in includes:
        if not Path(folder).is_dir():
            raise CommandError(f"-I {folder}: no such folder")


def _prove(port: _port.Port, options: argparse.Namespace) -> int:
    if not port.is_program:
        say(f"not proven: {options.sample} has no main function to run")
        return EXIT_UNPROVEN
    with tempfile.TemporaryDirectory(prefix="pyacl-sim-") as folder:
        scratch, source = Path(folder), options.sample
        python = options.output
        if python is None or python.suffix != ".py":
            python = scratch / f"{source.stem}_port.py"
            python.write_text(port.text, "utf-8")
        if port.overread:
            source = scratch / options.sample.name
            source.write_text(_ZEROED_HEAP.format(slack=port.overread, sample=options.sample.absolute()), "utf-8")
        verdict = compare.compare(str(source), str(python), options)
        with contextlib.redirect_stdout(sys.stderr):
            compare.show(verdict)
    if verdict.difference:
        say(f"not proven: the port does not do what {options.sample} does")
        return EXIT_UNPROVEN
    proviso = ", given zeros past the end of its short vectors" if port.overread else ""
    say(f"proven: the port does what {options.sample} does{proviso}")
    return 0
