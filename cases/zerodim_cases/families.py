"""Case families: each turns an op's record into signatures, for every op that it fits."""

import itertools
from collections.abc import Iterator

from zerodim_cases import dtypes as dt
from zerodim_cases import values
from zerodim_cases.dtypes import DType
from zerodim_cases.expectation import Expectation, Outcome
from zerodim_cases.op import Input, Trait
from zerodim_cases.rows import Depth
from zerodim_cases.signature import Form, Origin
from zerodim_cases.subject import FULL, SMOKE, STANDARD, Draft, Offer, Subject
from zerodim_cases.verdicts import Level
from zerodim_cases.widths import floating_counts


def _when(condition: object) -> Level:
    return STANDARD if condition else FULL


def plain(s: Subject) -> Iterator[Offer]:
    """The plainest 0-D call in every dtype, with every edge value."""
    for dtype in s.op.dtypes:
        level = SMOKE if dtype is s.dtype else STANDARD
        yield from s.with_gradient(Offer(s.plain_in(dtype), level, Depth.CROSS))


def layouts(s: Subject) -> Iterator[Offer]:
    """Every listed shape and attribute. Other dtypes take turns among the valid ones."""
    others = s.op.dtypes[1:]
    for turn, (layout, draft, expected) in enumerate(s.layouts[1:]):
        valid = expected.outcome is Outcome.RETURNS
        level = SMOKE if turn == 0 and layout.pairwise else _when(layout.pairwise)
        offer = Offer(draft, level, Depth.EDGES if valid else Depth.FEW)
        yield from s.with_gradient(offer, _when(layout.pairwise))
        for dtype in others if valid else ():
            level = _when(layout.pairwise and dtype is others[turn % len(others)])
            if level is STANDARD or s.full:
                yield from s.with_gradient(Offer(s.draft(layout, dtype), level), FULL)


def precisions(s: Subject) -> Iterator[Offer]:
    """Other dtypes, where the plainest call computes little, reads no 0-D value or is not tuned."""

    def reads_0d(draft: Draft) -> bool:
        return any(k in draft.zero_dim for k in draft.data)

    def reduces(draft: Draft) -> bool:
        ranked = any(draft.operands[k].shape for k in draft.data)
        return ranked and not any(result.shape for result in s.expected(draft).results)

    def is_tuned(draft: Draft) -> bool:
        changed = dict(set(draft.attrs) - set(s.plain.attrs))
        numbers = [name for name, value in changed.items() if type(value) in (int, float)]
        return reads_0d(draft) and bool(set(numbers) - {"axis"})

    valid = [(layout, draft) for layout, draft, _ in s.layouts if draft in s.valid]
    for wanted, dtype, gradient in (
        (reads_0d, dt.FLOAT64, STANDARD),
        (reads_0d, dt.COMPLEX64, FULL),
        (reduces, dt.FLOAT64, STANDARD),
        (reduces, dt.FLOAT16, FULL),
        (is_tuned, dt.FLOAT16, STANDARD),
    ):
        first = next((layout for layout, draft in valid if wanted(draft)), None)
        if first and dtype in s.op.dtypes:
            yield from s.with_gradient(Offer(s.draft(first, dtype), STANDARD), gradient)


def broadcasts(s: Subject) -> Iterator[Offer]:
    """0-D in each operand position beside vectors, and beside higher and empty shapes."""
    count = len(s.plain.operands)
    if not s.has(Trait.BROADCASTS) or count < 2:
        return
    for position, dtype in itertools.product(range(count), s.op.dtypes):
        first = dtype is s.dtype
        draft = s.plain_in(dtype).beside_vectors(position)
        level = SMOKE if first else _when(dtype in (dt.FLOAT16, dt.FLOAT64, dt.INT64))
        offer = Offer(draft, level, Depth.CROSS if first else Depth.EDGES)
        yield from s.with_gradient(offer, _when(first or dtype is dt.FLOAT16))
    for position in range(count):
        for turn, shape in enumerate([(1,), (2, 2), (0,), (1, 1)]):
            shapes = [shape if k == position else () for k in range(count)]
            level = _when(turn == 0 or turn == 1 + position % 2)
            yield from s.with_gradient(Offer(s.plain.shaped(*shapes), level, Depth.FEW))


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
    """A Python number in each position that takes one."""
    for draft, dtype, python in _number_drafts(s):
        first = (dtype, python) == (s.dtype, dt.FLOAT64)
        offer = Offer(draft, _when((dtype, python) in _NUMBER_PAIRS), Depth.EDGES)
        yield from s.with_gradient(offer, _when(first))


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
        yield from s.with_gradient(Offer(draft._replace(form=Form.OPERATOR), _when(standard)))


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
        positions = [k for k in base.data if k in base.zero_dim]
        for position in positions if len(base.data) > 1 else ():
            draft = base.change(position, dtype=other)
            gradient = _when((dtype, other) == (dt.FLOAT32, dt.FLOAT64))
            yield from s.with_gradient(
                Offer(draft, _when(standard and position == positions[-1])), gradient
            )
            if not s.has(Trait.BROADCASTS):
                continue
            draft = draft.beside_vectors(position)
            yield from s.with_gradient(Offer(draft, _when(standard)), gradient)
            if s.has(Trait.COMMUTES) and position == 0:
                yield Offer(draft._replace(form=Form.BOTH_ORDERS), _when(standard))


