"""What a block of cases must give on a backend of a given dialect, values aside."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from zerodim_cases.block import Block
from zerodim_cases.conventions import (
    ALIASING,
    DEFAULT_DIALECT,
    NUMBER_OUT_OF_RANGE,
    RESULT_CONTAINER,
    Dialect,
)
from zerodim_cases.dtypes import INT64, Array, DType, Shape
from zerodim_cases.op import Op, Trait
from zerodim_cases.query import Invalid, Query, Unspecified, require
from zerodim_cases.signature import Form, Operand, Signature
from zerodim_cases.verdicts import Container
from zerodim_cases.widths import unify


class Spec(NamedTuple):
    shape: Shape
    dtype: DType


class Outcome(Enum):
    RETURNS = auto()
    RAISES = auto()
    UNSPECIFIED = auto()


@dataclass(frozen=True, slots=True)
class Expectation:
    outcome: Outcome
    query: Query
    reason: str = ""  # why it must raise, or is unspecified
    results: tuple[Spec, ...] = ()
    sequence: bool = False  # whether the results come as a sequence
    containers: tuple[Container, ...] = (Container.ARRAY,)  # what may hold a 0-D result

    def differentiated(self, signature: Signature) -> list[int]:
        """The positions of the results that are sent a gradient, or that have a tangent."""
        through = signature.through if self.sequence else None
        inexact = [k for k, spec in enumerate(self.results) if spec.dtype.inexact]
        return [k for k in inexact if through in (None, k)]


_CONTAINERS = {
    "array": (Container.ARRAY,),
    "array-or-scalar": (Container.ARRAY, Container.SCALAR),
    "python": (Container.PYTHON,),
}


def expect(op: Op, block: Block, dialect: Dialect = DEFAULT_DIALECT) -> Expectation:
    signature = block.signature
    q = op.query(signature, block.rows.columns, dialect)
    try:
        unify(op, q)
        shape = op.shape(q)
        dtype = op.dtype(q)
        shapes = shape if isinstance(shape, list) else [shape]
        dtypes = dtype if isinstance(dtype, list) else [dtype] * len(shapes)
        results = tuple(map(Spec, shapes, dtypes))
        _check_numbers(q, block)
        if signature.form is Form.IN_PLACE:
            require(shape == q.shape, "the result does not fit the operand that it overwrites")
        elif signature.form is Form.WRITE_THROUGH and q.side(ALIASING) == "open":
            raise Unspecified("the dialect does not promise a view")
    except Invalid as error:
        return Expectation(Outcome.RAISES, q, str(error))
    except Unspecified as error:
        return Expectation(Outcome.UNSPECIFIED, q, str(error))
    containers: tuple[Container, ...] = (Container.ARRAY,)
    if Trait.PYTHON in op.traits:
        containers = (Container.PYTHON,)
    elif () in shapes:
        containers = _CONTAINERS[q.side(RESULT_CONTAINER)]
    repeats = signature.repeats
    sequence = isinstance(shape, list) or repeats > 1
    return Expectation(Outcome.RETURNS, q, "", results * repeats, sequence, containers)


def overflowing(operands: tuple[Operand, ...], columns: tuple[Array, ...]) -> Array | None:
    """For each row, whether a Python integer does not fit the integer tensors beside it."""
    numbers = [k for k, x in enumerate(operands) if x.is_number and x.data and x.dtype is INT64]
    tensors = [x.dtype for x in operands if x.data and not x.is_number]
    if not numbers or not tensors or tensors[0].category != 1:
        return None
    number = columns[numbers[0]]
    return (number < tensors[0].min) | (number > min(tensors[0].max, INT64.max))


def _check_numbers(q: Query, block: Block) -> None:
    if not any(x.is_number for x in q.operands) or (q.compute and q.compute.inexact):
        return
    overflows = overflowing(q.operands, block.rows.columns)
    if overflows is not None and overflows[0]:
        side = q.side(NUMBER_OUT_OF_RANGE)
        require(side != "raises", "the Python integer does not fit the tensor's dtype")
        if side == "open":
            raise Unspecified("the Python integer does not fit the tensor's dtype")
