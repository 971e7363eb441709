"""Gets an observation for every case, whatever the backend does on the way."""

import itertools
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from zerodim.isolation import server
from zerodim.isolation.child import Child, Death, Place
from zerodim_backends.adapter import Profile, Setup
from zerodim_backends.observation import Observation, Problem
from zerodim_backends.registry import Backend
from zerodim_backends.script import Outline
from zerodim_cases.block import Block
from zerodim_cases.op import Op
from zerodim_cases.verdicts import Kind

# How much may be lost on crashes and hangs, in time-outs, before cases are skipped: the rest of a
# signature; the rest of an op; the rest of each later op after its first loss; everything.
_PER_SIGNATURE, _PER_OP, _WARY, _GIVE_UP = 6, 24, 72, 96
# Losses are counted, not clocked, so that verdicts do not depend on how busy the machine is.
_CRASH_COST = 0.005
_AFTER_A_DEATH = 4  # jobs in a request
_LONGEST_UNIT = 6  # in plain time-outs, or a slow backend would be waited for for hours
_PREPARING = 120  # compiling an op's signatures together may take this many plain time-outs


_Found = dict[int, list[Observation]]  # by the position of the block


class _Job(NamedTuple):
    block: int  # its position
    rows: list[int]


class Supervisor:
    profile: Profile

    def __init__(self, backend: Backend, setup: Setup, timeout: float) -> None:
        self._child, self._timeout = Child(backend, setup), timeout
        self._fresh = False  # whether the worker has yet to run a case
        self._lost_in_all = 0.0
        self._lost: dict[str, float] = defaultdict(float)  # in this op, by signature
        self._last_loss = Kind.CRASH
        self._hung = False
        self.known_hangs: set[str] = set()  # case ids

    def close(self) -> None:
        self._child.close()

    def begin_op(self) -> Profile:
        self._lost.clear()
        self._hung = False
        child = self._child
        if not child.running or child.bloated or (self.profile.restarts_per_op and not self._fresh):
            self.restart()
        return self.profile

    def restart(self) -> None:
        self.profile, self._fresh = self._child.start_worker(), True

    def _limit(self, block: Block, rows: list[int], at: int) -> float:
        """A known hang is not waited for as long. Nor are the other cases of an op that has hung,
        unless the backend compiles: that would be taken for a hang too."""
        if at == server.PREPARING:
            return _PREPARING * self._timeout
        limit = self._timeout * self.profile.slowness
        if (self._hung and self.profile.slowness == 1) or self._is_known(block, rows[at : at + 1]):
            return max(limit / 10, min(limit, 0.25))
        return limit

    def _is_known(self, block: Block, rows: list[int]) -> bool:
        return not self.known_hangs.isdisjoint(block.take(rows).case_ids())

    def script(self, op: Op, outline: Outline, may_run: bool) -> str:
        if not self._child.running:
            self.restart()
        self._fresh = False
        self._child.send(server.Script(op.name, outline, may_run))
        try:
            return str(self._child.receive(lambda place: self._timeout * self.profile.slowness))
        except Death:
            return self.script(op, outline, False) if may_run else ""

    def observe(
        self, op: Op, blocks: Sequence[Block], together: bool = True
    ) -> list[list[Observation]]:
        found: _Found = defaultdict(list)
        queue = deque(_Job(index, list(range(len(block)))) for index, block in enumerate(blocks))
        size = len(queue)
        while self._skip_hopeless(queue, blocks, found):
            alone, waiting = self._fresh or not self._child.running, len(queue)
            death = self._run(op, blocks, queue, found, together, size)
            # What follows a death was sent in vain, so less is sent while deaths are near.
            size = _AFTER_A_DEATH if death else 4 * size
            if death is None:
                continue
            if death.place.row == server.PREPARING and together:
                together = False
                self._count_loss(op.name, death.kind, _PREPARING / _LONGEST_UNIT)
                continue
            job = queue.popleft()
            at = min(max(death.place.row, 0), len(job.rows) - 1)
            case = _Job(job.block, job.rows[at : at + 1])
            rest = job.rows[:at] + job.rows[at + 1 :]
            limit = self._limit(blocks[job.block], job.rows, at)
            hung = death.kind is Kind.TIMEOUT
            known = hung and self._is_known(blocks[job.block], case.rows)
            if known or (alone and at == 0 and len(queue) == waiting - 1):
                found[job.block].append(Observation(case.rows, Problem(death.kind, str(death))))
                self._hung |= hung and not known
            else:
                self._confirm(op, blocks, case, found, death)
            unit = self._timeout * min(self.profile.slowness, _LONGEST_UNIT)
            self._count_loss(blocks[job.block].signature.id, death.kind, limit / unit)
            if rest:
                queue.appendleft(_Job(job.block, rest))
        return [sorted(found[k], key=lambda seen: seen.rows[0]) for k in range(len(blocks))]

    def _run(
        self,
        op: Op,
        blocks: Sequence[Block],
        queue: deque[_Job],
        found: _Found,
        together: bool,
        size: int,
    ) -> Death | None:
        """Works off `size` jobs, or until the worker dies, at the job that is then the first."""
        if not self._child.running:
            self.restart()
        self._fresh = False
        jobs = list(itertools.islice(queue, size))
        parts = [
            blocks[index] if len(rows) == len(blocks[index]) else blocks[index].take(rows)
            for index, rows in jobs
        ]

        def limit(place: Place) -> float:
            index, rows = jobs[place.block]
            return self._limit(blocks[index], rows, place.row)

        observed, death = self._child.observe(server.Observe(op.name, parts, together), limit)
        for observations in observed:
            index, rows = queue.popleft()
            if len(rows) != len(blocks[index]):
                observations = [replace(o, rows=[rows[k] for k in o.rows]) for o in observations]
            found[index] += observations
        return death

    def _confirm(
        self,
        op: Op,
        blocks: Sequence[Block],
        case: _Job,
        found: _Found,
        first: Death,
    ) -> None:
        """Runs the case alone in a fresh process."""
        alone: _Found = defaultdict(list)
        if again := self._run(op, blocks, deque([case]), alone, False, 1):
            self._hung |= again.kind is Kind.TIMEOUT
            problem = Problem(again.kind, str(again))
        elif first.kind is Kind.CRASH:
            # A slow moment can be the machine's doing, but a process does not die without a fault.
            problem = Problem(Kind.CRASH, f"{first} (after other cases; it did not crash alone)")
        else:
            found[case.block] += alone[case.block]
            return
        found[case.block].append(Observation(case.rows, problem))

    def _count_loss(self, place: str, kind: Kind, time_outs: float) -> None:
        lost = _CRASH_COST if kind is Kind.CRASH else time_outs
        self._lost[place] += lost
        self._lost_in_all += lost
        self._last_loss = kind

    def _skip_hopeless(self, queue: deque[_Job], blocks: Sequence[Block], found: _Found) -> bool:
        """Returns whether any job is left. Those of one signature stand together in the queue."""
        lost = sum(self._lost.values())
        hopeless = lost > _PER_OP or self._lost_in_all > (_WARY if lost else _GIVE_UP)
        skipped = Problem(
            self._last_loss, "not run: too many cases before it crashed or hung", skipped=True
        )
        while queue and (
            hopeless or self._lost.get(blocks[queue[0].block].signature.id, 0) > _PER_SIGNATURE
        ):
            job = queue.popleft()
            found[job.block].append(Observation(job.rows, skipped))
        return bool(queue)
