from collections.abc import Callable, Sequence
from typing import Any

EPSILON: float  # of the platform's long double

class Num:
    """An exact integer, or a real or complex dual number in long double."""

    def __init__(self, value: Num | complex) -> None: ...
    def apply(self, op: str, others: Sequence[Num | complex]) -> Num: ...

def ops() -> list[str]: ...
def sequences() -> list[str]: ...
def evaluate(
    op: str | Callable[[Any], Any],  # a built-in op, or a kernel of python_ops.py
    rows: int,
    # Shape; NumPy kind letter; the 64-bit elements of all rows; the least kind to compute in
    # (0 integer, 1 real, 2 complex); keyword; whether it is data, not an index or a mask.
    columns: Sequence[tuple[Sequence[int], str, bytes, int, str, bool]],
    attrs: dict[str, Any],
    eps: float,  # the relative step for conditioning, or 0
    twice: bool,  # the second operand is the first one again
    wrt: Sequence[int],
    forward: bool,
    # Reverse: for each result its upstream gradient, or nothing. Forward: a tangent per `wrt`.
    seeds: Sequence[Sequence[complex]],
) -> tuple[list[list[int]], bytes, bytes, bytes]:
    """The results' shapes, and for each row its values, derivatives and span (evaluate.hpp)."""
