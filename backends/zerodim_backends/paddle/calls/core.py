"""Paddle's general rules, and the ops that zerodim started from."""

import paddle
from packaging.version import Version

from zerodim_backends.observation import Unsupported
from zerodim_backends.spelling import Call, Spelling
from zerodim_cases import conventions, promotion
from zerodim_cases.ops.reductions import INTEGER_MEAN
from zerodim_cases.signature import Form

# A build from source calls itself 0.0.0.
BEFORE_3 = Version(paddle.__version__).major == 2

_PROMOTION = "paddle/phi/common/type_promotion.h"


def or_operator(function: str) -> Spelling:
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


def _vector_norm(call: Call) -> str:
    if call.signature.boxed:
        raise Unsupported(f"{call.signature.boxed} cannot be a tensor")
    if not BEFORE_3:
        return "paddle.linalg.vector_norm"
    if isinstance(axis := call.attr("axis"), tuple) and len(axis) != 1:
        raise Unsupported("Paddle 2 has a vector norm only over one axis or all")
    return "paddle.linalg.norm({0}, p={p}, {kw})"


def _gelu(call: Call) -> str:
    return f"F.gelu({{0}}, approximate={call.take('approximate') == 'tanh'}, {{kw}})"


CALLS: dict[str, Spelling] = {
    "add": or_operator("paddle.add"),
    "subtract": or_operator("paddle.subtract"),
    "multiply": or_operator("paddle.multiply"),
    "divide": or_operator("paddle.divide"),
    "pow": _pow,
    "gelu": _gelu,
    "softmax": "F.softmax",
    "log_softmax": "F.log_softmax",
    "sigmoid": "F.sigmoid",
    "vector_norm": _vector_norm,
    "einsum": "paddle.einsum({equation}, {args})",
    "data": None,
}

STANCES = (
    conventions.AXIS_AT_RANK_0(
        "accepted",
        "Paddle's error: 'When input 0D Tensor, the axis can only be -1, 0, None or []'.",
    ),
    conventions.TIED_GRADIENT(
        "each",
        "paddle.max: 'amax evenly distributes gradient between these equal values, while max"
        " propagates gradient to all of them.'",
        only="max min",
    ),
    promotion.MIXED_KINDS("inexact-wins", f"{_PROMOTION}: the table of promoteTypes."),
    promotion.ZERO_DIM_PROMOTION("like-any", f"{_PROMOTION}: GetPromoteDtype."),
    promotion.ZERO_DIM_PROMOTION(
        "like-any" if BEFORE_3 else "across-kinds",
        f"{_PROMOTION}: since 3.0 the support_promotion_ops have a rule for 'Tensor + 0-d Tensor'.",
        only="add subtract multiply divide remainder floor_divide pow copysign"
        " equal not_equal less less_equal greater greater_equal",
    ),
    promotion.ACCUMULATOR("unchanged", "paddle.prod: 'the dtype of output is the same as input'."),
    promotion.ACCUMULATOR(
        "int32-widens",
        "paddle.sum: int64 for bool and int32, 'otherwise it's data type is the same as x'.",
        only="sum nansum",
    ),
    promotion.INTEGER_TO_FLOAT(
        "float32", f"{_PROMOTION}: divide and the support_autocast_ops give float32 for integers."
    ),
    INTEGER_MEAN(
        "cast-back",
        "paddle.mean takes bool, int32 and int64, and returns 'the same data type as x'. MeanKernel"
        " in phi/kernels/reduce_mean_kernel.cc casts the floating mean back.",
    ),
)

REFUSALS = (
    r"^NotImplementedError",
    r"The kernel with key .* is not registered",
    r"The kernel `?\w+`? is not registered",
    r"Type promotion only support calculations between",
    r"The data type of .* must be .* but received",
    r"Check data type error for op",
    # An attribute or an exponent that cannot be a tensor.
    r"must be (int|float|double|bool), but got [\w.]+\.(Value|Variable)",
    r"must be (int|float|scalar)\b.* but received:? <class '[\w.]+\.(Tensor|Value|Variable)'>",
    r"got an unexpected keyword argument 'out'",
    r"must be (Tensor|Value), but got (bool|int|float|complex)",
    r"The type of .* must be .* but received <class '(bool|int|float|complex)'>",
    r"bad operand type for",
    r"float16 can only be used on GPU",
    r"Found Attribute\(.*\) with type\(Variable\), but it doesn't support",
    # Paddle 2 promotes in few places. Elsewhere, this is how a kernel refuses mixed dtypes.
    *([r"The type of data we are trying to retrieve .* does not match"] if BEFORE_3 else []),
)
