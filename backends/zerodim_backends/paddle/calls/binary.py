"""Paddle's functions of several operands, and its special functions."""

from zerodim_backends.observation import Unsupported
from zerodim_backends.paddle.calls.core import or_operator
from zerodim_backends.spelling import Call, Spelling
from zerodim_cases.ops.multivariate import CLIP_BOUNDS

_OPERATORS = {
    "equal": "equal",
    "not_equal": "not_equal",
    "greater": "greater_than",
    "greater_equal": "greater_equal",
    "less": "less_than",
    "less_equal": "less_equal",
    "bitwise_and": "bitwise_and",
    "bitwise_or": "bitwise_or",
    "bitwise_xor": "bitwise_xor",
    "bitwise_left_shift": "bitwise_left_shift",
    "bitwise_right_shift": "bitwise_right_shift",
    "remainder": "remainder",
    "floor_divide": "floor_divide",
}


def _clip(call: Call) -> str:
    if any(x.shape or x.grad for x in call.signature.operands[1:]):
        raise Unsupported("a bound is read as a number, with no shape and no gradient")
    return "paddle.clip"


def _of_tensors(function: str) -> Spelling:
    """For a function that is composed in Python, and documented for tensors only."""

    def spelling(call: Call) -> str:
        if any(x.is_number for x in call.signature.operands):
            raise Unsupported("takes no Python number")
        return function

    return spelling


CALLS: dict[str, Spelling] = {
    **{op: or_operator(f"paddle.{name}") for op, name in _OPERATORS.items()},
    **{op: _of_tensors(f"paddle.{op}") for op in ("gcd", "lcm", "hypot", "logaddexp")},
    "array_equal": "paddle.equal_all",
    "clip": _clip,
}

STANCES = (
    CLIP_BOUNDS(
        "numbers",
        "paddle.clip passes its bounds as scalars, and checks that 'max should be greater than or"
        " equal to min'.",
    ),
)
