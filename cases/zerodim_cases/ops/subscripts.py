"""Python's subscript, to read and to write.

The attribute `key` is the text between the brackets. In it `i` and `j` are the operands that have
these keywords.
"""

from functools import partial

from zerodim_cases import promotion
from zerodim_cases.dtypes import BOOL, INT32, DType, Shape
from zerodim_cases.op import Each, Input, Layout, Trait, on
from zerodim_cases.operands import MASK, PLAIN, by_values, integers, named, number
from zerodim_cases.ops.indexing import indexing
from zerodim_cases.ops.repeating import stretched
from zerodim_cases.query import Query, require

_NEW_AXES = {"None": 1, "True": 1, "False": 0}  # each with its extent


def _new_axis(q: Query, item: str) -> int | None:
    """The extent of the axis that an item adds. None if it adds none."""
    tensor = named(q, item)
    return number(tensor) if tensor is not None and tensor.dtype == bool else _NEW_AXES.get(item)


def _bound(q: Query, text: str) -> int | None:
    if (tensor := named(q, text)) is not None:
        return number(tensor)
    return int(text) if text else None


def _indexed(q: Query, item: str, extent: int) -> Shape:
    """What an item leaves of the axis that it indexes."""
    if ":" in item:
        return (len(range(extent)[slice(*(_bound(q, text) for text in item.split(":")))]),)
    tensor = named(q, item)
    return () if tensor is None else tensor.shape


def _selected(q: Query) -> Shape:
    items = [item for item in q.attrs["key"].split(",") if item != "()"]
    added = [_new_axis(q, item) for item in items]
    spare = len(q.shape) - added.count(None) + items.count("...")
    require(spare >= 0, "there are more indices than axes")
    vectors = [x for x in q.operands if x.keyword and x.shape]
    require(len(vectors) < 2, "the cases hold at most one vector of indices")
    extents, shape = iter(q.shape), list[int]()
    for item, new in zip(items, added, strict=True):
        if item == "...":
            shape += [next(extents) for _ in range(spare)]
        else:
            shape += _indexed(q, item, next(extents)) if new is None else [new]
    return (*shape, *extents)


def _assigned(q: Query) -> Shape:
    stretched(q.shapes[1], _selected(q))
    return q.shape


def _noting_the_mask(q: Query) -> DType:
    """The reference has no dtypes, so it is told which operand is a mask."""
    q.attrs["mask"] = next((x.keyword for x in q.operands if x.keyword and x.dtype is BOOL), None)
    return promotion.promoted(q)


subscript = partial(indexing, shape=_selected, dtype=_noting_the_mask, split=by_values(1))

_I, _J = integers(1, 0, -1, keyword="i"), integers(0, 1, -2, keyword="j")
_START, _STOP = integers(1, 0, -2, 2, keyword="i"), integers(3, 2, 3, 2, keyword="j")
_FLAG = MASK._replace(keyword="i")


def _basic(*value: Shape) -> tuple[Layout, ...]:
    return (
        *on((), *value, key=Each("...", "()", "None", "...,None", "0", ":")),
        *on((3,), *value, key=Each("1", "-1,...")),
        *on((2, 2), *value, key="1,0"),
        *on((3,), *value, _I, key="i"),
        *on((3,), *value, _I._replace(dtype=INT32), key="i"),
        *on((2, 2), *value, _I, key=":,i"),
        *on((2, 2), *value, _I, _J, key="i,j"),
        *on((), *value, integers(0, keyword="i"), key="i"),
        *on((3,), *value, _START, _STOP, key="i:j"),
        *on((3,), *value, integers(2, 1, keyword="i"), key="::i"),
    )


def _advanced(*value: Shape) -> tuple[Layout, ...]:
    return (
        *on((), *value, _FLAG, key="i"),
        *on(PLAIN, *[PLAIN for _ in value], _FLAG, key="...,i"),
        *on((), *value, key=Each("True", "False")),
        *on((3,), *value, _FLAG, key="i"),
        *on((2, 2), *value, _I, _J.at(1), key="i,j"),
        *on((), *value, integers(0, keyword="i").at(1), key="i"),
    )


OPS = (
    subscript("getitem", layouts=_basic(), traits=Trait.VIEW),
    # Masks and vectors of indices make a copy, which is why they are an op of their own.
    subscript("advanced_getitem", layouts=_advanced()),
    subscript(
        "setitem",
        layouts=(
            *_basic(()),
            *_advanced(()),
            *on((3,), (), key=Each(":", "1:")),
            *on((3,), (), _I.at(2), key="i"),
            *on((), (2,), key="..."),
        ),
        inputs=(Input(), Input(number=True)),
        shape=_assigned,
        split=by_values(2),
    ),
)
