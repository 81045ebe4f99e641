"""What the machine can do at best: copy memory, and multiply and add."""

import ctypes
import functools
import os
import shlex
import subprocess
import tempfile
import timeit
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch

_HERE = Path(__file__).parent
_FLAGS = {"AVX2": ["-mavx2", "-mfma"], "AVX512": ["-mavx512f", "-mavx512bw", "-mavx512dq"]}


class Limits:
    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._pool = ThreadPoolExecutor(threads)

    def copy_seconds(self, traffic: int) -> float:
        """For a copy that reads and writes so many bytes in all. PyTorch's is best in the caches, and libc's beyond."""
        source = np.ones((self.threads, max(traffic // (8 * self.threads), 1)), np.float32)
        target = np.empty_like(source)
        copies = (
            lambda: list(self._pool.map(np.copyto, target, source)),
            functools.partial(torch.from_numpy(target).copy_, torch.from_numpy(source)),
        )
        return min(min(timeit.repeat(copy, number=1, repeat=7)) for copy in copies)

    @functools.cached_property
    def bytes_per_second(self) -> float:
        """Read and written, by a copy too large for the caches."""
        return (1 << 29) / self.copy_seconds(1 << 29)

    @functools.cached_property
    def multiply_adds_per_second(self) -> float:
        with tempfile.TemporaryDirectory() as folder:
            library = f"{folder}/peak.so"
            command = [*shlex.split(os.environ.get("CC", "cc")), "-O2", "-shared", "-fPIC", f"-I{_HERE.parent}/csrc"]
            command += _FLAGS.get(torch.backends.cpu.get_cpu_capability(), [])
            subprocess.run([*command, _HERE / "peak.c", "-o", library], check=True)
            multiply_add = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)(("multiply_add", ctypes.CDLL(library)))
        rounds = [5_000_000] * self.threads
        seconds = min(timeit.repeat(lambda: list(self._pool.map(multiply_add, rounds)), number=1, repeat=15))
        return float(multiply_add(1) * sum(rounds) / seconds)
