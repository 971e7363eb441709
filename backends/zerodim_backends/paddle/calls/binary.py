"""Paddle's functions of several operands, and its special functions."""

from collections.abc import Callable

from zerodim_backends.arguments import unless
from zerodim_backends.paddle.calls.release import BEFORE_3
from zerodim_backends.spelling import Call, Spelling
from zerodim_cases import promotion
from zerodim_cases.ops.bivariate import INTEGER_COPYSIGN, ZERO_REMAINDER
from zerodim_cases.ops.comparisons import CLOSENESS_SHAPES
from zerodim_cases.ops.multivariate import CLIP_BOUNDS
from zerodim_cases.ops.special import INCOMPLETE_GAMMA_DOMAIN
from zerodim_cases.signature import Form, Operand

# What a function's documentation rules out, where Paddle fails without saying so.
_LIMITS: dict[str, Callable[[tuple[Operand, ...]], bool]] = {
    "Python numbers": lambda xs: any(x.is_number for x in xs),
    "Python number first": lambda xs: xs[0].is_number,
    "mixed dtypes": lambda xs: len({x.dtype for x in xs if not x.is_number}) > 1,
    "half types": lambda xs: xs[0].dtype.bits == 16,
    "gradient": lambda xs: any(x.grad for x in xs),
    "bound with a shape or a gradient": lambda xs: any(x.shape or x.grad for x in xs[1:]),
}


def _without(limit: str, spelling: Spelling) -> Spelling:
    return unless(
        lambda call: _LIMITS[limit](call.signature.operands), f"takes no {limit}", spelling
    )


def _or_operator(function: str) -> Spelling:
    """For a function of tensors only, whose operator is the way to pass a Python number."""

    def spelling(call: Call) -> str:
        has_number = any(x.is_number for x in call.signature.operands)
        return call.op.operator if has_number and call.signature.form is Form.CALL else function

    return spelling


def _pow(call: Call) -> str:
    """The function takes a real exponent as a number, and casts it to the dtype of the base."""
    x, y = call.signature.operands
    promotes = y.is_number and (y.dtype.category > x.dtype.category or y.dtype.kind == "c")
    return call.op.operator if x.is_number or promotes else "paddle.pow"


_ARITHMETIC = ("add", "subtract", "multiply", "divide")
_OPERATORS = ("equal", "not_equal", "greater_equal", "less_equal", "remainder", "floor_divide")
_BITWISE = [f"bitwise_{name}" for name in ("and", "or", "xor", "left_shift", "right_shift")]
_OF_TENSORS = ("atan2", "gcd", "lcm", "hypot", "logaddexp")

CALLS: dict[str, Spelling] = {
    **{op: _or_operator(f"paddle.{op}") for op in _ARITHMETIC + _OPERATORS},
    **{op: _without("mixed dtypes", _or_operator(f"paddle.{op}")) for op in _BITWISE},
    **{op: _without("mixed dtypes", f"paddle.{op}") for op in ("heaviside", "isclose")},
    **{op: _without("Python numbers", f"paddle.{op}") for op in _OF_TENSORS},
    "pow": _pow,
    "greater": _or_operator("paddle.greater_than"),
    "less": _or_operator("paddle.less_than"),
    "array_equal": "paddle.equal_all",
    "copysign": _without("Python number first", "paddle.copysign"),
    "ldexp": _without("half types", "paddle.ldexp"),
    "nextafter": _without("gradient", "paddle.nextafter"),  # its result has stop_gradient set
    "clip": _without("bound with a shape or a gradient", "paddle.clip"),
}

STANCES = (
    CLIP_BOUNDS(
        "numbers",
        "paddle.clip passes its bounds as scalars, and checks that 'max should be greater than or"
        " equal to min'.",
    ),
    CLOSENESS_SHAPES(
        "equal",
        "Paddle's error: 'Input(Input) and Input(Other) must have the same dimension size'.",
    ),
    INCOMPLETE_GAMMA_DOMAIN(
        "raises", "paddle.gammaincc: 'The input argument x must be greater than or equal to 0'."
    ),
    INTEGER_COPYSIGN(
        "integer", "paddle.copysign: 'The data type is the same as the input tensor'."
    ),
    ZERO_REMAINDER(
        "dividend",
        "paddle/phi/kernels/funcs/elementwise_functor.h: RemainderFunctor adjusts the result of"
        " fmod only where that is not zero.",
    ),
    promotion.INTEGER_TO_FLOAT(
        "float64", "paddle.atan2: 'float64 when the input data type is int'.", only="atan2"
    ),
    promotion.ZERO_DIM_PROMOTION(
        "like-any" if BEFORE_3 else "across-kinds",
        "paddle.hypot is the root of a sum, and promotes as add does.",
        only="hypot",
    ),
)

REFUSALS = (
    r"The input of n must be int type",
    r"Input\([AR]tol\) type must be double",
    r"The dtype of \w+ of is_close must be one of",
)
