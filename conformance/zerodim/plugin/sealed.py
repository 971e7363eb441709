"""Runs a plan in pytest, sealed from the user's ini files, conftest files and plugins."""

import contextlib
import os
import signal
import sys
import tempfile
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


class SealedController(Controller):
    def __init__(
        self, plan: Plan, out: Path | None, stack: contextlib.ExitStack, baseline: Path | None
    ) -> None:
        super().__init__(plan, out, stack, baseline)
        self.replayed: dict[str, OpResult] = {}  # by backend, when one case is run
        self.progress = ProgressDisplay(len(plan.items))
        stack.callback(self.progress.close)

    def on_result(self, result: OpResult) -> None:
        self.progress.advance()
        if self.plan.case:
            self.replayed[result.backend.name] = result

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        manager = session.config.pluginmanager
        if distributor := manager.get_plugin("dsession"):
            distributor.terminal = None
        for name in ("terminalreporter", "terminaldistreporter"):
            manager.set_blocked(name)

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        if isinstance(excinfo.value, KeyboardInterrupt):
            self.problem("Interrupted.")

    def pytest_internalerror(self, excrepr: object) -> bool:
        self.problem(f"Internal error:\n{excrepr}")
        return True


def default_workers(plan: Plan) -> int:
    """One for each core, except where starting workers would take longer than the work."""
    if len(plan.ops) == 1 or any(backend.device for backend in plan.backends):
        return 0
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else psutil.cpu_count() or 1
    return min(cores, _MOST_WORKERS, len(plan.ops)) if cores > 1 else 0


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
        root = stack.enter_context(tempfile.TemporaryDirectory())
        arguments = ["--pyargs", "zerodim", "-c", os.devnull, "--rootdir", root, "--noconftest"]
        arguments += ["-p", "zerodim.plugin", "--assert=plain", "--capture=no", "--tb=short", "-q"]
        arguments += [f"-pno:{name}" for name in _UNNEEDED]
        if workers or remotes:
            places = [f"--tx={remote}" for remote in remotes] or ["-n", str(workers)]
            arguments += ["-p", "xdist.plugin", "--dist=load", *places]
        status = pytest.main(arguments, plugins=[controller])
        if status == pytest.ExitCode.USAGE_ERROR:
            controller.problem("pytest could not be started as asked.")
        controller.finish()
    return controller
