"""When the simulator is reset, and with which settings."""

import warnings
from collections.abc import Mapping

import pytest

from pyacl_sim import _report
from pyacl_sim.pytest_plugin._findings import Findings, library_is_loaded
from pyacl_sim.pytest_plugin._session_report import SessionReport


class Simulator:
    """What the fixture `simulator` gives."""

    def __init__(self, resets: bool) -> None:
        self._findings = Findings()
        # What keeps ACL resources from one test to the next. A reset would pull them from under it.
        self._holders: list[str] = [] if resets else ["the suite (acl_reset is false)"]
        self._variables = pytest.MonkeyPatch()
        self._report = SessionReport(_report.requested_path())

    def restart(self, **settings: object) -> None:
        """Starts afresh, with PYACL_SIM_ variables that last until the test ends: `restart(threads=7)`.

        Every handle and address from before is void, so open a `Device` afterwards.
        """
        __tracebackhide__ = True
        if self._holders:
            pytest.fail(f"the simulator cannot restart: ACL resources are held by {self._holders[0]}", pytrace=False)
        if complaint := self._findings._drain():
            pytest.fail(complaint, pytrace=False)
        for name, value in settings.items():
            self._variables.setenv(f"PYACL_SIM_{name.upper()}", str(int(value) if isinstance(value, bool) else value))
        from pyacl_sim._built import binding

        self._reset()
        if problem := binding.aclsimGetSettingsProblem():
            pytest.fail(problem, pytrace=False)

    def _begin(self, findings: Findings, settings: Mapping[str, object]) -> None:
        between = Findings()
        between._claimed = findings._claimed = self._findings._claimed
        self._findings = findings
        if stray := between._drain():
            self._report.add(between._failures)
            warnings.warn(pytest.PytestWarning(f"findings raised outside any test:\n\n{stray}"), stacklevel=1)
        if settings:
            self.restart(**settings)
        elif findings._awaited or library_is_loaded():
            self._freshen()

    def _load(self) -> None:
        """Takes charge of the library before the test's first call."""
        if not library_is_loaded():
            self._freshen()

    def _freshen(self) -> None:
        if not self._holders:
            self._reset()

    def _end(self, completed: bool) -> str:
        """Returns what there is to complain of."""
        self._variables.undo()
        is_ours = library_is_loaded() and not self._holders
        if is_ours and completed and self._held():
            from pyacl_sim import checker

            checker.report_leaks()
        complaints = [self._findings._drain()]
        if completed:
            complaints += [f"no {rule} finding was raised" for rule in sorted(self._findings._awaited)]
        self._report.add(self._findings._failures)
        if is_ours:
            self._reset()
        return "\n".join(filter(None, complaints))

    def _held(self) -> int:
        if not library_is_loaded():
            return 0
        from pyacl_sim._built import binding

        return int(binding.aclsimGetLiveCount())

    def _note_holder(self, holder: str, held_before: int) -> bool:
        holds = self._held() > held_before
        if holds:
            self._holders.append(holder)
        return holds

    def _reset(self) -> None:
        from pyacl_sim import checker

        # The programs that a test starts must not inherit these.
        with pytest.MonkeyPatch.context() as variables:
            variables.setenv("PYACL_SIM_QUIET", "1")
            if live := self._report.take_over(has_findings=checker.count() > 0):
                variables.setenv("PYACL_SIM_REPORT", str(live))
            checker.reset()
        self._findings._claimed.clear()
