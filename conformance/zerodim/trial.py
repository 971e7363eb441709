"""Tries one op on one backend: runs its cases, judges them, and runs their controls."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence

from zerodim.judge import Verdict, judge
from zerodim_backends.adapter import Profile
from zerodim_backends.observation import Observation
from zerodim_cases import control
from zerodim_cases.block import Block
from zerodim_cases.expectation import Expectation, Outcome, expect
from zerodim_cases.op import Op
from zerodim_cases.verdicts import DEATHS, Kind, Status

Observer = Callable[[Op, Sequence[Block]], list[list[Observation]]]


class Trial:
    def __init__(self, op: Op, profile: Profile, observe: Observer) -> None:
        self.op, self.profile, self.observe = op, profile, observe

    def expect(self, block: Block) -> Expectation:
        return expect(self.op, block, self.profile.dialect)

    def run(self, blocks: Sequence[Block], others: Callable[[], Sequence[Block]]) -> list[Verdict]:
        """The verdicts on `blocks`, in their order. `others` gives further cases of the op."""
        verdicts = self._controlled(blocks)
        refusing = [
            verdict
            for verdict in verdicts
            if verdict.status is Status.PASSED
            and verdict.expectation.outcome is not Outcome.RETURNS
            if verdict.observation.problem
        ]
        if refusing:
            self._check_nearest_valid(refusing, verdicts, others())
        return verdicts

    def _judged(self, blocks: Sequence[Block]) -> list[list[Verdict]]:
        observed = self.observe(self.op, blocks) if blocks else []
        return [
            [
                verdict
                for observation in observations
                for verdict in judge(self.op, block, expectation, observation, self.profile)
            ]
            for block, expectation, observations in zip(
                blocks, map(self.expect, blocks), observed, strict=True
            )
        ]

    def _controlled(self, blocks: Sequence[Block]) -> list[Verdict]:
        verdicts = [verdict for each in self._judged(blocks) for verdict in each]
        twins = {
            position: twin
            for position, verdict in enumerate(verdicts)
            if verdict.status is Status.FAILED and (twin := self._twin(verdict))
        }
        controls = dict(zip(twins, self._judged(list(twins.values())), strict=True))
        return [
            settled
            for position, verdict in enumerate(verdicts)
            for settled in _settle(verdict, controls.get(position))
        ]

    def _twin(self, verdict: Verdict) -> Block | None:
        """The control, if there is one with the same outcome and result dtypes."""
        if verdict.skipped:
            return None
        # What is refused may be the rank of the result, which the plain twin can share.
        kept = control.keeping_rank(self.op, verdict.block) if _refused(verdict) else None
        for twin in filter(None, (kept, control.twin(self.op, verdict.block))):
            ours, theirs = verdict.expectation, self.expect(twin)
            dtypes = [{spec.dtype for spec in each.results} for each in (ours, theirs)]
            if ours.outcome is theirs.outcome and dtypes[0] == dtypes[1]:
                return twin
        return None

    def _check_nearest_valid(
        self, refusing: list[Verdict], verdicts: list[Verdict], others: Sequence[Block]
    ) -> None:
        """An error proves nothing where the nearest valid call does not run either."""
        done = {verdict.block.first_id: verdict for verdict in verdicts}

        def is_valid(block: Block) -> bool:
            ran = done.get(block.first_id)
            return (ran.expectation if ran else self.expect(block)).outcome is Outcome.RETURNS

        valid = control.Candidates(filter(is_valid, others))

        def tried(block: Block) -> Verdict:
            if block.first_id not in done:
                done[block.first_id] = self._controlled([block.take([0])])[0]
            return done[block.first_id]

        for verdict in refusing:
            nearest = valid.nearest(verdict.block.signature)
            if nearest is None or tried(nearest).status is Status.UNSUPPORTED:
                twin = control.twin(self.op, verdict.block)
                nearest = twin if twin and is_valid(twin) else nearest
            unspecified = verdict.expectation.outcome is Outcome.UNSPECIFIED
            if nearest is None:
                if not unspecified:
                    verdict.status = Status.UNSUPPORTED
                    verdict.message = "the error proves nothing, as the op has no valid call here"
                continue
            other, case = tried(nearest), nearest.first_id
            if other.status is Status.UNSUPPORTED:
                verdict.status, verdict.message = other.status, other.message
            elif other.kind in DEATHS and not unspecified:
                verdict.status = Status.UNSUPPORTED
                verdict.message = f"the error proves nothing, as {case} gives no answer"
            elif other.kind is Kind.RAISED and not unspecified:
                verdict.fail(Kind.RAISED).rank0_only = other.rank0_only
                verdict.message = f"{other.message} (also from the valid call {case})"


def _refused(verdict: Verdict) -> bool:
    problem = verdict.observation.problem
    return verdict.status is Status.UNSUPPORTED or bool(problem and problem.refusal)


def _settle(verdict: Verdict, controls: list[Verdict] | None) -> Iterator[Verdict]:
    """Splits a failure by what its controls did. A refusal at rank 1 too is no failure."""
    if verdict.status is not Status.FAILED:
        yield verdict
        return
    twins: Sequence[Verdict | None] = controls or ()
    for twin in twins or [None]:
        part = dataclasses.replace(verdict.take(twin.observation.rows)) if twin else verdict
        if _refused(part) and (twin is None or twin.skipped or _refused(twin)):
            part.status, part.kind = Status.UNSUPPORTED, None
        elif twin and not twin.skipped and not _refused(twin):
            # A control that fails in another way does not show this failure at rank 1.
            if twin.status is Status.PASSED or twin.kind is part.kind:
                part.rank0_only = twin.status is Status.PASSED
            part.control = twin
        yield part
