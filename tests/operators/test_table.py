"""Holds every operator against the oracle of its row in rows/. A twin is held against the row of its operator."""

import numpy as np
import pytest
from harness import ROUNDS, ROWS, VARIANTS, cases, lead_dtypes, rows_of
from table import CATALOGUE

import pyacl_sim

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # PyTorch's advice

OPERATORS = [name for name, operator in CATALOGUE.items() if not operator["twin_of"]]


def test_every_row_names_an_operator():
    assert {row.name for row in ROWS} - CATALOGUE.keys() == set()


@pytest.mark.parametrize("name", CATALOGUE)
def test_agrees_with_its_oracle(device, name):
    rows = rows_of(name)
    assert rows, f"{name} has no row in tests/operators/rows"
    # A twin shares its operator's plan, so fewer cases do.
    variants = ("dense", "specials") if CATALOGUE[name]["twin_of"] else VARIANTS

    results = [
        case.check(device) for row in rows for case in cases(row, name, lead_dtypes(row, name), variants, ROUNDS)
    ]

    assert results, "no case applies"


@pytest.mark.parametrize("name", OPERATORS)
def test_agrees_with_its_oracle_on_the_other_instruction_sets(simulator, name):
    """The test above had the CPU's best."""
    chosen = [
        case
        for row in rows_of(name)
        for dtypes, variants in ((lead_dtypes(row, name), ["specials"]), (lead_dtypes(row, name)[:1], ["large"]))
        for case in cases(row, name, dtypes, variants, ROUNDS)
    ]
    assert chosen

    for simd in ("baseline", "avx2"):
        simulator.restart(simd=simd)
        with pyacl_sim.Device() as device:
            for case in chosen:
                case.check(device)


def as_bytes(results):
    return [
        as_bytes(each) if isinstance(each, list) else each is None or np.asarray(each).tobytes() for each in results
    ]


@pytest.mark.parametrize("name", OPERATORS)
def test_gives_the_same_bits_on_any_number_of_threads(simulator, name):
    large = [case for row in rows_of(name) for case in cases(row, name, lead_dtypes(row, name)[:1], ["large"], ROUNDS)]

    outcomes = []
    for threads in (1, 2, 7):
        simulator.restart(threads=threads)
        with pyacl_sim.Device() as device:
            outcomes.append([as_bytes(case.check(device) if threads == 1 else case.run(device)) for case in large])

    same = outcomes[0] == outcomes[1] == outcomes[2]
    assert same
