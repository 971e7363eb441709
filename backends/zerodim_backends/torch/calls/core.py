"""torch's general rules, and the ops that zerodim started from."""

from zerodim_backends.observation import Unsupported
from zerodim_backends.spelling import Call, Spelling
from zerodim_cases import conventions, promotion
from zerodim_cases.ops.reductions import TRUTH_OF_BYTES

_PROMOTION = "https://docs.pytorch.org/docs/stable/tensor_attributes.html#type-promotion-doc"


def one_axis(whole: str | None, along: str) -> Spelling:
    """For a function with two overloads: one takes no axis and no keepdim, one a single axis."""

    def spelling(call: Call) -> str | None:
        if isinstance(call.attr("axis"), int):
            return along
        if "axis" in call.named or "keepdims" in call.named or whole is None:
            raise Unsupported("the axis must be one integer")
        return whole

    return spelling


def _extremum(name: str) -> Spelling:
    return one_axis(f"torch.{name}", f"torch.{name}({{0}}, {{kw}}).values")


def _logsumexp(call: Call) -> str:
    if call.attr("axis") is None:
        raise Unsupported("an axis is required")
    return "torch.logsumexp"


def _squeeze(call: Call) -> str:
    if "axis" in call.named and call.attr("axis") is None:
        raise Unsupported("the axis cannot be None")
    return "torch.squeeze"


CALLS: dict[str, Spelling] = {
    "add": "torch.add",
    "subtract": "torch.sub",
    "multiply": "torch.mul",
    "divide": "torch.div",
    "max": _extremum("max"),
    "min": _extremum("min"),
    "max_of_two": "torch.max",
    "min_of_two": "torch.min",
    "prod": one_axis("torch.prod", "torch.prod"),
    "sum": lambda call: "torch.sum({0}, dim={axis}, {kw})" if call.named else "torch.sum",
    "mean": lambda call: "torch.mean({0}, dim={axis}, {kw})" if call.named else "torch.mean",
    "logsumexp": _logsumexp,
    "vector_norm": "torch.linalg.vector_norm({0}, ord={p}, {kw})",
    "squeeze": _squeeze,
    "unstack": "torch.unbind",
    "gather_nd": "{0}[tuple({1})]",
    "einsum": "torch.einsum({equation}, {args})",
}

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
