"""What the case families work on: an op, and drafts of its signatures."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

from zerodim_cases.block import Block
from zerodim_cases.dtypes import DType, Shape
from zerodim_cases.expectation import Expectation, Outcome, expect
from zerodim_cases.op import Input, Layout, Op, Trait
from zerodim_cases.rows import Depth, build_rows
from zerodim_cases.signature import Attributes, Form, Operand, Signature
from zerodim_cases.verdicts import Level

SMOKE, STANDARD, FULL = Level
# Beside float32, those that a backend most often writes a kernel or a fallback of its own for.
_KERNEL_DTYPES = (DType.FLOAT16, DType.FLOAT64, DType.INT64, DType.COMPLEX64)


def standard_if(condition: object) -> Level:
    return STANDARD if condition else FULL


class Draft(NamedTuple):
    """A signature with the sources of its values, before it gets rows."""

    inputs: tuple[Input, ...]
    operands: tuple[Operand, ...]
    attrs: Attributes
    form: Form = Form.CALL
    boxed: str = ""
    through: int | None = None

    def change(self, position: int, **fields: object) -> "Draft":
        operands = list(self.operands)
        operands[position] = operands[position]._replace(**fields)  # type: ignore[arg-type]
        return self._replace(operands=tuple(operands))

    def shaped(self, *shapes: Shape) -> "Draft":
        pairs = zip(self.operands, shapes, strict=True)
        return self._replace(operands=tuple(x._replace(shape=shape) for x, shape in pairs))

    def beside_vectors(self, position: int) -> "Draft":
        """With that operand 0-D and the others vectors."""
        return self.shaped(*(() if k == position else (3,) for k in range(len(self.operands))))

    @property
    def data(self) -> list[int]:
        return [k for k, operand in enumerate(self.operands) if operand.data]

    @property
    def zero_dim(self) -> list[int]:
        return [k for k, x in enumerate(self.operands) if not x.shape and not x.is_number]

    @property
    def zero_dim_data(self) -> list[int]:
        return [k for k in self.zero_dim if self.operands[k].data]

    @property
    def has_ranked_data(self) -> bool:
        return any(x.shape for x in self.operands if x.data)


class Offer(NamedTuple):
    draft: Draft
    level: Level  # the first level that runs it
    depth: Depth = Depth.CORE  # its rows at the standard level


class Subject:
    """An op, with the building blocks that the families share."""

    def __init__(self, op: Op, level: Level) -> None:
        self.op = op
        self.full = level is FULL  # families skip early what only the full level runs
        # The rules of a user's op need not hold for lengths or values that it does not list.
        self.is_bundled = op.reference is None
        self.dtype = op.dtypes[0]
        self.kernel_dtypes = [dtype for dtype in _KERNEL_DTYPES if dtype in op.dtypes[1:]]
        self._expected: dict[str, Expectation] = {}
        self._signatures: dict[int, tuple[Draft, Signature]] = {}
        self._drafts: dict[tuple[int, DType], Draft] = {}
        self.plain = self.draft(op.layouts[0], self.dtype)

    def has(self, trait: Trait) -> bool:
        return trait in self.op.traits

    def draft(self, layout: Layout, dtype: DType) -> Draft:
        if found := self._drafts.get((id(layout), dtype)):
            return found
        inputs = self.op.inputs_of(layout)
        operands = tuple(
            Operand(x.shape, x.dtype or dtype, keyword=x.keyword, data=not x.dtype) for x in inputs
        )
        draft = Draft(tuple(x.at() for x in inputs), operands, layout.attrs)
        return self._drafts.setdefault((id(layout), dtype), draft)

    def plain_in(self, dtype: DType) -> Draft:
        return self.draft(self.op.layouts[0], dtype)

    def signature(self, draft: Draft) -> Signature:
        """By identity, since hashing a draft takes as long as spelling it."""
        if id(draft) not in self._signatures:
            self._signatures[id(draft)] = draft, Signature(self.op.name, *draft[1:])
        return self._signatures[id(draft)][1]

    def expected(self, draft: Draft) -> Expectation:
        """What the default dialect makes of an ordinary row."""
        signature = self.signature(draft)
        if signature.id not in self._expected:
            rows = build_rows(draft.inputs, draft.operands, Depth.ONE, None)
            self._expected[signature.id] = expect(self.op, Block(signature, rows))
        return self._expected[signature.id]

    @functools.cached_property
    def layouts(self) -> list[tuple[Layout, Draft, Expectation]]:
        drafts = [(layout, self.draft(layout, self.dtype)) for layout in self.op.layouts]
        return [(layout, draft, self.expected(draft)) for layout, draft in drafts]

    @functools.cached_property
    def valid_layouts(self) -> list[tuple[Layout, Draft]]:
        """The layouts of the standard level that return a result."""
        return [(x, d) for x, d, e in self.layouts if x.pairwise and e.outcome is Outcome.RETURNS]

    @functools.cached_property
    def valid(self) -> list[Draft]:
        return [draft for _, draft in self.valid_layouts]

    def _may_be_inexact(self, draft: Draft) -> bool:
        expected = self.expected(draft)
        if expected.outcome is not Outcome.RETURNS and expected.query.stances:
            # Another dialect may accept the call, and then its backward must be right too.
            expected = self.expected(self.plain)
            if expected.outcome is Outcome.RAISES:
                return True
        return any(result.dtype.inexact for result in expected.results)

    def with_gradient(self, offer: Offer, level: Level | None = None) -> Iterator[Offer]:
        """The offer, and the same with gradients where it has any, from `level` on."""
        yield offer
        draft, level = offer.draft, level or offer.level
        if level is FULL and not self.full:
            return
        unknown = self.has(Trait.RANDOM) and not self.op.slopes
        if not self.op.differentiable or unknown or self.has(Trait.PYTHON):
            return
        operands = tuple(
            x._replace(grad=source.differentiable and x.dtype.inexact and not x.is_number)
            for x, source in zip(draft.operands, draft.inputs, strict=True)
        )
        if draft.form is Form.TWICE:
            operands = (operands[0], operands[1]._replace(grad=False), *operands[2:])
        if any(x.grad for x in operands) and self._may_be_inexact(draft):
            plainest = offer.depth is Depth.CROSS and not any(x.shape for x in operands)
            depth = Depth.EDGES if plainest else min(offer.depth, Depth.CORE)
            yield Offer(draft._replace(operands=operands), level, depth)
