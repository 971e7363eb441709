"""A signature: an op with fixed operand kinds, shapes, dtypes and attributes."""

import functools
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from zerodim_cases.dtypes import PYTHON_DTYPES, DType, Shape

Attribute = None | bool | int | float | complex | str | tuple[int, ...] | tuple[float, ...]
Attributes = tuple[tuple[str, Attribute], ...]

_PYTHON_NAMES = {dtype: python.__name__ for python, dtype in PYTHON_DTYPES.items()}


class Origin(StrEnum):
    """How an operand gets its value."""

    TENSOR = "tensor"
    NUMBER = "py"  # a Python number
    VIEW = "view"  # a 0-D view into the middle of a vector
    HOST = "host"  # a tensor that stays on the host while the others are on the device
    CONSTANT = "const"  # made inside the compiled graph
    PRODUCT = "product"  # the result of multiplying by one inside the compiled graph
    REDUCED = "reduced"  # the result of reducing a vector inside the compiled graph
    BATCH_OF_1 = "batch1"  # under vmap, the only example
    BATCH_OF_3 = "batch3"  # under vmap, each of three examples in turn, among other values


_NUMBER = Origin.NUMBER  # an enum's members are slow to look up
BATCHED = (Origin.BATCH_OF_1, Origin.BATCH_OF_3)


class Operand(NamedTuple):
    shape: Shape
    dtype: DType
    origin: Origin = Origin.TENSOR
    grad: bool = False  # whether its gradient is checked
    keyword: str = ""  # the name that it is passed by, if any
    data: bool = True  # false for an index or a mask, which takes no part in promotion

    @property
    def is_number(self) -> bool:
        return self.origin is _NUMBER

    def __str__(self) -> str:
        if self.is_number:
            text = f"py.{_PYTHON_NAMES[self.dtype]}"
        else:
            text = f"{self.dtype}[{','.join(map(str, self.shape))}]"
            if self.origin is not Origin.TENSOR:
                text = f"{self.origin}.{text}"
        if self.grad:
            text = f"grad.{text}"
        return f"{self.keyword}={text}" if self.keyword else text


@functools.cache
def _shared(operand: Operand) -> tuple[Operand, str]:
    return operand, str(operand)


@functools.cache
def _parts(
    operands: tuple[Operand, ...],
) -> tuple[tuple[Operand, ...], list[str], tuple[int, ...]]:
    """One object for equal operands, which is pickled once; their texts; those with a gradient."""
    shared = list(map(_shared, operands))
    wrt = tuple(k for k, x in enumerate(operands) if x.grad)
    return tuple(x for x, _ in shared), [text for _, text in shared], wrt


class Form(StrEnum):
    """How the op is called."""

    CALL = "call"
    OPERATOR = "operator"
    TWICE = "twice"  # the same tensor as both of the first two operands
    BOTH_ORDERS = "both_orders"  # op(x, y) and op(y, x), which must agree
    IN_PLACE = "in_place"
    OUT = "out"
    WRITE_THROUGH = "write_through"  # a write to the result must reach the operand
    SEEDED = "seeded"  # draws at rank 0, then from the same seed at rank 1, which must agree


SEEDED_DRAWS = 4  # at each rank


@dataclass(frozen=True)  # with slots, pickling takes several times as long
class Signature:
    op: str = field(compare=False)
    operands: tuple[Operand, ...] = field(compare=False)
    attrs: Attributes = field(default=(), compare=False)
    form: Form = field(default=Form.CALL, compare=False)
    boxed: str = field(default="", compare=False)  # the attribute passed as a 0-D tensor
    through: int | None = field(default=None, compare=False)  # the only result sent a gradient
    # Equality goes by the id, in which 0, 0.0 and False differ.
    id: str = field(init=False)
    wrt: tuple[int, ...] = field(init=False, compare=False)  # operands whose gradient is checked

    def __post_init__(self) -> None:
        operands, texts, wrt = _parts(self.operands)
        arguments = texts.copy()
        for name, value in self.attrs:
            text = str(value).replace(" ", "")
            arguments.append(f"{name}=tensor.{text}" if name == self.boxed else f"{name}={text}")
        text = f"{self.op}({','.join(arguments)})"
        if self.form is not Form.CALL:
            text += f":{self.form}"
        if self.through is not None:
            text += f":through{self.through}"
        vars(self).update(operands=operands, id=text, wrt=wrt)

    @property
    def repeats(self) -> int:
        """How many times the call is made. The results of all come as one sequence."""
        if self.form is Form.BOTH_ORDERS:
            return 2
        if self.form is Form.SEEDED:
            return 2 * SEEDED_DRAWS
        return 3 if any(x.origin is Origin.BATCH_OF_3 for x in self.operands) else 1

    @property
    def dtype(self) -> str:
        """The dtype that the signature is filed under: that of its first tensor of data."""
        tensors = [x for x in self.operands if not x.is_number]
        for operand in [x for x in tensors if x.data] or tensors:
            return operand.dtype.value
        return str(dict(self.attrs).get("dtype") or "")
