"""The exact values and gradients of a block, and which of them can be judged."""

import functools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from zerodim_backends.adapter import Derivatives, Profile
from zerodim_backends.reference import kernels
from zerodim_cases.block import Block, seed
from zerodim_cases.conventions import COMPLEX_GRADIENT
from zerodim_cases.dtypes import Array, DType, widen
from zerodim_cases.expectation import Expectation, Spec
from zerodim_cases.op import Op, Trait
from zerodim_cases.signature import Form
from zerodim_cases.values import ValueClass


class ReferenceMismatch(Exception):
    """The reference and an op's rules disagree: a fault of zerodim, or of a user's own op."""


def _slices(estimates: Array, specs: Sequence[Spec]) -> list[Array]:
    parts, start = [], 0
    for spec in specs:
        parts.append(estimates[:, start : (start := start + math.prod(spec.shape))])
    return parts


def _moderate(column: Array, dtype: DType) -> Array:
    """For each row, whether the square of each part of each element is 0 or normal in `dtype`."""
    wide = column.astype(complex if column.dtype.kind == "c" else float)
    size = np.abs(wide.reshape(len(column), column.size // len(column)).view(float))
    moderate = (size >= math.sqrt(dtype.tiny)) & (size <= math.sqrt(dtype.max))
    return np.asarray((moderate | (size == 0)).all(axis=1))


def derivative_specs(block: Block, expectation: Expectation, profile: Profile) -> list[Spec]:
    """The gradients of the operands, or in forward mode the tangents of the results."""
    signature = block.signature
    if signature.wrt and profile.derivatives is Derivatives.FORWARD:
        return [expectation.results[k] for k in _differentiated(block, expectation)]
    return [Spec(*signature.operands[position][:2]) for position in signature.wrt]


def _differentiated(block: Block, expectation: Expectation) -> list[int]:
    inexact = [k for k, spec in enumerate(expectation.results) if spec.dtype.inexact]
    return [k for k in inexact if block.signature.through in (None, k)]


class Exact:
    """What the reference gives for a block, with its operands taken in one way."""

    def __init__(
        self, op: Op, block: Block, expectation: Expectation, profile: Profile, columns: list[Array]
    ) -> None:
        self.op, self.block, self.profile, self.columns = op, block, profile, columns
        signature, q, specs = block.signature, expectation.query, expectation.results
        inexact = [spec.dtype for spec in specs if spec.dtype.inexact]
        self.dtype: DType | None = max(inexact, key=lambda dtype: dtype.eps, default=None)
        complex_data = any(column.dtype.kind == "c" for column in columns)
        # Moving complex numbers about is exact, but an elementwise op such as abs is not.
        self.is_exact = op.accuracy.exact and not (complex_data and Trait.BROADCASTS in op.traits)
        forward = profile.derivatives is Derivatives.FORWARD
        chosen = _differentiated(block, expectation) if signature.wrt else []
        seeded = (
            [signature.operands[k][:2] for k in signature.wrt]
            if forward
            else [specs[k] for k in chosen]
        )
        self.seeds = [widen(seed(*spec, turn)).ravel() for turn, spec in enumerate(seeded)]
        conjugate = (
            bool(signature.wrt)
            and not forward
            and (complex_data or any(d.kind == "c" for d in inexact))
        )
        conjugate = conjugate and q.side(COMPLEX_GRADIENT) == "conjugate"
        lists = [(each.conj() if conjugate else each).tolist() for each in self.seeds]
        if chosen and not forward:
            lists = [lists[chosen.index(k)] if k in chosen else [] for k in range(len(specs))]
        conditioned = self.dtype and (not self.is_exact or signature.wrt)
        try:
            at = kernels.evaluate(
                op,
                signature.operands,
                columns,
                q.attrs,
                q.compute,
                eps=self.dtype.eps if self.dtype and conditioned else 0,
                twice=signature.form is Form.TWICE,
                wrt=signature.wrt,
                forward=forward,
                seeds=lists,
            )
        except (ValueError, IndexError) as error:
            raise ReferenceMismatch(f"The reference rejects {block.first_id}: {error}") from None
        repeats = signature.repeats
        if [math.prod(s) for s in at.shapes] * repeats != [math.prod(s.shape) for s in specs]:
            raise ReferenceMismatch(
                f"The reference gives the shapes {at.shapes} for {signature.id}"
            )
        self.spans = at.spans
        self.values = _slices(at.values, specs[: len(at.shapes)]) * repeats
        derivatives = at.derivatives
        if conjugate:
            derivatives = derivatives.copy()
            for part in ("high", "low"):
                derivatives[part] = derivatives[part].conj()
        self.total = None if forward or not signature.wrt else derivatives[:, -1:]
        self.attrs = q.attrs
        if forward and signature.wrt:
            self.derivatives = [_slices(derivatives, specs)[k] for k in chosen]
        else:
            self.derivatives = _slices(derivatives, derivative_specs(block, expectation, profile))

    @functools.cached_property
    def waived(self) -> Array:
        """For each row, whether its values are not judged."""
        waived = np.zeros(len(self.block), bool)
        pairs = zip(self.block.signature.operands, self.block.rows.columns, strict=True)
        for (operand, original), column in zip(pairs, self.columns, strict=True):
            for values in (original,) if column is original else (original, column):
                dtype = operand.dtype if values is original else DType(values.dtype.name)
                if dtype in self.profile.dialect.flushes:
                    waived |= ValueClass.SUBNORMAL.rows(values, dtype)
            if self.dtype and self._computes_in_complex and operand.data:
                waived |= ~_moderate(column, self.dtype)
        if self.op.accuracy.textbook and self.dtype:
            waived |= (self.spans[:, 0] < self.dtype.tiny) | (self.spans[:, 1] > self.dtype.max)
        return waived

    @property
    def _computes_in_complex(self) -> bool:
        return not self.is_exact and any(column.dtype.kind == "c" for column in self.columns)

    def differentiable(self, dtype: DType) -> Array:
        """For each row, whether its inputs are moderate and its results finite in `dtype`."""
        fine = ~self.waived
        pairs = zip(self.block.signature.operands, self.columns, strict=True)
        for column in (column for operand, column in pairs if operand.data):
            fine &= _moderate(column, dtype)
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
