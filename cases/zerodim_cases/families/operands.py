"""Families that vary the operands: their ranks, dtypes and origins."""

import itertools
from collections.abc import Iterator

from zerodim_cases import dtypes as dt
from zerodim_cases import values
from zerodim_cases.dtypes import DType
from zerodim_cases.op import Input, Trait
from zerodim_cases.rows import Depth
from zerodim_cases.signature import Form, Origin
from zerodim_cases.subject import SMOKE, STANDARD, Draft, Offer, Subject, standard_if
from zerodim_cases.widths import floating_counts


def broadcasts(s: Subject) -> Iterator[Offer]:
    """0-D in each operand position beside vectors, and beside higher and empty shapes."""
    count = len(s.plain.operands)
    if not s.has(Trait.BROADCASTS) or count < 2:
        return
    for position, dtype in itertools.product(range(count), s.op.dtypes):
        first = dtype is s.dtype
        draft = s.plain_in(dtype).beside_vectors(position)
        level = SMOKE if first else standard_if(dtype in s.kernel_dtypes)
        offer = Offer(draft, level, Depth.CROSS if first else Depth.EDGES)
        yield from s.with_gradient(offer, standard_if(first or dtype is dt.FLOAT16))
    for position in range(count):
        for turn, shape in enumerate([(1,), (2, 2), (0,), (1, 1)]):
            shapes = [shape if k == position else () for k in range(count)]
            level = standard_if(turn < 2 or (turn == 2 and position % 2))
            depth = Depth.CORE if shape == (2, 2) else Depth.FEW
            yield from s.with_gradient(Offer(s.plain.shaped(*shapes), level, depth))
            for dtype in s.kernel_dtypes if shape == (2, 2) else ():
                offer = Offer(s.plain_in(dtype).shaped(*shapes), STANDARD)
                yield from s.with_gradient(offer, standard_if(dtype is dt.FLOAT64))


_LONG = (37,)  # past two registers of 16 lanes, with a tail


def lengths(s: Subject) -> Iterator[Offer]:
    """Each 0-D operand beside vectors that are long enough for a vectorised loop."""
    several = s.has(Trait.BROADCASTS) and len(s.plain.operands) > 1
    spread = map(s.plain.beside_vectors, s.plain.zero_dim if several else ())
    chosen: dict[int, Draft] = {}
    for draft in [*spread, *(s.valid if s.is_bundled else ())]:
        shapes = {x.shape for x in draft.operands}
        if len(shapes) == 2 and () in shapes and max(map(len, shapes)) == 1:
            long = draft.shaped(*(x.shape and _LONG for x in draft.operands))
            listed = any(isinstance(x, tuple) for source in long.inputs for x in source.values)
            if not listed and any(_LONG[0] in result.shape for result in s.expected(long).results):
                chosen = dict.fromkeys(long.zero_dim, long) | chosen
    for position, draft in sorted(chosen.items()):
        offer, *gradient = s.with_gradient(Offer(draft, STANDARD, Depth.FEW))
        yield offer
        # Only that of the 0-D operand, which is a sum along the vector.
        if gradient and gradient[0].draft.operands[position].grad:
            yield offer._replace(draft=draft.change(position, grad=True))


def _number_drafts(s: Subject) -> Iterator[tuple[Draft, DType, DType]]:
    pythons = [python for python in dt.PYTHON_DTYPES.values() if python in s.op.dtypes]
    pythons += [dt.INT64] * (dt.INT64 not in pythons)
    positions = [k for k, source in enumerate(s.plain.inputs) if source.number]
    for position, dtype, python in itertools.product(positions, s.op.dtypes, pythons):
        wanted = s.full or (dtype, python) in _NUMBER_PAIRS or dtype is s.dtype
        if wanted and (python.category <= dtype.category or s.has(Trait.PROMOTES)):
            draft = s.plain_in(dtype).change(position, dtype=python, origin=Origin.NUMBER)
            yield draft, dtype, python


_NUMBER_PAIRS = {
    (dt.FLOAT32, dt.FLOAT64),
    (dt.FLOAT32, dt.INT64),
    (dt.FLOAT64, dt.FLOAT64),
    (dt.FLOAT16, dt.FLOAT64),
    (dt.INT8, dt.INT64),
    (dt.INT64, dt.INT64),
    (dt.INT32, dt.FLOAT64),
    (dt.COMPLEX64, dt.COMPLEX128),
    (dt.BOOL, dt.BOOL),
}