def widths(s: Subject) -> Iterator[Offer]:
    """A 0-D float64 in each position among float32 operands, for an op that need not promote."""
    if s.has(Trait.PROMOTES) or s.dtype is not dt.FLOAT32 or dt.FLOAT64 not in s.op.dtypes:
        return
    spread = s.plain.zero_dim if s.has(Trait.BROADCASTS) else []
    drafts = [d for d in [*s.valid, *map(s.plain.beside_vectors, spread)] if len(d.data) > 1]
    chosen: dict[int, Draft] = {}
    # Beside a higher rank where the op allows it, since only there does the rank decide.
    for draft in sorted(drafts, key=lambda d: not any(d.operands[k].shape for k in d.data)):
        for position in (k for k in draft.data if k in draft.zero_dim):
            chosen.setdefault(position, draft)
    for position, draft in chosen.items():
        yield Offer(draft.change(position, dtype=dt.FLOAT64), STANDARD, Depth.FEW)


def counts(s: Subject) -> Iterator[Offer]:
    """Each whole-number operand of an elementwise op, such as a degree, as a 0-D float."""
    for position in floating_counts(s.op):
        source = s.plain.inputs[position]
        whole = source.values or values.ordinary(source, dt.INT64)
        inputs = list(s.plain.inputs)
        inputs[position] = Input(values=whole, differentiable=False)
        for dtype, own in ((dt.FLOAT32,) * 2, (dt.FLOAT16,) * 2, (dt.FLOAT32, dt.FLOAT64)):
            draft = s.plain_in(dtype)._replace(inputs=tuple(inputs))
            draft = draft.change(position, dtype=own, data=True)
            draft = draft if own is dtype else draft.beside_vectors(position)
            yield from s.with_gradient(Offer(draft, STANDARD, Depth.FEW))


def views(s: Subject) -> Iterator[Offer]:
    """Each 0-D operand as a view into the middle of a vector."""
    # A truth value is the same for most values, so only edges tell the element from a neighbour.
    results = s.expected(s.plain).results
    truth = s.has(Trait.DATA_DEPENDENT) or any(result.dtype is dt.BOOL for result in results)
    depth, usual = (Depth.CORE, {s.dtype, dt.COMPLEX64}) if truth else (Depth.FEW, {s.dtype})
    bases = [s.plain_in(dtype) for dtype in s.op.dtypes if s.full or dtype in usual]
    # A call that the default dialect refuses may be valid in another.
    calls = s.valid + [draft for _, draft, expected in s.layouts if expected.query.stances]
    bases += [draft for draft in calls if len(draft.zero_dim) > len(s.plain.zero_dim)][:1]
    for base in bases:
        for position in base.zero_dim:
            first = all(x.dtype in usual for x in base.operands if x.data)
            offer = Offer(base.change(position, origin=Origin.VIEW), _when(first), depth)
            yield from s.with_gradient(offer, FULL)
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


def _single_tensor(s: Subject, draft: Draft) -> Expectation | None:
    expected = s.expected(draft)
    unjudged = s.has(Trait.RANDOM) and not s.op.support
    excluded = unjudged or s.has(Trait.PYTHON)
    return expected if expected.results and not expected.sequence and not excluded else None


