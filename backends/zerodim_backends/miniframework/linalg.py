"""Products that take or return 0-D."""

import functools

from zerodim_backends.miniframework import lowering
from zerodim_backends.miniframework.elementwise import combine, multiply
from zerodim_backends.miniframework.layout import gathered, viewed
from zerodim_backends.miniframework.memory import dense_strides
from zerodim_backends.miniframework.operation import Operation, converted, promoted, widened
from zerodim_backends.miniframework.reductions import reduce
from zerodim_backends.miniframework.tape import record
from zerodim_backends.miniframework.tensor import Tensor
from zerodim_cases.dtypes import Shape


def _product(left: Tensor, right: Tensor, shape: Shape) -> Tensor:
    """The matrix product in `shape`. A vector or a 0-D tensor is lowered to a matrix."""
    a, b = promoted(left, right)
    glue, (rows, columns) = a.glue, lowering.matrices(a.shape, b.shape)
    extents = (rows[0], columns[1])

    def transposed(x: Tensor, matrix: Shape) -> Tensor:
        return glue.gather(x, matrix[::-1], (1, matrix[1]))

    return record(
        glue.matmul(a, b, shape),
        (a, lambda dy: glue.matmul(dy.seen_as(extents), transposed(b, columns), a.shape)),
        (b, lambda dy: glue.matmul(transposed(a, rows), dy.seen_as(extents), b.shape)),
    )


@Operation
def matmul(a: Tensor, b: Tensor) -> Tensor:
    if not a.shape or not b.shape:
        raise ValueError("each factor needs an axis")
    if len(a.shape) > 2 or len(b.shape) > 2:
        raise NotImplementedError("there is no product of batches of matrices")
    return _product(a, b, a.shape[:-1] + b.shape[1:])


matmul.operator("matmul")


@Operation
def dot(a: Tensor, b: Tensor) -> Tensor:
    if len(a.shape) != 1 or len(b.shape) != 1:
        raise ValueError("a dot product takes vectors")
    return _product(a, b, ())


@Operation
def outer(a: Tensor, b: Tensor) -> Tensor:
    return _product(viewed(a, (a.size, 1)), viewed(b, (1, b.size)), (a.size, b.size))


@Operation
def inner(a: Tensor, b: Tensor) -> Tensor:
    """A 0-D operand is a plain factor."""
    if bool(a.shape) != bool(b.shape):
        return combine("multiply", a, b)
    if len(a.shape) > 1 or len(b.shape) > 1:
        raise NotImplementedError("there is no inner product of matrices")
    return _product(a, b, ())


def _aligned(x: Tensor, term: str, labels: str) -> Tensor:
    """`x` with one axis for each label. A label that the term repeats takes the diagonal."""
    if len(term) != len(x.shape):
        raise ValueError(f"the term {term!r} does not match shape {x.shape}")
    extents = dict(zip(term, x.shape, strict=True))
    steps = list(zip(term, dense_strides(x.shape), strict=True))
    strides = tuple(sum(step for each, step in steps if each == label) for label in labels)
    return gathered(x, tuple(extents.get(label, 1) for label in labels), strides)


@Operation
def einsum(*operands: Tensor, equation: str) -> Tensor:
    """An ellipsis may only stand for no axis."""
    left, arrow, kept = equation.replace("...", "").partition("->")
    used = sorted(set(left) - {","})
    if not arrow:
        kept = "".join(label for label in used if left.count(label) == 1)
    if not set(kept) <= set(used):
        raise ValueError("an output label is in no term")
    labels = kept + "".join(label for label in used if label not in kept)
    tensors = promoted(*operands)
    terms = zip(map(widened, tensors), left.split(","), strict=True)
    result = functools.reduce(multiply, [_aligned(x, term, labels) for x, term in terms])
    if summed := tuple(range(len(kept), len(labels))):
        result = reduce("sum", result, summed, False)
    return converted(result, tensors[0].dtype)
