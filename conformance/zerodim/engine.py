"""Runs one op on one backend and returns its record. Each pytest worker has one engine."""

import functools
import gc
import itertools
import time
from collections.abc import Callable

import numpy as np

from zerodim import checks, known, recording
from zerodim.isolation.child import BackendError
from zerodim.isolation.server import GC_THRESHOLD
from zerodim.isolation.supervisor import Supervisor
from zerodim.judge import Verdict
from zerodim.ledger import Ledger
from zerodim.plan import Plan
from zerodim.trial import Trial
from zerodim_backends.adapter import Setup
from zerodim_backends.registry import Backend
from zerodim_backends.script import Outline
from zerodim_cases.block import Block
from zerodim_cases.catalogue import find_op, register
from zerodim_cases.conventions import Stance
from zerodim_cases.generation import find_case, generate
from zerodim_cases.op import Op
from zerodim_cases.verdicts import DEATHS, Kind, Level, Status
from zerodim_reports.records import Group, OpResult, Side

# Items come op by op, so the backends of one worker share the op's cases.
cases_of = functools.lru_cache(maxsize=4)(generate)

Selection = Callable[[Block], bool]


class Engine:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        register(plan.ops_from)
        self._thresholds = gc.get_threshold()
        gc.set_threshold(GC_THRESHOLD)
        self._supervisors: dict[str, Supervisor] = {}
        self._broken: dict[str, BackendError] = {}

    def close(self) -> None:
        gc.set_threshold(*self._thresholds)
        for supervisor in self._supervisors.values():
            supervisor.close()

    def run(self, backend: Backend, op: str, only: Selection | None = None) -> OpResult:
        """Raises BackendError if the backend cannot be used at all."""
        if backend.name in self._broken:
            raise self._broken[backend.name].with_traceback(None)
        try:
            with np.errstate(all="ignore"):
                return _Item(self.plan, backend, find_op(op), self._supervisor(backend)).run(only)
        except BackendError as error:
            self._broken[backend.name] = error
            raise

    def _supervisor(self, backend: Backend) -> Supervisor:
        if backend.name not in self._supervisors:
            plan = self.plan
            setup = Setup(
                argument=backend.argument,
                device=backend.device,
                faults=plan.faults,
                imports=plan.imports,
                ops_from=plan.ops_from,
                replay=bool(plan.case),
            )
            self._supervisors[backend.name] = Supervisor(backend, setup, plan.timeout)
        return self._supervisors[backend.name]


class _Item:
    """One op on one backend."""

    def __init__(self, plan: Plan, backend: Backend, op: Op, supervisor: Supervisor) -> None:
        self.plan, self.op, self.supervisor = plan, op, supervisor
        self.profile = supervisor.begin_op()
        self.column = recording.column_of(backend.name, self.profile)
        lineage = [backend.name, backend.base, *backend.inherits, *self.profile.ancestors]
        sources = [*plan.known[backend.name], *known.bundled(list(dict.fromkeys(lineage)))]
        self.ledger = Ledger(sources, op.name, self.column)

    def _cases(self, level: Level) -> list[Block]:
        return cases_of(self.op, level, self.plan.seed, self.profile.cases)

    def _neighbours(self) -> list[Block]:
        """Where nearest valid calls are looked for. It is the same at every level, and in a
        replay, so that a case's verdict is too."""
        return self._cases(Level.STANDARD)

    def run(self, only: Selection | None) -> OpResult:
        started, replay = time.perf_counter(), self.plan.case
        blocks = [find_case(replay)] if replay else self._cases(self.plan.level)
        blocks = list(filter(only, blocks)) if only else blocks
        verdicts = self._verdicts(blocks)
        groups, sides = self._records(verdicts)
        if sum(len(group.rows) for group in groups) != sum(map(len, blocks)):
            raise RuntimeError(f"not every case of {self.op.name} got a verdict")
        stale, stale_bundled = (
            () if replay or only else self.ledger.stale(verdicts, self.plan.level, bundled)
            for bundled in (False, True)
        )
        seconds = round(time.perf_counter() - started, 4)
        name, family = self.op.name, self.op.family
        return OpResult(self.column, name, family, groups, sides, stale, stale_bundled, seconds)

    def _verdicts(self, blocks: list[Block]) -> list[Verdict]:
        observe = self.supervisor.observe
        self.supervisor.known_hangs = set(self.ledger.hangs(self.op, blocks))
        verdicts = Trial(self.op, self.profile, observe).run(blocks, self._neighbours)
        if not self.profile.compiles_together or self.plan.case:
            return verdicts
        # Signatures that are compiled together can fuse, or share a failure. The supervisor has
        # confirmed deaths alone already.
        alone = Trial(self.op, self.profile, functools.partial(observe, together=False))
        confirmed = []
        for verdict in verdicts:
            new = verdict.kind not in DEATHS and self.ledger.is_new(verdict)
            doubtful = new or verdict.kind is Kind.RAISED  # a known error can be another member's
            confirmed += alone.run([verdict.block], self._neighbours) if doubtful else [verdict]
        return confirmed

    def _records(self, verdicts: list[Verdict]) -> tuple[tuple[Group, ...], tuple[Side, ...]]:
        groups: list[Group] = []
        findings: set[object] = set()
        decided: dict[Stance, list[int]] = {}  # the groups that each stance had a say in
        replay = bool(self.plan.case)
        for verdict, entry in (pair for each in verdicts for pair in self.ledger.settle(each)):
            finding = (verdict.kind, verdict.rank0_only, verdict.status, verdict.skipped)
            is_example = verdict.kind is not None and finding not in findings
            findings.add(finding)
            for stance in set(verdict.expectation.query.stances):
                decided.setdefault(stance, []).append(len(groups))
            script = self._script(verdict, verdicts) if is_example or replay else ""
            groups.append(recording.group_of(self.op, verdict, entry, self.profile, replay, script))
        sides = sorted(itertools.starmap(recording.side_of, decided.items()), key=repr)
        return tuple(groups), tuple(sides)

    def _script(self, verdict: Verdict, verdicts: list[Verdict]) -> str:
        if verdict.status is Status.UNSUPPORTED:
            return ""
        case = verdict.take([0])
        earlier = checks.repeated_case(case, verdicts)
        # A compiler's cache on disk outlives the process, so there a fresh one tells nothing.
        if earlier and not self.profile.compiles_together and not self._passes_alone(case.block):
            earlier = None
        outline = Outline(case.block, checks.seeding(case, self.profile), earlier)
        body = self.supervisor.script(self.op, outline, verdict.kind not in DEATHS)
        return body and checks.standalone(body, self.op, case, self.profile)

    def _passes_alone(self, case: Block) -> bool:
        self.supervisor.restart()
        trial = Trial(self.op, self.profile, self.supervisor.observe)
        return trial.run([case], self._neighbours)[0].status is Status.PASSED
