"""Where a sample reads what it never set, its port has zeros. This builds the sample so that it finds zeros too."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

_HEAP = """\
#include <cstdlib>
#include <new>
void *operator new(std::size_t size) {{ return std::calloc(size + {slack}, 1); }}
void operator delete(void *block) noexcept {{ std::free(block); }}
void operator delete(void *block, std::size_t) noexcept {{ std::free(block); }}
"""
_SCALARS = """\
#include "aclnn/acl_meta.h"
struct PyaclSimWidened {
    char bytes[16] = {};
    void *From(void *value, size_t held) { return held < sizeof bytes ? __builtin_memcpy(bytes, value, held) : value; }
};
#define aclCreateScalar(value, type) \\
    aclCreateScalar(PyaclSimWidened().From(value, __builtin_object_size(value, 0)), type)
"""
# Surplus arguments go into the very registers that a conversion without an argument reads.
_FORMATS = """\
#include <cstdio>
#define PYACL_SIM_ZEROS 0L, 0L, 0L, 0L, 0L, 0L, 0., 0., 0., 0., 0., 0., 0., 0.
#define printf(...) printf(__VA_ARGS__, PYACL_SIM_ZEROS)
#define fprintf(...) fprintf(__VA_ARGS__, PYACL_SIM_ZEROS)
"""


class Overread(NamedTuple):
    """An ACL call that a run showed to read more than it is given."""

    function: str
    file_name: str
    line: int
    size: int
    """The most bytes that the function copies anywhere in the run."""


@dataclass
class Zeros:
    """The places at which a port takes undefined bytes to be zeros."""

    past_vectors: int = 0
    """The most bytes that are read from a vector which is too short."""
    past_scalars: bool = False
    in_formats: bool = False

    def __bool__(self) -> bool:
        return bool(self._cases())

    def __str__(self) -> str:
        return " and ".join(f"zeros {where}" for where, _ in self._cases())

    def around(self, sample: Path) -> str:
        """C++ that is the sample, with zeros in these places."""
        return "".join(code for _, code in self._cases()) + f'#include "{sample.absolute()}"\n'

    def _cases(self) -> list[tuple[str, str]]:
        cases = (
            (self.past_vectors, "past the end of its short vectors", _HEAP.format(slack=self.past_vectors)),
            (self.past_scalars, "past the end of its narrow scalars", _SCALARS),
            (self.in_formats, "for the arguments that its formats lack", _FORMATS),
        )
        return [(where, code) for applies, where, code in cases if applies]