def in_place(s: Subject) -> Iterator[Offer]:
    """The form that overwrites the first operand, which must refuse a result that does not fit."""
    expected = _single_tensor(s, s.plain)
    if not expected or not s.plain.operands or expected.results[0] != s.plain.operands[0][:2]:
        return
    # A method such as `normal_` reads no parameter from its tensor.
    if s.has(Trait.RANDOM) or s.has(Trait.DATA_DEPENDENT):
        return
    drafts = [s.plain]
    if 0 in s.plain.zero_dim:
        drafts.append(s.plain.change(0, origin=Origin.VIEW))
    if s.has(Trait.BROADCASTS) and len(s.plain.operands) > 1:
        rest = len(s.plain.operands) - 1
        drafts += [s.plain.shaped((3,), *[()] * rest), s.plain.shaped((), *[(1,)] * rest)]
    for draft in drafts:
        yield Offer(draft._replace(form=Form.IN_PLACE), STANDARD, Depth.FEW)


def out(s: Subject) -> Iterator[Offer]:
    """The result written to `out=`, in the plainest call, the first from higher rank and the
    first along an axis."""
    along = [draft for draft in s.valid if type(dict(draft.attrs).get("axis")) is int]
    ranked = [draft for draft in s.valid if any(x.shape for x in draft.operands)]
    for draft in [s.plain, *ranked[:1], *along[:1]]:
        if _single_tensor(s, draft):
            yield Offer(draft._replace(form=Form.OUT), STANDARD, Depth.FEW)


def write_through(s: Subject) -> Iterator[Offer]:
    """A write to a result that is a view must reach the operand."""
    if not s.has(Trait.VIEW):
        return
    # A call that the default dialect refuses may be valid in another.
    for draft in [d for d in s.valid if _single_tensor(s, d)] if s.valid else [s.plain]:
        yield Offer(draft._replace(form=Form.WRITE_THROUGH), STANDARD, Depth.FEW)


def seeded(s: Subject) -> Iterator[Offer]:
    """Draws of a 0-D result, which must be those that the same seed gives at rank 1."""
    if not s.op.support:
        return
    viewed = [s.plain.change(position, origin=Origin.VIEW) for position in s.plain.zero_dim]
    for draft in [*map(s.plain_in, s.op.dtypes), *s.valid, *viewed]:
        if (expected := _single_tensor(s, draft)) and not expected.results[0].shape:
            offer = Offer(draft._replace(form=Form.SEEDED), STANDARD)
            yield from s.with_gradient(offer, _when(draft not in viewed))


def boxed(s: Subject) -> Iterator[Offer]:
    """A 0-D tensor where a number is expected, for each such attribute, at rank 0 and above."""
    seen = set()
    for draft in s.valid:
        for name, value in draft.attrs:
            # The tensor is float32, so only a number that it holds exactly means the same.
            fits = type(value) is int or (isinstance(value, float) and (value * 256).is_integer())
            key = (name, bool(draft.zero_dim))
            if fits and key not in seen:
                seen.add(key)
                yield Offer(draft._replace(boxed=name), STANDARD, Depth.FEW)


def one_result(s: Subject) -> Iterator[Offer]:
    """Backward through only one result of several."""
    for draft in s.valid:
        results = s.expected(draft).results
        inexact = [k for k, result in enumerate(results) if result.dtype.inexact]
        for position in (inexact[0], inexact[-1]) if len(inexact) > 1 else ():
            _, *gradient = s.with_gradient(Offer(draft, STANDARD, Depth.FEW))
            for offer in gradient:
                yield offer._replace(draft=offer.draft._replace(through=position))


def one_gradient(s: Subject) -> Iterator[Offer]:
    """The gradient of only one operand of several."""
    for offer in list(s.with_gradient(Offer(s.plain, STANDARD, Depth.FEW)))[1:]:
        wanted = [k for k, operand in enumerate(offer.draft.operands) if operand.grad]
        for position in wanted if len(wanted) > 1 else ():
            yield offer._replace(draft=s.plain.change(position, grad=True))


def host(s: Subject) -> Iterator[Offer]:
    """A 0-D tensor that stays on the host, beside tensors on a device, in both orders."""
    if s.has(Trait.BROADCASTS) and len(s.plain.operands) > 1:
        # Frameworks promise to take one where they would take a Python number.
        for position in (k for k in s.plain.zero_dim if s.plain.inputs[k].number):
            for draft in (s.plain, s.plain.beside_vectors(position)):
                yield Offer(draft.change(position, origin=Origin.HOST), SMOKE)


EAGER = (
    plain,
    layouts,
    precisions,
    broadcasts,
    numbers,
    operators,
    mixed,
    widths,
    counts,
    views,
    twice,
    in_place,
    out,
    write_through,
    seeded,
    boxed,
    one_result,
    one_gradient,
    host,
)
