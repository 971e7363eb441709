"""Paddle's general stances, and the refusals that belong to no one group of ops."""

from zerodim_backends.paddle.calls.release import BEFORE_3
from zerodim_cases import conventions, promotion
from zerodim_cases.ops.reductions import INTEGER_MEAN

_PROMOTION = "paddle/phi/common/type_promotion.h"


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
