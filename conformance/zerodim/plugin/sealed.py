"""Runs a plan in pytest, sealed from the user's ini files, conftest files and plugins."""

import contextlib
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

import psutil
import pytest

from zerodim.plan import Plan
from zerodim.plugin.controller import Controller
from zerodim_reports.records import OpResult
from zerodim_reports.terminal import ProgressDisplay

_MOST_WORKERS = 8
_UNNEEDED = ("cacheprovider", "stepwise", "faulthandler", "junitxml", "logging", "doctest")
_REMOTE_SEAL = "//env:PYTEST_DISABLE_PLUGIN_AUTOLOAD=1//env:PYTEST_ADDOPTS=//env:PYTEST_PLUGINS="


class SealedController(Controller):
    def __init__(
        self, plan: Plan, out: Path | None, stack: contextlib.ExitStack, baseline: Path | None
    ) -> None:
        super().__init__(plan, out, stack, baseline)
        self.replayed: dict[str, OpResult] = {}  # by backend, when one case is run
        self.progress = ProgressDisplay(len(plan.items))
        stack.callback(self.progress.close)
        self._starting_workers = False
        self._last_words = ""  # of a worker that went down

    def on_result(self, result: OpResult) -> None:
        self.progress.advance()
        if self.plan.case:
            self.replayed[result.backend.name] = result

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        manager = session.config.pluginmanager
        if distributor := manager.get_plugin("dsession"):
            distributor.terminal = None
            self._starting_workers = True
        for name in ("terminalreporter", "terminaldistreporter"):
            manager.set_blocked(name)

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        if isinstance(excinfo.value, KeyboardInterrupt):
            self.problem("Interrupted.")

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodeready(self) -> None:
        self._starting_workers = False

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, error: object) -> None:
        if error:
            self._last_words = str(error).strip().rpartition("\n")[2]

    def pytest_internalerror(
        self, excrepr: object, excinfo: pytest.ExceptionInfo[BaseException]
    ) -> bool:
        if self._starting_workers:
            self.problem(f"Cannot start the workers: {excinfo.exconly()}")
        else:
            self.problem(f"Internal error:\n{excrepr}")
        return True

    def finish(self) -> None:
        if self._missing and self._last_words:
            self.problem(f"A worker went down: {self._last_words}")
        super().finish()


def default_workers(plan: Plan) -> int:
    """One for each core, except where starting workers would take longer than the work."""
    if len(plan.ops) == 1 or any(backend.device for backend in plan.backends):
        return 0
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else psutil.cpu_count() or 1
    return min(cores, _MOST_WORKERS, len(plan.ops)) if cores > 1 else 0


def _arguments(workers: int, remotes: Sequence[str]) -> list[str]:
    """Remote workers get these too. So they name no path of this machine, and no word stands
    alone, since xdist takes one that matches a file here for something to copy."""
    arguments = ["--pyargs", "--override-ini=addopts=zerodim", f"--config-file={os.devnull}"]
    arguments += [f"--rootdir={Path(os.devnull).parent}", "--noconftest", "-pzerodim.plugin"]
    arguments += ["--assert=plain", "--capture=no", "--tb=short", "-q"]
    arguments += [f"-pno:{name}" for name in _UNNEEDED]
    if workers or remotes:
        places = [f"--tx={remote}{_REMOTE_SEAL}" for remote in remotes] or [f"-n{workers}"]
        arguments += ["-pxdist.plugin", "--dist=load", *places]
    return arguments


def run(
    plan: Plan,
    out: Path | None,
    workers: int | None,
    remotes: Sequence[str] = (),
    baseline: Path | None = None,
) -> SealedController:
    for name in [name for name in os.environ if name.startswith("PYTEST_")]:
        del os.environ[name]
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    workers = default_workers(plan) if workers is None else workers
    with contextlib.ExitStack() as stack:
        controller = SealedController(plan, out, stack, baseline)
        status = pytest.main(_arguments(workers, remotes), plugins=[controller])
        if status == pytest.ExitCode.USAGE_ERROR:
            controller.problem("pytest could not be started as asked.")
        controller.finish()
    return controller
