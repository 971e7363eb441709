"""Families that vary how results are written, drawn or differentiated."""

from collections.abc import Iterator

from zerodim_cases.expectation import Expectation
from zerodim_cases.families.operands import ITEM_SIZES
from zerodim_cases.op import Trait
from zerodim_cases.rows import Depth
from zerodim_cases.signature import Form, Origin
from zerodim_cases.subject import STANDARD, Draft, Offer, Subject, standard_if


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
    viewed = [
        s.plain_in(dtype).change(position, origin=Origin.VIEW)
        for dtype in s.op.dtypes
        if dtype is s.dtype or dtype in ITEM_SIZES
        for position in s.plain.zero_dim
    ]
    for draft in [*map(s.plain_in, s.op.dtypes), *s.valid, *viewed]:
        if (expected := _single_tensor(s, draft)) and not expected.results[0].shape:
            offer = Offer(draft._replace(form=Form.SEEDED), STANDARD)
            yield from s.with_gradient(offer, standard_if(draft not in viewed))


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
