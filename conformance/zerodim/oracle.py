"""The exact values and gradients of a block, and which of them can be judged."""

import functools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from zerodim_backends.adapter import Derivatives, Profile
from zerodim_backends.reference import kernels
from zerodim_cases.block import Block, seed
from zerodim_cases.conventions import COMPLEX_GRADIENT, INTEGER_OVERFLOW
from zerodim_cases.dtypes import Array, DType, widen
from zerodim_cases.expectation import Expectation, Spec
from zerodim_cases.op import Op, Trait
from zerodim_cases.signature import Form
from zerodim_cases.values import ValueClass


class ReferenceMismatch(Exception):
    """The reference and an op's rules disagree: a fault of zerodim, or of a user's own op."""


def _slices(estimates: Array, specs: Sequence[Spec]) -> list[Array]:
    return kernels.split(estimates, [spec.shape for spec in specs])


def _wrt_specs(block: Block) -> list[Spec]:
    return [Spec(*block.signature.operands[position][:2]) for position in block.signature.wrt]


def derivative_specs(block: Block, expectation: Expectation, profile: Profile) -> list[Spec]:
    """The gradients of the operands, or in forward mode the tangents of the results."""
    if block.signature.wrt and profile.derivatives is Derivatives.FORWARD:
        return [expectation.results[k] for k in expectation.differentiated(block.signature)]
    return _wrt_specs(block)


def seeds(block: Block, expectation: Expectation, profile: Profile) -> list[Array]:
    """The upstream gradients of the results, or in forward mode the tangents of the operands."""
    if profile.derivatives is Derivatives.FORWARD:
        specs = _wrt_specs(block)
    else:
        specs = [expectation.results[k] for k in expectation.differentiated(block.signature)]
    return [seed(*spec, turn) for turn, spec in enumerate(specs)]


def _conjugated(estimates: Array) -> Array:
    estimates = estimates.copy()
    for part in ("high", "low"):
        estimates[part] = estimates[part].conj()
    return estimates


