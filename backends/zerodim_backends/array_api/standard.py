"""What the array API standard, 2025.12, offers: its functions, their dtypes, and its dialect."""

import re
from collections.abc import Callable

from zerodim_backends.arguments import PROTOCOLS, keyed
from zerodim_backends.spelling import Call, Spelling
from zerodim_cases import conventions, promotion
from zerodim_cases.conventions import Dialect
from zerodim_cases.dtypes import DType, Shape
from zerodim_cases.ops.bivariate import INFINITE_FLOOR_DIVISION
from zerodim_cases.ops.manipulation import ZERO_DIM_AS_VECTOR
from zerodim_cases.ops.multivariate import CLIP_BOUNDS
from zerodim_cases.ops.sorting import LANE_AT_RANK_0
from zerodim_cases.ops.statistics import DEFAULT_CORRECTION

# The functions, by the kinds of dtype that they are defined for, in NumPy's letters.
_BY_KINDS = {
    "fc": "acos acosh asin asinh atan atanh cos cosh divide exp expm1 log log1p log2 log10"
    " reciprocal sin sinh sqrt tan tanh mean linalg.vector_norm linalg.matrix_norm linalg.det"
    " linalg.slogdet linalg.inv linalg.cholesky linalg.solve linalg.matrix_rank linalg.vecdot"
    " fft.fftshift fft.ifftshift",
    "f": "atan2 copysign hypot logaddexp nextafter signbit std var fft.rfft",
    "c": "imag fft.fft fft.ifft fft.fftn fft.ifftn",
    "iufc": "abs add conj isfinite isinf isnan multiply negative positive pow real round sign"
    " square subtract sum prod cumulative_sum cumulative_prod diff matmul tensordot linalg.outer"
    " linalg.cross linalg.trace",
    "iuf": "ceil floor trunc clip floor_divide remainder greater greater_equal less less_equal"
    " maximum minimum max min argmax argmin sort argsort searchsorted",
    "iu": "bitwise_left_shift bitwise_right_shift isin",
    "biu": "bitwise_and bitwise_or bitwise_xor bitwise_invert",
    "b": "logical_and logical_or logical_xor logical_not",
    "biufc": "equal not_equal where all any count_nonzero nonzero unique_all unique_counts"
    " unique_inverse unique_values asarray astype zeros ones full empty zeros_like ones_like"
    " full_like empty_like tril triu meshgrid broadcast_arrays broadcast_to concat expand_dims"
    " flip moveaxis permute_dims repeat reshape roll squeeze stack tile unstack take"
    " take_along_axis matrix_transpose linalg.diagonal broadcast_shapes",
}
_FUNCTIONS = {name: kinds for kinds, names in _BY_KINDS.items() for name in names.split()}
_PROTOCOL_KINDS = {
    **dict.fromkeys(["getitem", "advanced_getitem", "bool", "complex_number"], "biufc"),
    **dict.fromkeys(["setitem", "ndim", "shape"], "biufc"),
    **dict.fromkeys(["int", "float"], "biuf"),
    "index": "iu",
}
KINDS = {name.rpartition(".")[2]: kinds for name, kinds in _FUNCTIONS.items()} | _PROTOCOL_KINDS

DEFINITIONS = {
    "assigned": """
def assigned(x, key, value):
    x = xp.asarray(x, copy=True)
    x[key] = value
    return x
"""
}

