"""Families that vary an op's listed calls: their dtypes and attributes."""

import itertools
import math
from collections.abc import Iterator

from zerodim_cases import dtypes as dt
from zerodim_cases.expectation import Outcome
from zerodim_cases.op import Layout, cover
from zerodim_cases.rows import Depth
from zerodim_cases.subject import FULL, SMOKE, STANDARD, Draft, Offer, Subject, standard_if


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
        level = SMOKE if turn == 0 and layout.pairwise else standard_if(layout.pairwise)
        offer = Offer(draft, level, Depth.EDGES if valid else Depth.FEW)
        yield from s.with_gradient(offer, standard_if(layout.pairwise))
        for dtype in others if valid else ():
            level = standard_if(layout.pairwise and dtype is others[turn % len(others)])
            if level is STANDARD or s.full:
                yield from s.with_gradient(Offer(s.draft(layout, dtype), level), FULL)


def _reads_0d(s: Subject, draft: Draft) -> bool:
    return bool(draft.zero_dim_data)


def _reduces(s: Subject, draft: Draft) -> bool:
    return draft.has_ranked_data and not any(result.shape for result in s.expected(draft).results)


def _reduces_last_axis(s: Subject, draft: Draft) -> bool:
    return ("axis", -1) in draft.attrs and _reduces(s, draft)


def _mixes_ranks(s: Subject, draft: Draft) -> bool:
    return _reads_0d(s, draft) and draft.has_ranked_data


def _ends_in_0d(s: Subject, draft: Draft) -> bool:
    return draft.has_ranked_data and draft.data[-1] in draft.zero_dim


def _names_an_axis(s: Subject, draft: Draft) -> bool:
    return _reads_0d(s, draft) and type(dict(draft.attrs).get("axis")) is int


def _names_no_axis(s: Subject, draft: Draft) -> bool:
    """In a dialect without axes at rank 0, this may be the only valid 0-D call."""
    return _reads_0d(s, draft) and "axis" not in dict(draft.attrs)


def _is_tuned(s: Subject, draft: Draft) -> bool:
    changed = dict(set(draft.attrs) - set(s.plain.attrs))
    numbers = {name for name, value in changed.items() if type(value) in (int, float)}
    return _reads_0d(s, draft) and bool(numbers - {"axis"})


# A sort of call, a dtype that its first example runs in, and the level of its gradient.
_PRECISIONS = (
    (_reads_0d, dt.FLOAT64, STANDARD),
    (_reads_0d, dt.FLOAT16, STANDARD),
    (_reads_0d, dt.COMPLEX64, FULL),
    (_reduces, dt.FLOAT64, STANDARD),
    (_reduces, dt.FLOAT16, FULL),
    (_reduces_last_axis, dt.INT64, FULL),
    (_mixes_ranks, dt.COMPLEX64, FULL),
    (_ends_in_0d, dt.COMPLEX64, FULL),
    (_names_an_axis, dt.INT64, FULL),
    (_names_no_axis, dt.INT32, FULL),
    (_names_no_axis, dt.FLOAT64, STANDARD),
    (_is_tuned, dt.FLOAT16, STANDARD),
    (_is_tuned, dt.INT32, FULL),
)


def precisions(s: Subject) -> Iterator[Offer]:
    """Each sort of call in other dtypes, since the plainest call is of one sort only."""
    for wanted, dtype, gradient in _PRECISIONS:
        first = next((layout for layout, draft in s.valid_layouts if wanted(s, draft)), None)
        if first and dtype in s.op.dtypes:
            yield from s.with_gradient(Offer(s.draft(first, dtype), STANDARD), gradient)


def _features(draft: Draft) -> set[object]:
    """What a kernel may branch on, besides its dtype."""
    ranks = tuple(min(len(x.shape), 1) for x in draft.operands)
    found: set[object] = {ranks, *(x.keyword for x in draft.operands)}
    found |= {(len(x.shape) > 1, 0 in x.shape) for x in draft.operands}
    for name, value in draft.attrs:
        if value is not None and not isinstance(value, dt.DType):
            sort = value if isinstance(value, str) else (type(value) is tuple, value == ())
            found.add((any(ranks), name, sort))
    return found


def pairs(s: Subject) -> Iterator[Offer]:
    """Few calls in each kernel's dtype, in which each feature of the listed calls occurs."""
    known = _features(s.plain)
    chosen = cover([(layout, _features(draft) - known) for layout, draft in s.valid_layouts])
    for dtype, layout in itertools.product(s.kernel_dtypes, chosen):
        offer = Offer(s.draft(layout, dtype), STANDARD)
        yield from s.with_gradient(offer, standard_if(dtype is dt.FLOAT64))


def refusals(s: Subject) -> Iterator[Offer]:
    """A call for each reason to raise, in each kernel's dtype, since each may check for itself."""
    first: dict[str, Layout] = {}
    for layout, _, expected in s.layouts:
        if expected.outcome is Outcome.RAISES and layout.pairwise:
            first.setdefault(expected.reason, layout)
    for layout, dtype in itertools.product(first.values(), s.kernel_dtypes):
        yield Offer(s.draft(layout, dtype), STANDARD, Depth.FEW)


# Only float64 gets numbers that float32 cannot hold: a library may round them to the operand's.
_SCALINGS = ((dt.FLOAT64, 0.97, STANDARD), (dt.FLOAT32, 0.75, FULL), (dt.FLOAT16, 1.0, STANDARD))


def coefficients(s: Subject) -> Iterator[Offer]:
    """Each set of real attributes with other values, and as Python floats beside float16."""
    seen: list[list[str]] = [[]]
    for layout, _ in s.valid_layouts:
        reals = {
            name: value
            for name, value in layout.attrs
            if isinstance(value, float) or (type(value) is int and name in s.op.factors)
            if value and math.isfinite(value)
        }
        if list(reals) in seen:
            continue
        seen.append(list(reals))
        for dtype, factor, gradient in (each for each in _SCALINGS if each[0] in s.op.dtypes):
            scaled = {name: float(f"{value * factor:.6g}") for name, value in reals.items()}
            draft = s.draft(layout, dtype)._replace(attrs=(*(dict(layout.attrs) | scaled).items(),))
            if s.expected(draft).outcome is Outcome.RETURNS:
                # Few values lie between two margins, where alone a gradient tells them apart.
                for offer in s.with_gradient(Offer(draft, STANDARD), gradient):
                    yield offer._replace(depth=Depth.EDGES) if dtype is dt.FLOAT64 else offer


def zeros(s: Subject) -> Iterator[Offer]:
    """Each factor as 0, which is easily taken for an attribute that was not given."""
    for name in s.op.factors if s.is_bundled else ():
        for draft in [draft for draft in s.valid if name in dict(draft.attrs)][:1]:
            zeroed = draft._replace(attrs=(*(dict(draft.attrs) | {name: 0}).items(),))
            yield from s.with_gradient(Offer(zeroed, STANDARD, Depth.FEW))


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