class Exact:
    """What the reference gives for a block, with its operands taken in one way."""

    def __init__(
        self, op: Op, block: Block, expectation: Expectation, profile: Profile, columns: list[Array]
    ) -> None:
        self.op, self.block, self.profile, self.columns = op, block, profile, columns
        self.expectation, self.attrs = expectation, expectation.query.attrs
        # The least precise inexact result, by which conditioning and range are measured.
        self.dtype: DType | None = None
        for _, dtype in expectation.results:
            if dtype.eps > (self.dtype.eps if self.dtype else 0):
                self.dtype = dtype
        self._has_complex = "c" in [column.dtype.kind for column in columns]
        # Moving complex numbers about is exact, but an elementwise op such as abs is not.
        self.is_exact = op.accuracy.exact and not (
            self._has_complex and Trait.BROADCASTS in op.traits
        )
        self.seeds: list[Array] = []  # the upstream gradients, or the tangents
        self.derivatives: list[Array] = []
        self.total: Array | None = None  # the sum of all gradients, which a tie leaves fixed
        if not block.signature.wrt:
            self._evaluate()
            return
        self.seeds = [widen(each).ravel() for each in seeds(block, expectation, profile)]
        if profile.derivatives is Derivatives.FORWARD:
            self._push_forward()
        else:
            self._pull_back()

    def _evaluate(self, forward: bool = False, seeds: Sequence[list[complex]] = ()) -> Array:
        """Sets the values, and returns the derivatives."""
        signature, specs = self.block.signature, self.expectation.results
        conditioned = not self.is_exact or signature.wrt
        try:
            at = kernels.evaluate(
                self.op,
                signature.operands,
                self.columns,
                self.attrs,
                self.expectation.query.compute,
                eps=self.dtype.eps if self.dtype and conditioned else 0,
                twice=signature.form is Form.TWICE,
                wrt=signature.wrt,
                forward=forward,
                seeds=seeds,
            )
        except (ValueError, IndexError) as error:
            raise ReferenceMismatch(
                f"The reference rejects {self.block.first_id}: {error}"
            ) from None
        repeats = signature.repeats
        if [math.prod(s) for s in at.shapes] * repeats != [math.prod(s.shape) for s in specs]:
            raise ReferenceMismatch(f"The reference gives shapes {at.shapes} for {signature.id}")
        self.spans = at.spans
        own = specs[: len(at.shapes)]
        self.values = list(map(self._fitted, _slices(at.values, own), own)) * repeats
        return at.derivatives

    def _fitted(self, estimates: Array, spec: Spec) -> Array:
        """Rounding to an integer dtype wraps, so a dialect that saturates does that first."""
        dtype = spec.dtype
        if dtype.category != 1 or dtype.bits == 64:
            return estimates
        exact = estimates["high"].real
        outside = (exact < dtype.min) | (exact > dtype.max)
        if outside.any() and self.expectation.query.side(INTEGER_OVERFLOW) == "saturates":
            estimates = estimates.copy()
            estimates["whole"][outside] = exact[outside].clip(dtype.min, dtype.max)
        return estimates

    def _push_forward(self) -> None:
        derivatives = self._evaluate(True, [each.tolist() for each in self.seeds])
        tangents = _slices(derivatives, self.expectation.results)
        self.derivatives = [
            tangents[k] for k in self.expectation.differentiated(self.block.signature)
        ]

    def _pull_back(self) -> None:
        results, q = self.expectation.results, self.expectation.query
        chosen = self.expectation.differentiated(self.block.signature)
        is_complex = self._has_complex or any(spec.dtype.kind == "c" for spec in results)
        conjugate = is_complex and q.side(COMPLEX_GRADIENT) == "conjugate"
        upstream: list[list[complex]] = [[] for _ in results]
        for position, each in zip(chosen, self.seeds, strict=True):
            upstream[position] = (each.conj() if conjugate else each).tolist()
        gradients = self._evaluate(False, upstream)
        gradients = _conjugated(gradients) if conjugate else gradients
        self.derivatives, self.total = _slices(gradients, _wrt_specs(self.block)), gradients[:, -1:]

    @functools.cached_property
    def waived(self) -> Array:
        """For each row, whether its values are not judged."""
        waived = np.zeros(len(self.block), bool)
        operands, flushes = self.block.signature.operands, self.profile.dialect.flushes
        if flushes:
            compute = self.expectation.query.compute
            given = zip(operands, self.block.rows.columns, self.columns, strict=True)
            for operand, original, column in given:
                if operand.dtype in flushes:
                    waived |= ValueClass.SUBNORMAL.rows(original, operand.dtype)
                if column is not original and compute and compute in flushes:
                    waived |= ValueClass.SUBNORMAL.rows(column, compute)
        if self.dtype and self._has_complex and not self.is_exact:
            waived |= ~self._moderate(self.dtype)
        if self.dtype and self.op.accuracy.textbook:
            waived |= (self.spans[:, 0] < self.dtype.tiny) | (self.spans[:, 1] > self.dtype.max)
        return waived

    def _moderate(self, dtype: DType) -> Array:
        """For each row, whether the square of each part of each input is 0 or normal in `dtype`."""
        rows, parts = len(self.block), [np.empty((len(self.block), 0))]
        for operand, column in zip(self.block.signature.operands, self.columns, strict=True):
            if operand.data:
                wide = column.astype(complex if column.dtype.kind == "c" else float)
                parts.append(wide.reshape(rows, column.size // rows).view(float))
        size = np.abs(np.concatenate(parts, axis=1))
        moderate = (size >= math.sqrt(dtype.tiny)) & (size <= math.sqrt(dtype.max))
        return np.asarray((moderate | (size == 0)).all(axis=1))

    def differentiable(self, dtype: DType) -> Array:
        """For each row, whether its inputs are moderate and its results finite in `dtype`."""
        fine: Array = self._moderate(dtype) & ~self.waived
        for values in self.values:
            fine &= (np.abs(values["high"]) <= dtype.max).all(axis=1)
        return fine


def candidates(op: Op, block: Block, expectation: Expectation, profile: Profile) -> Iterator[Exact]:
    """The acceptable answers: with operands rounded to the common dtype first, or kept wide."""
    columns = block.rows.columns
    converted = kernels.converted(block.signature.operands, columns, expectation.query.compute)
    yield Exact(op, block, expectation, profile, converted)
    if any(new is not old for new, old in zip(converted, columns, strict=True)):
        yield Exact(op, block, expectation, profile, list(columns))
