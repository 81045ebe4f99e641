"""Telling bytes that a program never wrote: they follow what the heap is filled with, from one run to the next."""

from collections.abc import Mapping
from typing import NamedTuple


class Fill(NamedTuple):
    """What glibc puts into memory that is freed. What malloc gives out gets the complement."""

    freed: int

    @property
    def fresh(self) -> int:
        return self.freed ^ 0xFF

    def applied_to(self, environment: Mapping[str, str]) -> dict[str, str]:
        # Blocks from a thread's cache are not filled.
        tunables = [environment.get("GLIBC_TUNABLES"), f"glibc.malloc.perturb={self.freed}:glibc.malloc.tcache_count=0"]
        return {**environment, "GLIBC_TUNABLES": ":".join(filter(None, tunables))}


FIRST_FILL, SECOND_FILL = Fill(0xA5), Fill(0x3C)
