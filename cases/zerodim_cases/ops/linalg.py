"""Linear algebra that takes or returns 0-D."""

import numpy as np

from zerodim_cases.accuracy import TEXTBOOK
from zerodim_cases.dtypes import INEXACT, INT32, INT64, Array, Shape, widen
from zerodim_cases.op import Op, on
from zerodim_cases.query import Limits, Query, require
from zerodim_cases.waivers import limit_at


def _pulled_out(*operands: Array) -> Limits:
    """A sum of products with an infinite 0-D factor can be NaN, while factor * sum is infinite."""
    if len(operands) != 2 or operands[0].ndim or not np.isinf(operands[0]):
        return ()
    factor, terms = (widen(x).real for x in operands)
    with np.errstate(all="ignore"):
        inside, outside = (factor * terms).sum(), factor * terms.sum(dtype=float)
    return limit_at(np.isnan(inside) & np.isinf(outside), outside)


def _contracted(q: Query) -> Shape:
    left, arrow, labels = q.attrs["equation"].replace("...", "").partition("->")
    extents: dict[str, int] = {}
    for term, shape in zip(left.split(","), q.shapes, strict=True):
        require(len(term) == len(shape), "a term does not match its operand's rank")
        extents.update(zip(term, shape, strict=True))
    if not arrow:
        labels = [label for label in sorted(extents) if left.count(label) == 1]
    require(extents.keys() >= set(labels), "an output label is in no term")
    summed = extents.keys() - set(labels)
    if any(not summed <= set(term) for term in left.split(",")):
        q.allow_limits(*_pulled_out(*map(q.value, range(len(q.shapes)))))
    return tuple(extents[label] for label in labels)


_EQUATIONS: dict[str, tuple[Shape, ...]] = {
    ",->": ((), ()),
    "i->": ((3,),),
    "i,i->": ((3,), (3,)),
    "i,i": ((2,), (2,)),
    "ii": ((2, 2),),
    "ii->": ((2, 2),),
    "ij->": ((2, 2),),
    "ij,ji->": ((2, 2), (2, 2)),
    ",ij->ij": ((), (2, 2)),
    "i,->i": ((3,), ()),
    ",i->": ((), (3,)),
    ",": ((), ()),
    ",,->": ((), (), ()),
    "->": ((),),
    "": ((),),
    "...->...": ((),),
    "...,...->...": ((), ()),
    "i->i": ((),),
    "->i": ((),),
}

OPS = (
    Op(
        "einsum",
        "linalg",
        layouts=[x for text, shapes in _EQUATIONS.items() for x in on(*shapes, equation=text)],
        dtypes=(*INEXACT, INT32, INT64),
        shape=_contracted,
        split=_pulled_out,
        accuracy=TEXTBOOK,
    ),
)
