"""Runs one op on one backend and returns its record. Each pytest worker has one engine."""

import functools
import itertools
import time

from zerodim import checks, known, recording
from zerodim.isolation.child import BackendError
from zerodim.isolation.supervisor import Supervisor
from zerodim.judge import Verdict
from zerodim.ledger import Ledger
from zerodim.plan import Plan
from zerodim.trial import Trial
from zerodim_backends.adapter import Setup
from zerodim_backends.registry import Backend
from zerodim_cases.block import Block
from zerodim_cases.catalogue import find_op, register
from zerodim_cases.conventions import Stance
from zerodim_cases.generation import find_case, generate
from zerodim_cases.op import Op
from zerodim_cases.verdicts import Kind, Level, Status
from zerodim_reports.records import Group, OpResult

# Items come op by op, so the backends of one worker share the op's cases.
_generate = functools.lru_cache(maxsize=4)(generate)

_DEATHS = (Kind.CRASH, Kind.TIMEOUT)  # the supervisor has confirmed these alone


class Engine:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        register(plan.ops_from)
        self._supervisors: dict[str, Supervisor] = {}
        self._broken: dict[str, BackendError] = {}

    def close(self) -> None:
        for supervisor in self._supervisors.values():
            supervisor.close()

    def run(self, backend: Backend, op_name: str) -> OpResult:
        """Raises BackendError if the backend cannot be used at all."""
        if backend.name in self._broken:
            raise self._broken[backend.name].with_traceback(None)
        try:
            return self._run(backend, find_op(op_name))
        except BackendError as error:
            self._broken[backend.name] = error
            raise

    def _supervisor(self, backend: Backend) -> Supervisor:
        if backend.name not in self._supervisors:
            plan = self.plan
            setup = Setup(
                backend.argument,
                backend.device,
                plan.faults,
                plan.imports,
                plan.ops_from,
                bool(plan.case),
            )
            self._supervisors[backend.name] = Supervisor(backend, setup, self.plan.timeout)
        return self._supervisors[backend.name]

    def _run(self, backend: Backend, op: Op) -> OpResult:
        plan, supervisor = self.plan, self._supervisor(backend)
        profile = supervisor.begin_op()
        started = time.perf_counter()
        blocks = (
            [find_case(plan.case)]
            if plan.case
            else _generate(op, plan.level, plan.seed, profile.cases)
        )

        def others() -> list[Block]:
            whole = not plan.case and plan.level is not Level.SMOKE
            return blocks if whole else _generate(op, Level.STANDARD, plan.seed, profile.cases)

        column = recording.column_of(backend.name, profile)
        lineage = dict.fromkeys([backend.name, backend.base, *backend.inherits, *profile.ancestors])
        ledger = Ledger([*plan.known[backend.name], *known.bundled(list(lineage))], op.name, column)
        verdicts = Trial(op, profile, supervisor.observe).run(blocks, others)
        if profile.compiles_together and not plan.case:
            alone = Trial(op, profile, functools.partial(supervisor.observe, together=False))
            verdicts = [
                confirmed
                for verdict in verdicts
                for confirmed in (
                    alone.run([verdict.block], others)
                    if verdict.kind not in _DEATHS and ledger.is_new(verdict)
                    else [verdict]
                )
            ]
        groups: list[Group] = []
        findings: set[object] = set()
        stances: dict[Stance, list[int]] = {}  # the groups that each decided
        for verdict, entry in (pair for each in verdicts for pair in ledger.settle(each)):
            finding = (verdict.kind, verdict.rank0_only, verdict.status)
            is_example = verdict.kind is not None and finding not in findings
            findings.add(finding)
            for stance in set(verdict.expectation.query.stances):
                stances.setdefault(stance, []).append(len(groups))
            script = self._script(supervisor, op, verdict) if is_example or plan.case else ""
            groups.append(recording.group_of(op, verdict, entry, profile, bool(plan.case), script))
        if sum(len(group.rows) for group in groups) != sum(map(len, blocks)):
            raise RuntimeError(f"not every case of {op.name} on {backend.name} got a verdict")
        stale, stale_bundled = (
            () if plan.case else ledger.stale(verdicts, plan.level, bundled)
            for bundled in (False, True)
        )
        return OpResult(
            backend=column,
            op=op.name,
            family=op.family,
            groups=tuple(groups),
            sides=tuple(sorted(itertools.starmap(recording.side_of, stances.items()), key=repr)),
            stale=stale,
            stale_bundled=stale_bundled,
            seconds=round(time.perf_counter() - started, 4),
        )

    def _script(self, supervisor: Supervisor, op: Op, verdict: Verdict) -> str:
        if verdict.status is Status.UNSUPPORTED:
            return ""
        case = verdict.take([0])
        body = supervisor.script(op, case.block, verdict.kind not in _DEATHS)
        return body and checks.standalone(body, op, case, supervisor.profile)