def numbers(s: Subject) -> Iterator[Offer]:
    """A Python number in each position that takes one, and beside a 0-D operand and a vector."""
    for draft, dtype, python in _number_drafts(s):
        first = dtype is s.dtype and python in (dt.FLOAT64, dt.INT64)
        offer = Offer(draft, standard_if((dtype, python) in _NUMBER_PAIRS), Depth.EDGES)
        yield from s.with_gradient(offer, standard_if(first))
        several = s.has(Trait.BROADCASTS) and len(draft.zero_dim) > 1
        for position in draft.zero_dim if several and first and python.inexact else ():
            shapes = [(3,) if k == position else () for k in range(len(draft.operands))]
            yield from s.with_gradient(Offer(draft.shaped(*shapes), STANDARD, Depth.FEW))


def operators(s: Subject) -> Iterator[Offer]:
    """The op's Python operator, reflected too."""
    if not s.op.operator:
        return
    drafts = [(s.plain_in(dtype), dtype is s.dtype) for dtype in s.op.dtypes]
    for draft, dtype, python in _number_drafts(s):
        drafts.append((draft, dtype is s.dtype and python.category == dtype.category))
    if s.has(Trait.BROADCASTS):
        drafts += [(s.plain.beside_vectors(k), True) for k in range(len(s.plain.operands))]
    for draft, standard in drafts:
        yield from s.with_gradient(Offer(draft._replace(form=Form.OPERATOR), standard_if(standard)))


# For the standard level: the dtype of the other operands, and that of the 0-D one.
_MIXED_PAIRS = {
    (dt.FLOAT16, dt.FLOAT32),
    (dt.FLOAT32, dt.FLOAT64),
    (dt.FLOAT64, dt.FLOAT32),
    (dt.INT8, dt.INT32),
    (dt.INT32, dt.FLOAT16),
    (dt.FLOAT32, dt.INT64),
    (dt.FLOAT32, dt.COMPLEX128),
    (dt.BOOL, dt.UINT8),
}


def mixed(s: Subject) -> Iterator[Offer]:
    """A 0-D operand of another dtype in each position, beside 0-D operands and vectors."""
    if not s.has(Trait.PROMOTES):
        return
    for dtype, other in itertools.permutations(s.op.dtypes, 2):
        standard = (dtype, other) in _MIXED_PAIRS
        if not standard and not s.full:
            continue
        base = s.plain_in(dtype)
        positions = base.zero_dim_data
        for position in positions if len(base.data) > 1 else ():
            draft = base.change(position, dtype=other)
            gradient = standard_if(dtype is dt.FLOAT32 and other in (dt.FLOAT64, dt.INT64))
            yield from s.with_gradient(
                Offer(draft, standard_if(standard and position == positions[-1])), gradient
            )
            if not s.has(Trait.BROADCASTS):
                continue
            draft = draft.beside_vectors(position)
            yield from s.with_gradient(Offer(draft, standard_if(standard)), gradient)
            if s.has(Trait.COMMUTES) and position == 0:
                yield Offer(draft._replace(form=Form.BOTH_ORDERS), standard_if(standard))


def widths(s: Subject) -> Iterator[Offer]:
    """A 0-D float64 in each position among float32 operands, for an op that need not promote."""
    if s.has(Trait.PROMOTES) or s.dtype is not dt.FLOAT32 or dt.FLOAT64 not in s.op.dtypes:
        return
    spread = s.plain.zero_dim if s.has(Trait.BROADCASTS) else []
    drafts = [d for d in [*s.valid, *map(s.plain.beside_vectors, spread)] if len(d.data) > 1]
    chosen: dict[tuple[int, bool], Draft] = {}
    for draft in drafts:  # beside 0-D operands, and beside a higher rank
        for position in draft.zero_dim_data:
            chosen.setdefault((position, draft.has_ranked_data), draft)
    for (position, _), draft in chosen.items():
        yield from s.with_gradient(
            Offer(draft.change(position, dtype=dt.FLOAT64), STANDARD, Depth.FEW)
        )


