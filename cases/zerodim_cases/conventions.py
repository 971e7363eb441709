"""Conventions: named points on which libraries differ on purpose. A dialect takes sides."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from zerodim_cases.dtypes import DType


@dataclass(frozen=True)
class Convention:
    name: str
    question: str = field(compare=False)
    # Each side with its exact outcome. The default dialect takes the first.
    sides: Mapping[str, str] = field(compare=False)

    def __call__(self, side: str, source: str, only: str = "") -> "Stance":
        """Takes `side` on the word of `source`, for all ops or `only` those ops or families."""
        if side not in self.sides:
            raise ValueError(f"{self.name} has the sides {', '.join(self.sides)}, not {side!r}")
        return Stance(self, side, source, tuple(only.split()))


class Stance(NamedTuple):
    convention: Convention
    side: str
    source: str
    only: tuple[str, ...] = ()


class Allowance(NamedTuple):
    """A looser accuracy class that a backend declares for some ops, with its source."""

    ops: tuple[str, ...]
    source: str
    ulps: float = 0  # replaces the budget where it is larger
    floor: float = 0  # an absolute error of this many eps is accepted
    computed_in: DType | None = None  # whose ULP and eps are meant, if not the result's


class Dialect:
    """The sides that a backend takes. A later stance overrides an earlier one of equal scope."""

    def __init__(
        self,
        *stances: Stance,
        flushes: Iterable[DType] = (),
        allowances: Iterable[Allowance] = (),
    ) -> None:
        self.stances = stances
        self.flushes = frozenset(flushes)  # dtypes whose subnormals are flushed to zero
        self.allowances = tuple(allowances)
        self._table = {(s.convention.name, key): s for s in stances for key in s.only or ("",)}

    def but(self, *stances: Stance) -> "Dialect":
        """This dialect with further stances."""
        return Dialect(*self.stances, *stances, flushes=self.flushes, allowances=self.allowances)

    def stance(self, convention: Convention, op: str, family: str) -> Stance:
        for key in (op, family, ""):
            if found := self._table.get((convention.name, key)):
                return found
        return Stance(convention, next(iter(convention.sides)), "The default dialect.")


DEFAULT_DIALECT = Dialect()

AXIS_AT_RANK_0 = Convention(
    "axis-at-rank-0",
    "May an axis of a 0-D tensor be named?",
    {
        "accepted": "Axis 0 and -1 are accepted, alone or in a list, and the result stays 0-D.",
        "integer-only": "The integers 0 and -1 are accepted, but a list that holds them raises.",
        "refused": "Every axis is out of range and raises.",
    },
)
EMPTY_AXES = Convention(
    "empty-axes",
    "What does an empty list of axes select?",
    {"all": "Every axis, as if no axis were given.", "none": "No axis."},
)
RESULT_CONTAINER = Convention(
    "result-container",
    "What holds a 0-D result?",
    {
        "array": "An array.",
        "array-or-scalar": "An array, or the library's own scalar type with shape and dtype.",
        "python": "A Python number.",
    },
)
COMPLEX_GRADIENT = Convention(
    "complex-gradient",
    "What is the gradient of a real loss L with respect to z = x + iy?",
    {"ascent": "dL/dx + i dL/dy.", "conjugate": "dL/dx - i dL/dy."},
)
TIED_GRADIENT = Convention(
    "tied-gradient",
    "What do elements that tie for a maximum or minimum get of the upstream gradient?",
    {"shared": "They share it: any subgradient.", "each": "Each may get all of it."},
)
ZERO_GRADIENT = Convention(
    "zero-gradient",
    "What is the gradient of an operand that the result does not vary with?",
    {"zeros": "A tensor of zeros.", "may-be-none": "A tensor of zeros, or None in its place."},
)
SINGULAR_GRADIENT = Convention(
    "gradient-at-the-origin",
    "What is the gradient of a norm or a standard deviation that is 0?",
    {"subgradient": "Any subgradient.", "undefined": "That of the formula, which may be NaN."},
)
NUMBER_OUT_OF_RANGE = Convention(
    "number-out-of-range",
    "What happens to a Python integer that does not fit the integer dtype beside it?",
    {
        "open": "It may wrap, be kept exact, or raise.",
        "converted": "It wraps around to that dtype, or is used exactly.",
        "raises": "The call raises.",
    },
)
ALIASING = Convention(
    "aliasing",
    "Does the result of an op that only rearranges elements share memory with its operand?",
    {
        "open": "Nothing is promised: the result may be a view or a copy.",
        "view": "It is a view: a write to the result reaches the operand.",
    },
)
SEEDED_DRAW = Convention(
    "seeded-draw",
    "Does one seed give the same draw for shape () as for shape (1,)?",
    {"open": "Nothing is promised.", "same": "Yes: a draw depends on the number of elements only."},
)
INTEGER_OVERFLOW = Convention(
    "integer-overflow",
    "What becomes of a result that its integer dtype of up to 32 bits cannot hold?",
    {"wraps": "Its low bits are kept.", "saturates": "It is the dtype's nearest limit."},
)
