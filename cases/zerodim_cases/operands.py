"""Operands that stand for a position, a count or a mask, and how rules read them."""

from collections.abc import Callable, Hashable

from zerodim_cases.dtypes import BOOL, INT64, Array, Shape
from zerodim_cases.op import Input
from zerodim_cases.query import Query, require

MASK = Input(values=(True, False), dtype=BOOL)
ORDINARY = Input(special=False)  # for a call that is not about special values
POSITION = Input(values=(1, 0, 2), dtype=INT64)
PLAIN = Input(values=(2, 3))  # for a call that is about shapes, whatever the values
UNREAD = Input(differentiable=False)  # only its shape and dtype matter, even if it is NaN


def integers(*values: int, keyword: str = "") -> Input:
    return Input(values=values, dtype=INT64, keyword=keyword)


def by_values(first: int) -> Callable[..., Hashable]:
    """A `split` that tells rows apart by the operands from position `first` on."""
    return lambda *operands: tuple(x.tobytes() for x in operands[first:])


def named(q: Query, keyword: str) -> Array | None:
    """The operand that is passed by this keyword, if there is one."""
    found = (q.value(k) for k, x in enumerate(q.operands) if x.keyword == keyword != "")
    return next(found, None)


def number(value: Array) -> int:
    """A 0-D tensor that stands for an integer."""
    require(not value.shape, "only a 0-D tensor stands for a number")
    return int(value)


def sizes(q: Query, name: str) -> Shape:
    """A list of sizes: the attribute, or the 0-D operand of that name as its only entry."""
    entry = named(q, name)
    return tuple(q.attrs[name]) if entry is None else (number(entry),)


def aligned(column: Array, result: Array) -> Array:
    """An operand's column in float64, with axes added so that it broadcasts against a result's."""
    added = (1,) * (result.ndim - column.ndim)
    return column.astype(float).reshape(len(column), *added, *column.shape[1:])