CALLS: dict[str, Spelling] = {
    **{name.rpartition(".")[2]: f"xp.{name}" for name in _FUNCTIONS},
    **{name: PROTOCOLS.get(name) for name in _PROTOCOL_KINDS},
    "setitem": keyed("assigned({0}, KEY, {1})"),
    "astype": "xp.astype({0}, {dtype})",
    "tile": "xp.tile({0}, {repetitions})",
    "moveaxis": "xp.moveaxis({0}, {source}, {destination})",
    "repeat": "xp.repeat({0}, {repeats}, {kw})",
    "meshgrid": "xp.meshgrid({args}, {kw})",
    "broadcast_arrays": "xp.broadcast_arrays({args})",
    "broadcast_shapes": "xp.broadcast_shapes({0}.shape, {1}.shape)",
    "vector_norm": "xp.linalg.vector_norm({0}, ord={p}, {kw})",
    "tril": "xp.tril({0})",
    "triu": "xp.triu({0})",
    "diagonal": "xp.linalg.diagonal({0})",
    "isin": "xp.isin({0}, {1}, {kw})",
}

# Operands that the standard takes as arrays, though by keyword.
ARRAY_KEYWORDS = {"min", "max", "repeats", "prepend", "append", "i", "j"}


def _shapes(call: Call) -> list[Shape]:
    return [operand.shape for operand in call.signature.operands]


def _dtypes(call: Call) -> set[DType]:
    return {operand.dtype for operand in call.signature.operands if not operand.is_number}


def _has_axis(call: Call) -> bool:
    return call.attr("axis") is not None


def _is_0d(call: Call) -> bool:
    return _shapes(call) == [()]


def _is_plain_assignment(call: Call) -> bool:
    """The standard assigns through integers, slices and masks, but not through index arrays."""
    arrays = [x for x in call.signature.operands if x.keyword and x.shape and x.dtype.kind != "b"]
    return not arrays and not re.search("True|False|None", call.attr("key"))


# Where the standard defines less than the op does: whether it defines this call.
RESTRICTIONS: dict[str, Callable[[Call], bool]] = {
    **dict.fromkeys(["squeeze", "sort", "argsort"], _has_axis),
    **dict.fromkeys(["bool", "int", "float", "complex_number", "index"], _is_0d),
    "advanced_getitem": lambda call: call.attr("key") not in ("True", "False"),
    "setitem": _is_plain_assignment,
    "astype": lambda call: (
        call.attr("dtype").kind in "bc" or all(x.kind != "c" for x in _dtypes(call))
    ),
    "clip": lambda call: len(_dtypes(call)) == 1,
    "diff": lambda call: len({len(shape) for shape in _shapes(call)}) == 1,
    "full_like": lambda call: all(x.is_number for x in call.signature.operands[1:]),
    "meshgrid": lambda call: () not in _shapes(call),
    "outer": lambda call: () not in _shapes(call),
    "take": lambda call: _shapes(call)[0] != () and len(_shapes(call)[1]) == 1,
    "broadcast_to": lambda call: -1 not in (call.attr("shape") or ()),
}

_STANDARD = "The array API standard, 2025.12"
DIALECT = Dialect(
    conventions.AXIS_AT_RANK_0("refused", f"{_STANDARD}: a valid axis lies in [-N, N)."),
    conventions.EMPTY_AXES("none", f"{_STANDARD}: a tuple names the axes to reduce."),
    promotion.MIXED_KINDS("open", f"{_STANDARD}, Type Promotion Rules."),
    promotion.DEFAULT_FLOAT("open", f"{_STANDARD}, Type Promotion Rules."),
    promotion.INTEGER_TO_FLOAT("open", f"{_STANDARD}: these functions take floating dtypes."),
    CLIP_BOUNDS("ordered", f"{_STANDARD}: for min > max the behaviour of clip is unspecified."),
    DEFAULT_CORRECTION("population", f"{_STANDARD}: correction defaults to 0."),
    INFINITE_FLOOR_DIVISION(
        "open", f"{_STANDARD}, floor_divide: 'libraries may return NaN to match Python behavior'."
    ),
    LANE_AT_RANK_0(
        "open",
        f"{_STANDARD}: for a 0-D array the behaviour is unspecified.",
        only="cumulative_sum cumulative_prod",
    ),
    ZERO_DIM_AS_VECTOR("refused", f"{_STANDARD}: these functions need an axis."),
)
