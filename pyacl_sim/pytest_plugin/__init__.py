"""Gives each test a fresh simulator, and fails it on a finding that it has not claimed. docs/ci.md describes its use.

pytest loads this for every suite in the environment, so it imports nothing heavy until a test does.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, Any

import pytest

from pyacl_sim.pytest_plugin._findings import Findings
from pyacl_sim.pytest_plugin._simulator import Simulator

if TYPE_CHECKING:
    from pyacl_sim import Device

__all__ = ["Findings", "Simulator"]

_SIMULATOR = pytest.StashKey[Simulator]()
_CUT_SHORT = pytest.StashKey[bool]()
_MARKERS = (
    "acl_expect(*rules): the test must raise a finding of each of these pyacl-sim rules",
    "acl_allow(*rules): findings of these pyacl-sim rules do not fail the test",
    "acl_settings(**settings): PYACL_SIM_ variables for the test's simulator, as in schedule='lazy'",
)


@pytest.fixture
def simulator(request: pytest.FixtureRequest) -> Simulator:
    """The test's simulator, which `restart(**settings)` replaces with a fresh one."""
    simulator = request.config.stash[_SIMULATOR]
    simulator._load()
    return simulator


@pytest.fixture
def findings(simulator: Simulator) -> Findings:
    """The findings that the test has raised. `take(rule)` claims one; any that is left fails the test."""
    return simulator._findings


@pytest.fixture
def device(simulator: Simulator) -> Iterator[Device]:
    """Device 0, opened as a `pyacl_sim.Device`."""
    from pyacl_sim import Device

    with Device() as opened:
        yield opened


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("acl_allow", "pyacl-sim rules whose findings fail no test", type="args", default=[])
    parser.addini("acl_reset", "whether each test gets a fresh pyacl-sim simulator", type="bool", default=True)


def pytest_configure(config: pytest.Config) -> None:
    for marker in _MARKERS:
        config.addinivalue_line("markers", marker)
    config.stash[_SIMULATOR] = Simulator(resets=config.getini("acl_reset"))


def pytest_unconfigure(config: pytest.Config) -> None:
    if simulator := config.stash.get(_SIMULATOR, None):
        simulator._report.close()


def pytest_collection_finish(session: pytest.Session) -> None:
    session.config.stash[_SIMULATOR]._note_holder("a module, since its import", held_before=0)


@pytest.hookimpl(wrapper=True)
def pytest_fixture_setup(fixturedef: Any, request: pytest.FixtureRequest) -> Generator[None, object, object]:
    if fixturedef.scope == "function":
        return (yield)
    simulator = request.config.stash[_SIMULATOR]
    held_before = simulator._held()
    value = yield
    holder = f"the {fixturedef.scope}-scoped fixture {fixturedef.argname}"
    if simulator._note_holder(holder, held_before):
        request.addfinalizer(lambda: simulator._holders.remove(holder))
    return value


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None, None, None]:
    settings: dict[str, object] = {}
    for marker in reversed(list(item.iter_markers("acl_settings"))):
        settings.update(marker.kwargs)
    item.stash[_CUT_SHORT] = True
    expected = _rules(item, "acl_expect")
    allowed = {*item.config.getini("acl_allow"), *_rules(item, "acl_allow")}
    item.config.stash[_SIMULATOR]._begin(Findings(expected, allowed), settings)
    return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    findings = item.config.stash[_SIMULATOR]._findings
    try:
        yield
    except BaseException:
        # The findings probably explain the failure.
        item.add_report_section("call", "pyacl-sim findings", findings._drain())
        raise
    _fail_on(findings._drain())
    item.stash[_CUT_SHORT] = False


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if not report.passed:  # unittest's cases fail without raising.
        item.stash[_CUT_SHORT] = True
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item: pytest.Item) -> Generator[None, None, None]:
    """What a test that failed or skipped leaves behind is not held against it a second time."""
    completed = False
    try:
        yield
        completed = not item.stash.get(_CUT_SHORT, True)
    finally:
        complaint = item.config.stash[_SIMULATOR]._end(completed)
        if not completed:
            item.add_report_section("teardown", "pyacl-sim findings", complaint)
    if completed:
        _fail_on(complaint)


def _rules(item: pytest.Item, marker: str) -> set[str]:
    return {rule for mark in item.iter_markers(marker) for rule in mark.args}


def _fail_on(complaint: str) -> None:
    if complaint:
        pytest.fail(complaint, pytrace=False)
