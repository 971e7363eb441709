"""The one process that gathers results, checks that none is missing, and writes the report."""

import contextlib
import platform
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import pytest

from zerodim.plan import Plan, make_plan
from zerodim.plugin import PLAN_KEY
from zerodim.plugin.suite import PROBLEM, RESULT, Suite, node_id
from zerodim_cases.errors import UsageError
from zerodim_reports import folder, merge, store, terminal
from zerodim_reports.records import Column, Header, OpResult
from zerodim_reports.summary import Summary


def _header(plan: Plan) -> Header:
    python = ".".join(platform.python_version_tuple()[:2])
    return msgspec.structs.replace(
        plan.header(),
        modes=tuple(backend.name for backend in plan.backends if backend.inherits),
        environment=f"Python {python} {platform.system()} {platform.machine()}",
    )


class Controller:
    def __init__(
        self,
        plan: Plan,
        out: Path | None,
        stack: contextlib.ExitStack,
        baseline: Path | None = None,
    ) -> None:
        """Claims `out` for as long as `stack` is open. Raises UsageError if it cannot."""
        self.plan = plan
        self.summary = Summary(_header(plan))
        self._missing = {node_id(*item) for item in plan.items}
        self._retried: set[str] = set()
        self._found: dict[str, str] = {}  # for each backend, its version and device
        self._baseline = merge.load_baseline(baseline, stack) if baseline else None
        self.folder = folder.Folder(out, stack, [baseline] if baseline else []) if out else None
        # A run whose backend does not even start must not cost the last report.
        if self.folder and not self.folder.holds_report:
            self.folder.begin(self.summary.header)

    def on_result(self, result: OpResult) -> None:
        """Called for each result as it arrives."""

    def problem(self, message: str) -> None:
        if message not in self.summary.problems:
            self.summary.problems.append(message)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[PLAN_KEY] = msgspec.json.encode(self.plan)

    @pytest.hookimpl(optionalhook=True)
    def pytest_handlecrashitem(self, crashitem: str, report: pytest.TestReport, sched: Any) -> None:
        """Backends cannot bring a worker down, so the item of one that was killed is run again."""
        if crashitem in self._missing and crashitem not in self._retried:
            self._retried.add(crashitem)
            sched.mark_test_pending(crashitem)
            report.outcome = "rerun"  # type: ignore[assignment]

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        attached = vars(report)
        if report.nodeid not in self._missing:
            return
        if encoded := attached.pop(RESULT, None):
            self._missing.remove(report.nodeid)
            result = store.DECODER.decode(encoded)
            self.summary.add(result)
            self.on_result(result)
            self._check_uniform(result.backend)
            self._store(result)
        elif PROBLEM in attached:
            self._missing.remove(report.nodeid)
            self.problem(attached[PROBLEM])
        elif report.failed:
            self.problem(f"{report.nodeid} could not be run:\n{report.longreprtext[-2000:]}")

    def _check_uniform(self, column: Column) -> None:
        """Remote workers may have other installations, and one column cannot stand for two."""
        found = f"{column.version} on {column.device}"
        if (first := self._found.setdefault(column.name, found)) != found:
            self.problem(f"Workers differ in {column.name}: {', '.join(sorted([first, found]))}.")

    def _store(self, result: OpResult) -> None:
        if self.folder:
            try:
                if self.folder.holds_report:
                    self.folder.begin(self.summary.header)
                with self.folder.writing():
                    self.folder.writer.add(result)
            except UsageError as error:
                self.problem(str(error))
                pytest.exit(str(error))

    def select(self, node_ids: Sequence[str]) -> None:
        self._missing &= set(node_ids)

    def finish(self) -> None:
        if self._missing:
            total = len(self.plan.items)
            self.problem(
                f"Incomplete: {len(self._missing)} of {total} ops on backends did not run."
            )
        if self.folder and self.folder.holds_report:
            self.problem(f"There is no result, so {self.folder.path} keeps its last report.")
        elif self.folder:
            try:
                self.folder.finish(self.summary, self._baseline)
            except UsageError as error:
                self.problem(str(error))


class PlainController(Controller):
    """Under a user's own pytest, whose selection, output and exit codes stay its own."""

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.select([item.nodeid for item in session.items])

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: Sequence[str]) -> None:
        self.select(ids)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if session.config.option.collectonly:
            return
        self.finish()
        if session.exitstatus == pytest.ExitCode.OK and self.summary.exit_status:
            failed = self.summary.problems or self.summary.executed
            codes = pytest.ExitCode
            session.exitstatus = codes.TESTS_FAILED if failed else codes.NO_TESTS_COLLECTED

    def pytest_terminal_summary(self, terminalreporter: Any, config: pytest.Config) -> None:
        if config.option.collectonly:
            return
        out = terminal.console()
        with out.capture() as captured:
            terminal.print_summary(self.summary, out, findings=False)
            terminal.print_problems(self.summary, out)
            if self.folder and self.folder.written:
                out.print(f"Report: {self.folder.path / folder.PAGE}")
        terminalreporter.section("zerodim")
        terminalreporter.write(captured.get())


def attach(config: pytest.Config) -> None:
    """Sets up the suite, and a controller unless the command line has brought its own."""
    controller = next(
        (p for p in config.pluginmanager.get_plugins() if isinstance(p, Controller)), None
    )
    if controller is None:
        option, stack = config.option, contextlib.ExitStack()
        config.add_cleanup(stack.close)
        try:
            plan = make_plan(
                backends=option.zd_backend,
                ops=option.zd_op,
                level=option.zd_level,
                seed=option.zd_seed,
                timeout=option.zd_timeout,
                shard=option.zd_shard,
                faults=option.zd_fault,
                known=[Path(path) for path in option.zd_known],
                imports=option.zd_import,
                ops_from=option.zd_ops_from,
            )
            out = Path(option.zd_out) if option.zd_out and not option.collectonly else None
            controller = PlainController(plan, out, stack)
        except UsageError as error:
            raise pytest.UsageError(str(error)) from None
        config.pluginmanager.register(controller)
    config.pluginmanager.register(Suite(controller.plan))
