"""The record that describes an op, and the small language in which its calls are listed."""

import itertools
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, Flag, auto
from typing import Any, NamedTuple, TypeVar

from zerodim_cases import promotion, shapes
from zerodim_cases.accuracy import FORMULA, Accuracy
from zerodim_cases.conventions import Dialect
from zerodim_cases.dtypes import FLOATS, Array, DType, Number, Shape
from zerodim_cases.query import Query
from zerodim_cases.signature import Attribute, Attributes, Signature

_Item = TypeVar("_Item")


class Input(NamedTuple):
    """The values that one operand takes."""

    domain: tuple[float, float] | None = None  # where its ordinary values lie
    edges: tuple[float, ...] = ()  # the op's own: ties, kinks, domain ends
    special: bool = True  # whether it also takes its dtype's edges: zeros, NaN, extremes...
    # If given, it takes only these: single elements, or whole operands as flat tuples.
    values: tuple[Number | tuple[Number, ...], ...] = ()
    dtype: DType | None = None  # fixed, for an index or a mask; else the dtype of the case
    differentiable: bool = True
    number: bool = False  # whether a Python number may stand here
    keyword: str = ""  # the name that it is passed by, if it is not positional
    shape: Shape = ()

    def at(self, *shape: int) -> "Input":
        return self._replace(shape=shape)


class Omitted(Enum):
    OMIT = auto()


OMIT = Omitted.OMIT  # among an attribute's values: not passed at all


class Each:
    """The values that an attribute takes in turn."""

    def __init__(self, *values: Attribute | Omitted) -> None:
        self.values = values


class Layout(NamedTuple):
    """Operand shapes with attributes. A bare shape takes the op's input of that position."""

    operands: tuple[Shape | Input, ...]
    attrs: Attributes
    pairwise: bool = True  # whether the standard level needs it to cover all pairs of values


def on(*operands: Shape | Input, **attrs: Attribute | Each) -> tuple[Layout, ...]:
    """The layouts with these operands and every combination of these attributes."""
    choices = [value.values if isinstance(value, Each) else (value,) for value in attrs.values()]
    picks = list(itertools.product(*(range(len(values)) for values in choices)))
    covering = _cover_pairs(picks)
    layouts = []
    for pick in picks:
        chosen = [values[k] for values, k in zip(choices, pick, strict=True)]
        passed = tuple((n, v) for n, v in zip(attrs, chosen, strict=True) if v is not OMIT)
        layouts.append(Layout(operands, passed, pick in covering))
    return tuple(layouts)


def _cover_pairs(picks: list[tuple[int, ...]]) -> set[tuple[int, ...]]:
    """Few picks, the first among them, in which every pair of attribute values occurs."""
    if len(picks[0]) < 3:
        return set(picks)
    return set(cover([(pick, set(itertools.combinations(enumerate(pick), 2))) for pick in picks]))


def cover(items: Sequence[tuple[_Item, set[Any]]]) -> Iterator[_Item]:
    """Few of the items, whose sets together hold all that any does. The earliest wins a tie."""
    covered: set[Any] = set()
    while items := [(item, new) for item, own in items if (new := own - covered)]:
        best, covered = max(items, key=lambda pair: len(pair[1]))
        yield best


# Every way to name an axis of a 0-D tensor, and the two nearest that are out of range.
ONE_AXIS = Each(0, -1, 1, -2)
ANY_AXES = Each(OMIT, None, 0, -1, (), (0,), (-1,), 1, -2)
KEEPDIMS = Each(OMIT, True)


class Trait(Flag):
    """What the case families need to know about an op."""

    NONE = 0
    BROADCASTS = auto()  # elementwise: it gets 0-D in each position beside N-D operands
    PROMOTES = auto()  # its operands may differ in dtype
    COMMUTES = auto()
    PACKED = auto()  # its positional operands are passed as one list
    VIEW = auto()  # it only rearranges elements, so its result can be a view
    PYTHON = auto()  # it returns Python numbers
    DATA_DEPENDENT = auto()  # the shape of its result depends on values: rules see each row
    BY_SHAPE = auto()  # functions of its name take shapes, so it is never looked up by name
    RANDOM = auto()  # no reference value: shape, dtype, `support` and `slopes` are judged


@dataclass(frozen=True, eq=False)
class Op:
    name: str
    family: str
    layouts: Sequence[Layout] = on(())  # the plainest valid call first
    inputs: tuple[Input, ...] = (Input(),)  # by position; the last one repeats
    dtypes: tuple[DType, ...] = FLOATS
    defaults: Mapping[str, Attribute] = field(default_factory=dict)
    # A list stands for a sequence of results. One dtype serves all of them.
    shape: Callable[[Query], Shape | list[Shape]] = shapes.broadcast
    dtype: Callable[[Query], DType | list[DType]] = promotion.promoted
    accuracy: Accuracy = FORMULA
    traits: Trait = Trait.NONE
    differentiable: bool = True
    operator: str = ""  # its Python operator, as a template such as "{0} + {1}"
    aliases: tuple[str, ...] = ()
    # Attributes that few libraries have, which only an adapter that says so is given.
    extras: tuple[str, ...] = ()
    factors: tuple[str, ...] = ()  # attributes that are listed whole, and may be fractions too
    # Rows that the rules must tell apart: gets each operand's value in a row, returns a label.
    split: Callable[..., Hashable] | None = None
    # For a random op: gets the query, the operands' columns and a result's; says what may occur.
    support: Callable[[Query, tuple[Array, ...], Array], Any] | None = None
    # For a random op with gradients: gets the same, and gives for each operand the least and the
    # greatest derivative that the result may have.
    slopes: Callable[[Query, tuple[Array, ...], Array], Sequence[tuple[Any, Any]]] | None = None
    # For a user's op: its value, as a function of the operands and attributes.
    reference: Callable[..., Any] | None = None

    def inputs_of(self, layout: Layout) -> tuple[Input, ...]:
        last = len(self.inputs) - 1
        return tuple(
            given if isinstance(given, Input) else self.inputs[min(position, last)].at(*given)
            for position, given in enumerate(layout.operands)
        )

    def query(self, signature: Signature, columns: tuple[Array, ...], dialect: Dialect) -> Query:
        attrs = {**self.defaults, **dict(signature.attrs)}
        return Query(self.name, self.family, signature.operands, attrs, columns, dialect)
