"""Products that take or return 0-D."""

import functools

from zerodim_backends.miniframework.elementwise import multiply
from zerodim_backends.miniframework.layout import gathered
from zerodim_backends.miniframework.memory import dense_strides
from zerodim_backends.miniframework.operation import Operation, converted, promoted, widened
from zerodim_backends.miniframework.reductions import reduce
from zerodim_backends.miniframework.tensor import Tensor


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
