"""Reading and writing by index."""

from zerodim_cases.accuracy import EXACT
from zerodim_cases.dtypes import ALL, INT32, INT64, Shape
from zerodim_cases.op import Input, Op, on
from zerodim_cases.query import Query, require

COORDINATES = Input(values=(1, 0, 1, 1, 0), dtype=INT64)


def _gathered(q: Query) -> Shape:
    index = q.shapes[1]
    require(index and index[-1] <= len(q.shape), "the index has more coordinates than x has axes")
    return index[:-1] + q.shape[index[-1] :]


OPS = (
    Op(
        "gather_nd",
        "indexing",
        layouts=(
            *on((3,), (1,)),
            *on((2, 2), (2,)),
            *on((2, 2), COORDINATES._replace(dtype=INT32).at(2)),
            *on((), (1,)),
            *on((3,), ()),
        ),
        inputs=(Input(), COORDINATES),
        dtypes=ALL,
        shape=_gathered,
        accuracy=EXACT,
    ),
)
