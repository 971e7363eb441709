"""Which cases a backend gets: the eager families, as a mode changes them."""

from collections.abc import Callable, Iterator
from enum import Enum, auto

from zerodim_cases import dtypes as dt
from zerodim_cases import families
from zerodim_cases.op import Trait
from zerodim_cases.rows import Depth
from zerodim_cases.signature import Form, Origin
from zerodim_cases.subject import FULL, SMOKE, STANDARD, Draft, Offer, Subject

Offers = Iterator[tuple[str, Offer]]  # each with the name of its family


class CaseSet(Enum):
    EAGER = auto()
    GRAPH = auto()  # also constants and chains inside the graph
    BATCHED = auto()
    TANGENT = auto()
    ABSTRACT = auto()  # shapes and dtypes only

    def offers(self, s: Subject) -> Offers:
        empty = True
        for found in _OFFERS[self](s):
            empty &= found[1].level is not SMOKE
            yield found
        if empty:  # so that the op shows, with the mode's reason for having nothing to run
            yield "plain", Offer(s.plain, SMOKE, Depth.ONE)


def _eager(s: Subject) -> Offers:
    for family in families.EAGER:
        for offer in family(s):
            yield family.__name__, offer


# Beside the op's first dtype, where each signature costs a compilation.
_LEAN_DTYPES = {dt.FLOAT16, dt.FLOAT64, dt.INT64, dt.COMPLEX64, dt.BOOL}
_EAGER_FORMS = (Form.OUT, Form.WRITE_THROUGH, Form.SEEDED)
_LEAN_PAIRS = ({dt.FLOAT32, dt.FLOAT64}, {dt.INT8, dt.INT32})


def _lean(s: Subject) -> Offers:
    """The eager families, with most dtypes and forms left to the full level."""
    for family, offer in _eager(s):
        draft = offer.draft
        dtypes = {x.dtype for x in draft.operands if x.data and not x.is_number}
        gradient = any(x.grad for x in draft.operands)
        if family == "plain":
            kept = dtypes <= {s.dtype} or (dtypes <= _LEAN_DTYPES and not gradient)
        elif family == "mixed":
            kept = dtypes in _LEAN_PAIRS and not gradient
        else:
            kept = dtypes <= {s.dtype} and family not in ("operators", "one_gradient")
        if offer.level is not FULL and draft.form not in _EAGER_FORMS:
            yield family, offer if kept else offer._replace(level=FULL)


def _shallow(offer: Offer, depth: Depth) -> Offer:
    """A Python number is part of a graph, so each of its values would be a graph of its own."""
    baked = any(x.is_number for x in offer.draft.operands)
    return offer._replace(depth=Depth.ONE if baked else min(offer.depth, depth))


def _with_origin(draft: Draft, positions: list[int], origin: Origin) -> Draft:
    for position in positions:
        draft = draft.change(position, origin=origin)
    return draft


def _graph(s: Subject) -> Offers:
    for family, offer in _lean(s):
        yield family, _shallow(offer, Depth.EDGES)
    for draft in s.valid:
        level = SMOKE if draft == s.plain else STANDARD
        if draft.zero_dim:
            constant = _with_origin(draft, draft.zero_dim, Origin.CONSTANT)
            yield "constants", Offer(constant, level, Depth.ONE)
        if fed := draft.zero_dim_data[:1]:
            yield "chains", Offer(_with_origin(draft, fed, Origin.PRODUCT), level, Depth.FEW)
    several = s.has(Trait.BROADCASTS) and len(s.plain.operands) > 1
    for position in s.plain.zero_dim if several else ():
        draft = s.plain.beside_vectors(position).change(position, origin=Origin.CONSTANT)
        yield "constants", Offer(draft, STANDARD, Depth.ONE)
    for position in s.plain.zero_dim:
        if s.plain.operands[position].dtype.kind != "c":
            # Ordinary values only, or a fault of the reduction would be filed under every op.
            reduced = s.plain.change(position, origin=Origin.REDUCED)
            yield "chains", Offer(reduced, STANDARD, Depth.FEW)


def _batched(s: Subject) -> Offers:
    for family, offer in _lean(s):
        draft = offer.draft
        tensors = [k for k, x in enumerate(draft.operands) if x.origin is Origin.TENSOR]
        plain_call = draft.form is Form.CALL and not draft.boxed and family not in ("views", "host")
        if not tensors or not plain_call or any(x.grad for x in draft.operands):
            continue
        variants = [_with_origin(draft, tensors, Origin.BATCH_OF_3)]
        if all(draft.operands[k].dtype is s.dtype for k in draft.data) or s.full:
            if family in ("plain", "layouts"):
                variants.append(_with_origin(draft, tensors, Origin.BATCH_OF_1))
            alone = tensors if family == "plain" else draft.zero_dim
        else:
            alone = draft.zero_dim if family == "mixed" else []
        variants += [draft.change(k, origin=Origin.BATCH_OF_3) for k in alone]
        for variant in variants:
            yield family, offer._replace(draft=variant, depth=min(offer.depth, Depth.CORE))


def _tangent(s: Subject) -> Offers:
    for family, offer in _eager(s):
        if any(x.grad for x in offer.draft.operands) and offer.draft.through is None:
            yield family, offer


def _abstract(s: Subject) -> Offers:
    for family, offer in _eager(s):
        if offer.draft.form is not Form.WRITE_THROUGH:
            yield family, offer._replace(depth=Depth.ONE)


_OFFERS: dict[CaseSet, Callable[[Subject], Offers]] = {
    CaseSet.EAGER: _eager,
    CaseSet.GRAPH: _graph,
    CaseSet.BATCHED: _batched,
    CaseSet.TANGENT: _tangent,
    CaseSet.ABSTRACT: _abstract,
}
