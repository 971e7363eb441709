"""What an op's rules are asked, and how they answer."""

from typing import Any

from zerodim_cases.conventions import Convention, Dialect, Stance
from zerodim_cases.dtypes import Array, DType, Shape
from zerodim_cases.signature import Operand

Limits = tuple[float | tuple[float, ...], ...]  # a tuple has one limit for each element


class Invalid(Exception):
    """Raised by a rule: this call must raise."""


class Unspecified(Exception):
    """Raised by a rule, with the reason: anything but a crash or a hang passes."""


def require(condition: object, reason: str) -> None:
    """States that the call must raise unless `condition` holds."""
    if not condition:
        raise Invalid(reason)


class Query:
    """One call, as the rules of its op see it."""

    def __init__(
        self,
        op: str,
        family: str,
        operands: tuple[Operand, ...],
        attrs: dict[str, Any],
        columns: tuple[Array, ...],
        dialect: Dialect,
    ) -> None:
        self._key, self._columns, self._dialect = (op, family), columns, dialect
        self.operands = operands
        self.shapes: list[Shape] = [operand.shape for operand in operands]
        # With the defaults filled in. The reference gets them as the rules leave them, which is
        # how a rule tells it the side of a convention that changes values.
        self.attrs = attrs
        self.stances: list[Stance] = []
        self.waived = ""
        self.open_results: tuple[int, ...] = ()  # the positions of results that may hold anything
        self.limits: Limits = ()
        self.read_tensors = False  # whether a rule looked at the values of a tensor
        self.compute: DType | None = None  # the dtype that the operands are converted to

    @property
    def shape(self) -> Shape:
        """The shape of the first operand."""
        return self.shapes[0]

    def value(self, position: int) -> Array:
        """An operand in the block's first row, which stands for all rows that `split` alike."""
        self.read_tensors |= not self.operands[position].is_number
        return self._columns[position][0, ...]

    def side(self, convention: Convention) -> str:
        """The side that the backend takes. Ask only where the answer matters."""
        stance = self._dialect.stance(convention, *self._key)
        self.stances.append(stance)
        return stance.side

    def allow_limits(self, *limits: float | tuple[float, ...]) -> None:
        """States that where the result is NaN or one of these limits, each of them is right."""
        self.limits = limits

    def waive(self, reason: str) -> None:
        """States that values are not judged. Shape, dtype and survival still are."""
        self.waived = reason
