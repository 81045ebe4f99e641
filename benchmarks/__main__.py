"""Times operators beside the faster of PyTorch and NumPy/SciPy, and prints a Markdown table."""

import argparse
import os
import sys
from pathlib import Path


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("words", nargs="*", help="run the cases whose names hold all of these")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)), help="for both sides")
    parser.add_argument("--rounds", type=int, default=7, help="turns that each side takes")
    parser.add_argument("--json", type=argparse.FileType("w"), metavar="FILE", help="write the figures there too")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the ratios there, as a .png or an .svg")
    parser.add_argument("--list", action="store_true", help="print the names of the cases, and stop")
    options = parser.parse_args()
    if options.threads < 1 or options.rounds < 1:
        parser.error("--threads and --rounds must be at least 1")

    # The libraries read these when they are loaded.
    for variable in ("PYACL_SIM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ[variable] = str(options.threads)
    from benchmarks import cases, report
    from benchmarks.limits import Limits
    from benchmarks.timing import Result, measure

    chosen = [(engine, case) for engine, case in cases.collect() if all(word in case.name for word in options.words)]
    if not chosen:
        parser.error(f"no case's name holds {' and '.join(options.words)}; --list shows them")
    if options.list:
        print("\n".join(case.name for _, case in chosen))
        return 0

    limits = Limits(options.threads)
    print(report.heading(limits, options.rounds), flush=True)
    results: dict[str, list[Result]] = {}
    for engine, case in chosen:
        result = measure(case, limits, options.rounds)
        results.setdefault(engine, []).append(result)
        print(report.row(result), flush=True)
    print(report.summary(results))
    if options.json:
        options.json.write(report.as_json(limits, results))
    if options.plot:
        from benchmarks import plot

        plot.save(results, options.plot)
    return 0


if __name__ == "__main__":
    sys.exit(main())
