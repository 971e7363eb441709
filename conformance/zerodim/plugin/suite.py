"""Collects and runs the items: one for each op on each backend."""

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import msgspec
import pytest

import zerodim
from zerodim.engine import Engine
from zerodim.isolation.child import BackendError
from zerodim.oracle import ReferenceMismatch
from zerodim.plan import Plan
from zerodim_backends.registry import Backend
from zerodim_cases.verdicts import Status
from zerodim_reports import text
from zerodim_reports.summary import findings_of, replay_command

# Attributes of an item's report, which xdist carries to the controller.
RESULT, PROBLEM = "zerodim_result", "zerodim_problem"


def node_id(backend: Backend, op: str) -> str:
    return f"zerodim::{backend.name}::{op}"


class OpItem(pytest.Item):
    def __init__(self, *, suite: "Suite", backend: Backend, op: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.suite, self.backend, self.op = suite, backend, op
        self.attachments: dict[str, object] = {}

    def runtest(self) -> None:
        try:
            result = self.suite.engine.run(self.backend, self.op)
        except (BackendError, ReferenceMismatch) as error:
            self.attachments[PROBLEM] = str(error)
            first = str(error) not in self.suite.problems
            self.suite.problems.add(str(error))
            if first:
                raise pytest.fail.Exception(str(error), pytrace=False) from None
            pytest.skip(f"backend {self.backend.name} cannot be used")
        self.attachments[RESULT] = msgspec.json.encode(result)
        lines = [f"Stale known failure: {entry}" for entry in result.stale]
        for finding in findings_of(result):
            if not finding.known:
                replay = replay_command(finding, self.suite.header)
                lines += [text.headline(finding), *text.details(finding, replay)]
        if lines:
            pytest.fail("\n".join(lines), pytrace=False)
        if all(group.status is Status.UNSUPPORTED for group in result.groups):
            pytest.skip(f"unsupported: {text.printable(result.groups[0].message)}")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class Package(pytest.Directory):
    """Stands for the package `zerodim`, which has no test files."""

    suite: "Suite"

    def collect(self) -> Iterator[OpItem]:
        for backend, op in self.suite.plan.items:
            yield OpItem.from_parent(
                self,
                name=f"{backend.name}-{op}",
                nodeid=node_id(backend, op),
                suite=self.suite,
                backend=backend,
                op=op,
            )


class Suite:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.header, self.engine = plan, plan.header(), Engine(plan)
        self.problems: set[str] = set()

    @classmethod
    def from_json(cls, encoded: bytes) -> "Suite":
        return cls(msgspec.json.decode(encoded, type=Plan))

    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> Package | None:
        if path.resolve() != Path(zerodim.__file__).parent.resolve():
            return None
        package = Package.from_parent(parent, path=path, nodeid="zerodim")
        package.suite = self
        return package

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if isinstance(item, OpItem) and report.when == "call":
            vars(report).update(item.attachments)
            item.attachments = {}
        return report

    def pytest_unconfigure(self) -> None:
        self.engine.close()
