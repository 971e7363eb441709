"""Compares what a backend did with what was expected."""

import dataclasses
import math
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from zerodim import draws, oracle
from zerodim.marks import Marks, judge_gradients, judge_values
from zerodim_backends.adapter import Profile
from zerodim_backends.observation import Observation, Seen
from zerodim_cases.block import Block
from zerodim_cases.conventions import ZERO_GRADIENT
from zerodim_cases.dtypes import Array
from zerodim_cases.expectation import Expectation, Outcome, Spec
from zerodim_cases.op import Op, Trait
from zerodim_cases.signature import Form
from zerodim_cases.verdicts import Container, Kind, Status


@dataclasses.dataclass(slots=True)
class Verdict:
    """Cases of one signature that were judged alike. All fields hold just these cases."""

    block: Block
    expectation: Expectation
    observation: Observation
    status: Status
    kind: Kind | None = None
    message: str = ""
    judged: bool = False  # a returned result was judged
    waived: Array | None = None  # for each case, whether its values were not
    values: Marks | None = None
    gradients: Marks | None = None
    rank0_only: bool | None = None
    control: "Verdict | None" = None

    @property
    def skipped(self) -> bool:
        """Whether the cases were not run, after too much was lost on crashes and hangs."""
        return bool(self.observation.problem and self.observation.problem.skipped)

    def take(self, positions: Sequence[int]) -> "Verdict":
        if len(positions) == len(self.block):
            return self
        count, chosen, seen = len(self.block), list(positions), self.observation

        def cut(item: Seen) -> Seen:
            size = len(item.data) // count
            return replace(
                item, data=b"".join(item.data[k * size : (k + 1) * size] for k in chosen)
            )

        def some(marks: Marks | None) -> Marks | None:
            return marks and Marks(*(each[chosen] for each in marks))

        observation = replace(
            seen,
            rows=[seen.rows[k] for k in chosen],
            results=tuple(map(cut, seen.results)),
            gradients=tuple(map(cut, seen.gradients)),
        )
        return dataclasses.replace(
            self,
            block=self.block.take(chosen),
            observation=observation,
            waived=None if self.waived is None else self.waived[chosen],
            values=some(self.values),
            gradients=some(self.gradients),
        )

    def fail(self, kind: Kind) -> "Verdict":
        self.status, self.kind = Status.FAILED, kind
        return self


def judge(
    op: Op, block: Block, expectation: Expectation, observation: Observation, profile: Profile
) -> Iterator[Verdict]:
    """The verdicts on the rows of `block` that the observation covers."""
    if len(observation.rows) != len(block):
        block = block.take(observation.rows)
    verdict = Verdict(block, expectation, observation, Status.PASSED)
    if problem := observation.problem:
        verdict.message = problem.message
        unspecified = expectation.outcome is Outcome.UNSPECIFIED and problem.kind is Kind.RAISED
        may_raise = unspecified or (expectation.outcome is Outcome.RAISES and problem.own_call)
        if problem.kind is None:
            verdict.status = Status.UNSUPPORTED
        elif not may_raise:
            verdict.fail(problem.kind)
        yield verdict
    elif expectation.outcome is Outcome.RETURNS:
        verdict.judged = True
        yield from _judge_results(op, verdict, profile)
    elif expectation.outcome is Outcome.UNSPECIFIED:
        yield verdict
    elif expectation.query.read_tensors and not profile.computes_values:
        verdict.status, verdict.message = Status.UNSUPPORTED, "the error depends on values"
        yield verdict
    else:
        yield verdict.fail(Kind.NOT_RAISED)


_NONE = Seen("NoneType", (), "")


def _zeros(spec: Spec, rows: int) -> Seen:
    data = np.zeros((rows, *spec.shape), spec.dtype.numpy).tobytes()
    return Seen(Container.ARRAY, spec.shape, spec.dtype, data)


