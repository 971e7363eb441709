"""Linear algebra that takes or returns 0-D."""

import numpy as np

from zerodim_cases.accuracy import TEXTBOOK
from zerodim_cases.dtypes import INEXACT, INT32, INT64, Array, Shape
from zerodim_cases.op import Op, on
from zerodim_cases.query import Query, require


def _has_infinity(*operands: Array) -> bool:
    return any(np.isinf(operand).any() for operand in operands)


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
    if any(not summed <= set(term) for term in left.split(",")) and _has_infinity(
        *map(q.value, range(len(q.shapes)))
    ):
        q.waive("an infinite factor gives NaN inside a sum, and an infinity if it is pulled out")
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
        split=_has_infinity,
        accuracy=TEXTBOOK,
    ),
)