def counts(s: Subject) -> Iterator[Offer]:
    """Each whole-number operand of an elementwise op, such as a degree, as a 0-D float."""
    for position in floating_counts(s.op):
        source = s.plain.inputs[position]
        whole = source.values or (*values.ordinary(source, dt.INT64), values.NAN)
        inputs = list(s.plain.inputs)
        inputs[position] = Input(values=whole, differentiable=source.differentiable)
        for dtype, own in ((dt.FLOAT32,) * 2, (dt.FLOAT16,) * 2, (dt.FLOAT32, dt.FLOAT64)):
            draft = s.plain_in(dtype)._replace(inputs=tuple(inputs))
            draft = draft.change(position, dtype=own, data=True)
            for each in (draft, draft.beside_vectors(position)):
                depth = Depth.CORE if own is dt.FLOAT32 else Depth.FEW
                yield from s.with_gradient(Offer(each, STANDARD, depth))
        yield Offer(draft.change(position, origin=Origin.VIEW), STANDARD, Depth.FEW)


_OTHER_WIDTH = {dt.INT64: dt.INT32, dt.INT32: dt.INT64}


def indices(s: Subject) -> Iterator[Offer]:
    """Each 0-D index, label or count in the other integer width, which has kernels of its own."""
    chosen: dict[tuple[int, bool], Draft] = {}
    for draft in s.valid if s.is_bundled else ():  # beside 0-D operands, and a higher rank
        for position in draft.zero_dim:
            index, listed = draft.operands[position], draft.inputs[position].values
            fits = all(isinstance(n, int) and abs(n) <= dt.INT32.max for n in listed)
            if not index.data and index.dtype in _OTHER_WIDTH and fits:
                other = draft.change(position, dtype=_OTHER_WIDTH[index.dtype])
                chosen.setdefault((position, draft.has_ranked_data), other)
    for draft in chosen.values():
        yield from s.with_gradient(Offer(draft, STANDARD))


ITEM_SIZES = {dt.INT8, dt.FLOAT16, dt.FLOAT64}  # an offset is counted in elements, or in bytes


def views(s: Subject) -> Iterator[Offer]:
    """Each 0-D operand as a view into the middle of a vector."""
    # A truth value is the same for most values, so only edges tell the element from a neighbour.
    results = s.expected(s.plain).results
    truth = s.has(Trait.DATA_DEPENDENT) or any(result.dtype is dt.BOOL for result in results)
    usual = {s.dtype, *ITEM_SIZES, *s.kernel_dtypes}
    # A call that the default dialect refuses may be valid in another.
    calls = s.valid_layouts + [(x, d) for x, d, expected in s.layouts if expected.query.stances]
    richer = [layout for layout, draft in calls if len(draft.zero_dim) > len(s.plain.zero_dim)]
    for layout, dtype in itertools.product([s.op.layouts[0], *richer[:1]], s.op.dtypes):
        base = s.draft(layout, dtype)
        for position in base.zero_dim if s.full or dtype in usual else ():
            viewed = base.change(position, origin=Origin.VIEW)
            offer = Offer(viewed, standard_if(dtype in usual), Depth.CORE if truth else Depth.FEW)
            yield from s.with_gradient(offer, standard_if(dtype is s.dtype))
    if s.has(Trait.BROADCASTS) and len(s.plain.operands) > 1:
        for position in s.plain.zero_dim:
            draft = s.plain.beside_vectors(position).change(position, origin=Origin.VIEW)
            yield Offer(draft, STANDARD, Depth.FEW)


def twice(s: Subject) -> Iterator[Offer]:
    """One tensor as both of the first two operands."""
    operands, inputs = s.plain.operands[:2], s.plain.inputs[:2]
    if len(operands) == 2 and operands[0] == operands[1]:
        sorts = {(source.domain, source.special, source.values) for source in inputs}
        if len(sorts) == 1 and all(source.differentiable for source in inputs):
            yield from s.with_gradient(Offer(s.plain._replace(form=Form.TWICE), STANDARD))


def host(s: Subject) -> Iterator[Offer]:
    """A 0-D tensor that stays on the host, beside tensors on a device, in both orders."""
    if s.has(Trait.BROADCASTS) and len(s.plain.operands) > 1:
        # Frameworks promise to take one where they would take a Python number.
        for position in (k for k in s.plain.zero_dim if s.plain.inputs[k].number):
            for draft in (s.plain, s.plain.beside_vectors(position)):
                yield Offer(draft.change(position, origin=Origin.HOST), SMOKE)