def _mismatch(seen: Sequence[Seen], specs: Sequence[Spec], holders: Sequence[str]) -> Kind | None:
    if len(seen) != len(specs):
        return Kind.SHAPE
    for item, spec in zip(seen, specs, strict=True):
        if item.container not in holders:
            return Kind.CONTAINER
        if item.shape != spec.shape:
            return Kind.SHAPE
        if item.dtype != spec.dtype:
            return Kind.DTYPE
    return None


def _arrays(seen: Sequence[Seen], specs: Sequence[Spec], rows: int) -> list[Array] | None:
    """The values, a row for each case. None if a tensor holds other data than it declares."""
    arrays = []
    for item, spec in zip(seen, specs, strict=True):
        size = math.prod(spec.shape)
        if len(item.data) != rows * size * spec.dtype.numpy.itemsize:
            return None
        arrays.append(np.frombuffer(item.data, spec.dtype.numpy).reshape(rows, size))
    return arrays


@np.errstate(all="ignore")
def _judge_results(op: Op, verdict: Verdict, profile: Profile) -> list[Verdict]:
    block, expectation, seen = verdict.block, verdict.expectation, verdict.observation
    if seen.sequence != expectation.sequence:
        return [verdict.fail(Kind.CONTAINER)]
    if kind := _mismatch(seen.results, expectation.results, expectation.containers):
        return [verdict.fail(kind)]
    specs = oracle.derivative_specs(block, expectation, profile)
    if _NONE in seen.gradients and expectation.query.side(ZERO_GRADIENT) == "may-be-none":
        pairs = zip(seen.gradients, specs, strict=True)
        filled = [_zeros(spec, len(block)) if item == _NONE else item for item, spec in pairs]
        seen = replace(seen, gradients=tuple(filled))
    if kind := _mismatch(seen.gradients, specs, (Container.ARRAY, *expectation.containers)):
        return [verdict.fail(Kind.GRAD_DTYPE if kind is Kind.DTYPE else Kind.GRAD_SHAPE)]
    verdict.waived = np.ones(len(block), bool)
    if not profile.computes_values or expectation.query.waived or not seen.results:
        return [verdict]
    values = _arrays(seen.results, expectation.results, len(block))
    gradients = _arrays(seen.gradients, specs, len(block))
    if values is None or gradients is None:
        verdict.message = "the tensor holds more or less data than its shape and dtype declare"
        return [verdict.fail(Kind.MEMORY)]
    if Trait.RANDOM in op.traits:
        return _by_marks(verdict, *draws.judge(op, block, expectation, values, gradients, profile))

    for exact in oracle.candidates(op, block, expectation, profile):
        on_values = judge_values(values, expectation, exact)
        on_gradients = judge_gradients(gradients, specs, expectation, exact) if specs else None
        if verdict.values is None:
            verdict.values, verdict.gradients, verdict.waived = (
                on_values,
                on_gradients,
                exact.waived,
            )
        else:
            verdict.values = _either(verdict.values, on_values)
            if verdict.gradients and on_gradients:
                verdict.gradients = _either(verdict.gradients, on_gradients)
        if verdict.values.ok.all() and (not verdict.gradients or verdict.gradients.ok.all()):
            return [verdict]
    assert verdict.values is not None
    return _by_marks(verdict, verdict.values.ok, verdict.gradients and verdict.gradients.ok)


def _either(first: Marks, second: Marks) -> Marks:
    better = second.ok & ~first.ok
    return Marks(*(np.where(better, b, a) for a, b in zip(first, second, strict=True)))


def _by_marks(verdict: Verdict, values_ok: Array, gradients_ok: Array | None) -> list[Verdict]:
    passed = values_ok if gradients_ok is None else values_ok & gradients_ok
    linked = verdict.block.signature.form is Form.WRITE_THROUGH
    outcomes = {
        None: passed,
        Kind.ALIASING if linked else Kind.VALUE: ~values_ok,
        Kind.GRAD_VALUE: values_ok & ~passed,
    }
    parts = [
        (k, verdict.take(rows.nonzero()[0].tolist())) for k, rows in outcomes.items() if rows.any()
    ]
    return [part.fail(kind) if kind else part for kind, part in parts]
