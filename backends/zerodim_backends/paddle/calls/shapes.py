"""Paddle's shape ops, indexing, creation and conversions."""

import paddle

from zerodim_backends.arguments import PROTOCOLS, keyed, needing_axis, sized, unless
from zerodim_backends.observation import Unsupported
from zerodim_backends.paddle.calls.release import BEFORE_3
from zerodim_backends.spelling import Call, Spelling
from zerodim_cases import conventions
from zerodim_cases.ops.manipulation import ZERO_DIM_AS_VECTOR
from zerodim_cases.ops.reshaping import STRIDED_START

DEFINITIONS = {
    # This is the operator that cuts a tensor into sequences. It has no public function.
    "as_sequences": """
def as_sequences(x, lengths):
    y = x.block.create_var(dtype=x.dtype)
    offsets = [sum(lengths[:k]) for k in range(len(lengths) + 1)]
    attrs = {"target_lod": offsets}
    x.block.append_op(type="lod_reset", inputs={"X": x}, outputs={"Out": y}, attrs=attrs)
    return y
""",
    "assigned": """
def assigned(x, key, value):
    if not paddle.in_dynamic_mode():
        return paddle.static.setitem(x, key, value)
    x = x.clone()
    x[key] = value
    return x
""",
}


def _eager(template: str) -> Spelling:
    """For an op that a static graph lacks."""
    return lambda call: template if paddle.in_dynamic_mode() else None


def _meshgrid(call: Call) -> str:
    if "indexing" in (paddle.meshgrid.__doc__ or ""):
        return "paddle.meshgrid({args}, {kw})"
    if call.take("indexing") != "ij":  # older releases swallow any keyword
        raise Unsupported("no attribute indexing")
    return "paddle.meshgrid({args})"


def _sequence_pad(call: Call) -> str | None:
    """Only the static graphs of Paddle 2 have it."""
    if paddle.in_dynamic_mode() or not BEFORE_3:
        return None
    return "paddle.static.nn.sequence_pad(as_sequences({0}, {lengths}), {1}, max({lengths}))[0]"


CALLS: dict[str, Spelling] = PROTOCOLS | {
    "reshape": sized("paddle.reshape({0}, {shape})"),
    "flatten": unless(
        lambda call: bool(call.signature.boxed), "an axis cannot be a tensor", "paddle.flatten"
    ),
    "stack": unless(
        lambda call: len({x.dtype for x in call.signature.operands}) > 1,
        "the tensors must have one dtype",
        "paddle.stack",
    ),
    "contiguous": "{0}.contiguous()",
    "as_strided": _eager("paddle.as_strided({0}, {shape}, {strides})"),
    "unfold": _eager("paddle.unfold({0}, {axis}, {size}, {step})"),
    "permute_dims": "paddle.transpose({0}, {axes})",
    "swapaxes": "paddle.swapaxes({0}, {axis1}, {axis2})",
    "flip": needing_axis("paddle.flip"),
    "concat": needing_axis("paddle.concat"),
    "roll": "paddle.roll({0}, {shift}, {kw})",
    "diag": "paddle.diag({0}, {k}, {kw})",
    "diagflat": "paddle.diagflat({0}, {k})",
    "broadcast_to": sized("paddle.broadcast_to({0}, {shape})"),
    "broadcast_arrays": "paddle.broadcast_tensors([{args}])",
    "meshgrid": _meshgrid,
    "tile": sized("paddle.tile({0}, {repetitions})", "repetitions"),
    "repeat": unless(
        lambda call: call.attr("repeats") == 0,
        "the count must be positive",
        "paddle.repeat_interleave",
    ),
    "pad": "F.pad({0}, {widths}, value={value})",
    "sequence_pad": _sequence_pad,
    "split": "paddle.split({0}, {sections}, {kw})",
    "setitem": keyed("assigned({0}, KEY, {1})"),
    "take": "paddle.take({args})",
    "index_select": "paddle.gather",
    "slice": "paddle.slice({0}, [{axis}], [{1}], [{2}])",
    "strided_slice": "paddle.strided_slice({0}, [{axis}], [{1}], [{2}], [{3}])",
    "narrow": "paddle.narrow({0}, {axis}, {1}, {length})",
    "scatter_add": "paddle.scatter_add({0}, {axis}, {rest})",
    "index_add": "paddle.index_add({0}, {1}, {axis}, {2})",
    "index_fill": "paddle.index_fill({0}, {1}, {axis}, {2})",
    "fill": _eager("{0}.clone().fill_({1})"),
    "from_dlpack": _eager("paddle.from_dlpack"),
    "data": None,
    "asarray": "paddle.to_tensor",
    **{n: sized(f"paddle.{n}({{shape}}, {{kw}})") for n in ("zeros", "ones", "empty", "full")},
    "create_parameter": "paddle.create_parameter(list({shape}), {dtype})",
    "create_global_var": "paddle.static.create_global_var({shape}, {value}, {dtype}, True)",
    "astype": "paddle.cast",
    "broadcast_shapes": "paddle.broadcast_shape({0}.shape, {1}.shape)",
    "shape_tensor": "paddle.shape",
}

_ALONG_AXIS = "take_along_axis put_along_axis scatter_add index_add index_fill"

STANCES = (
    STRIDED_START("storage", "paddle.as_strided: the offset counts 'from x's holder. Default: 0.'"),
    conventions.AXIS_AT_RANK_0(
        "refused",
        "Their docstrings: these ops take or put '1d slices', or rows, along an axis of the input.",
        only=f"index_select {_ALONG_AXIS}",
    ),
    ZERO_DIM_AS_VECTOR(
        "refused",
        "Their docstrings: the index is a '1-D Tensor', or 'must match the dimension of arr'.",
        only=_ALONG_AXIS,
    ),
    conventions.ALIASING(
        "view",
        "Their docstrings: 'the output Tensor will share data with origin Tensor'; narrow gives 'a"
        " narrowed view'; from_dlpack 'will share the memory'.",
        only="reshape flatten expand_dims as_strided unfold getitem narrow from_dlpack",
    ),
    conventions.ZERO_GRADIENT(
        "may-be-none",
        "paddle.grad: with allow_unused, an input that is not reachable gets None.",
        only="broadcast_arrays meshgrid setitem",
    ),
)

REFUSALS = (
    r"The type of 'value' must be int or float, but received",
    r"The filled value is out of range for target type",
    r"float\(\) argument must be a string or a real number, not 'complex'",
    r"float\(\) argument must be a string or a real number, not 'Variable'",
    r"but the attr\(dtype\) of \w+space is \S+ which may cause data type overflows",
    r"must be list of int, but got paddle.base.libpaddle.pir.Value",
    r"fill value should not be NaN",
)
