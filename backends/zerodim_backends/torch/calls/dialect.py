"""torch's general stances, and the refusals that belong to no one group of ops."""

from zerodim_cases import conventions, promotion
from zerodim_cases.ops.reductions import TRUTH_OF_BYTES

_PROMOTION = "https://docs.pytorch.org/docs/stable/tensor_attributes.html#type-promotion-doc"


STANCES = (
    conventions.AXIS_AT_RANK_0(
        "accepted", "c10/core/WrapDimMinimal.h: maybe_wrap_dim treats a scalar as having one axis."
    ),
    conventions.EMPTY_AXES("all", "https://github.com/pytorch/pytorch/issues/29137"),
    conventions.EMPTY_AXES(
        "none",
        "ATen's ReduceOps.cpp and TensorShape.cpp: these take an empty list as no dimension.",
        only="all any squeeze",
    ),
    conventions.NUMBER_OUT_OF_RANGE(
        "open", f"Promotion does not inspect values, and some kernels check the range: {_PROMOTION}"
    ),
    conventions.ALIASING(
        "view", "https://docs.pytorch.org/docs/stable/tensor_view.html", "squeeze"
    ),
    conventions.ZERO_GRADIENT(
        "may-be-none",
        "FunctionsManual.cpp: norm_backward returns an undefined tensor, meaning zero, for p = 0.",
        only="vector_norm",
    ),
    promotion.ZERO_DIM_PROMOTION("kind-only", _PROMOTION),
    promotion.COMPLEX_HALF(
        "complex32", "c10/core/ScalarType.h: toComplexType(Half) is ComplexHalf."
    ),
    promotion.ACCUMULATOR("int64", "torch.sum promotes every integral dtype to int64."),
    TRUTH_OF_BYTES("uint8", "torch.any: 'For uint8 the dtype of output is uint8 itself.'"),
)

REFUSALS = (
    r"not implemented for '",
    r"Promotion for uint16, uint32, uint64 types is not supported",
    r"got an unexpected keyword argument '?\"?out",
    r"invalid combination of arguments - got \([^)]*out=Tensor",
    r"must be Tensor, not (bool|int|float|complex)",
    r"Input dtype must be either a floating point or complex dtype",
    r"value cannot be converted to type \S+ without overflow",
)
