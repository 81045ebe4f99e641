"""How time and memory follow threads and size, and what starting and idling cost: `python -m benchmarks.scaling`.

Each measurement has a process of its own, since the threads are set at the start and peak memory never falls.
"""

import multiprocessing
import os
import resource
import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import pyacl_sim as acl
from pyacl_sim import Device, Tensor

SAMPLES = Path(__file__).parents[1] / "samples"
COLUMNS = 4096
Call = tuple[Any, ...]  # as for Device.launch


class Measurement(NamedTuple):
    seconds: float
    peak_mib: float


def normal(device: Device, *shape: int) -> Tensor:
    out = device.empty(shape, np.float32)
    device.launch(acl.aclnnInplaceNormal, out, 0.0, 1.0, 1, 0)
    return out


def add(device: Device, rows: int) -> Call:
    x = normal(device, rows, COLUMNS)
    return acl.aclnnAdd, x, x, 1, device.empty(x.shape, np.float32)


def total(device: Device, rows: int) -> Call:
    return acl.aclnnReduceSum, normal(device, rows, COLUMNS), [0, 1], False, acl.ACL_FLOAT, device.empty((), np.float32)


def softmax(device: Device, rows: int) -> Call:
    return acl.aclnnSoftmax, normal(device, rows, COLUMNS), 1, device.empty((rows, COLUMNS), np.float32)


def cummax(device: Device, rows: int) -> Call:
    x = normal(device, rows, COLUMNS)
    return acl.aclnnCummax, x, 0, device.empty(x.shape, np.float32), device.empty(x.shape, np.int32)


def sort(device: Device, rows: int) -> Call:
    x = normal(device, rows, COLUMNS)
    return acl.aclnnSort, x, True, 1, False, device.empty(x.shape, np.float32), device.empty(x.shape, np.int64)


def matmul(device: Device, rows: int) -> Call:
    return acl.aclnnMatmul, normal(device, rows, 1024), normal(device, 1024, 1024), device.empty((rows, 1024), "f"), 0


def cdist(device: Device, rows: int) -> Call:
    return acl.aclnnCdist, normal(device, rows, 64), normal(device, 2048, 64), 1.0, 0, device.empty((rows, 2048), "f")


def time_call(prepare: Callable[[Device, int], Call], rows: int, threads: int) -> Measurement:
    os.environ["PYACL_SIM_THREADS"] = str(threads)
    with Device() as device:
        call = prepare(device, rows)

        def run() -> None:
            device.launch(*call)
            device.synchronize()

        seconds = min(timeit.repeat(run, number=1, repeat=15))
    return Measurement(seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)


def time_mask(count: int) -> Measurement:
    """Fills, compares and searches `count` bytes, of which only the last row differs."""
    rows, columns = count // 1000, 1000
    last_row = [[rows - 1, column] for column in range(columns)]
    with Device() as device:
        x, mask = (device.empty((rows, columns), np.bool_) for _ in range(2))
        found = device.empty((columns, 2), np.int64)

        def run() -> None:
            device.launch(acl.aclnnInplaceZero, x)
            device.launch(acl.aclnnInplaceIndexFillTensor, x, 0, [rows - 1], True)
            device.launch(acl.aclnnEqScalar, x, True, mask)
            if device.run(acl.aclnnNonzero, mask, found).tolist() != last_row:
                raise AssertionError(f"the last row of {count} elements was not found")

        seconds = min(timeit.repeat(run, number=1, repeat=3))
    return Measurement(seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)


def idle_cpu_seconds() -> float:
    with Device() as device:
        device.launch(*cdist(device, 2048))
        device.synchronize()
        time.sleep(0.5)
        start = time.process_time()
        time.sleep(2)
        return time.process_time() - start


def apart(function: Callable[..., Any], *arguments: object) -> Any:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def print_threads() -> None:
    print("| compute-bound work | 1 thread | 2 threads | gain |\n|---|--:|--:|--:|")
    for prepare in (matmul, cdist, sort):
        one, two = (apart(time_call, prepare, 2048, threads).seconds for threads in (1, 2))
        print(f"| {prepare.__name__} | {one * 1e3:.1f} ms | {two * 1e3:.1f} ms | {one / two:.2f} |")


def print_sizes() -> None:
    print("| work | 4,096 rows | 40,960 rows | growth in time |\n|---|--:|--:|--:|")
    threads = len(os.sched_getaffinity(0))
    for prepare in (add, total, softmax, cummax, sort, matmul, cdist):
        print_growth(prepare.__name__, *(apart(time_call, prepare, rows, threads) for rows in (4096, 40960)))
    print("\n| work | 250,000,000 elements | 2,500,000,000 elements | growth in time |\n|---|--:|--:|--:|")
    print_growth("fill, compare and nonzero", apart(time_mask, 250_000_000), apart(time_mask, 2_500_000_000))


def print_growth(label: str, small: Measurement, large: Measurement) -> None:
    cells = [f"{each.seconds * 1e3:,.1f} ms, {each.peak_mib:,.0f} MiB" for each in (small, large)]
    print(f"| {label} | {' | '.join(cells)} | {large.seconds / small.seconds:.1f} |")


def print_overheads() -> None:
    def seconds(*arguments: str | Path) -> float:
        run = partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)
        return min(timeit.repeat(run, number=1, repeat=7))

    print("| overhead | time |\n|---|--:|")
    beyond_numpy = seconds("-c", "import numpy; from pyacl_sim import *") - seconds("-c", "import numpy")
    print(f"| `from pyacl_sim import *`, beyond NumPy's import | {beyond_numpy:.2f} s |")
    for name, note in (("cummax.py", ""), ("cummax.cpp", ", once it is compiled")):
        print(f"| `pyacl-sim run samples/{name}`{note} | {seconds('-m', 'pyacl_sim', 'run', SAMPLES / name):.2f} s |")
    print(f"| CPU used in two idle seconds | {apart(idle_cpu_seconds) * 1e3:.2f} ms |")


def main() -> int:
    for table in (print_threads, print_sizes, print_overheads):
        table()
        print(flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
