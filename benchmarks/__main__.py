"""Times operators beside the faster of PyTorch and NumPy/SciPy, and prints a Markdown table."""

import argparse
import os
import sys


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("words", nargs="*", help="run the cases whose names hold all of these")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)), help="for both sides")
    parser.add_argument("--rounds", type=int, default=7, help="turns that each side takes")
    parser.add_argument("--json", type=argparse.FileType("w"), metavar="FILE", help="write the figures there too")
    parser.add_argument("--list", action="store_true", help="print the names of the cases, and stop")
    options = parser.parse_args()
    if options.threads < 1 or options.rounds < 1:
        parser.error("--threads and --rounds must be at least 1")

    # The libraries read these when they are loaded.
    for variable in ("PYACL_SIM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ[variable] = str(options.threads)
    from benchmarks import cases, report
    from benchmarks.limits import Limits
    from benchmarks.timing import measure

    chosen = [case for case in cases.collect() if all(word in case.name for word in options.words)]
    if not chosen:
        parser.error(f"no case's name holds {' and '.join(options.words)}; --list shows them")
    if options.list:
        print("\n".join(case.name for case in chosen))
        return 0

    limits = Limits(options.threads)
    print(report.heading(limits, options.rounds), flush=True)
    results = []
    for case in chosen:
        results.append(measure(case, limits, options.rounds))
        print(report.row(results[-1]), flush=True)
    print(report.summary(results))
    if options.json:
        options.json.write(report.as_json(limits, results))
    return 0


if __name__ == "__main__":
    sys.exit(main())
