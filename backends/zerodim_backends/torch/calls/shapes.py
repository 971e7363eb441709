"""torch's shape ops, indexing, creation and conversions."""

from zerodim_backends.arguments import PROTOCOLS, keyed, needing_axis, sized, unless
from zerodim_backends.spelling import Call, Spelling
from zerodim_cases import conventions
from zerodim_cases.ops.indexing import SELECTED_AXIS
from zerodim_cases.ops.manipulation import MISSING_AXIS, ZERO_DIM_AS_VECTOR

DEFINITIONS = {
    "assigned": """
def assigned(x, key, value):
    x = x.clone()
    x[key] = value
    return x
"""
}


def _roll(call: Call) -> str:
    return "torch.roll({0}, {shift}" + (", {axis})" if "axis" in call.named else ")")


_ALONG_AXIS = {
    "take_along_axis": "gather",
    "put_along_axis": "scatter",
    **{n: n for n in ("index_select", "scatter_add", "index_add", "index_copy", "index_fill")},
}

CALLS: dict[str, Spelling] = PROTOCOLS | {
    "reshape": sized("torch.reshape({0}, {shape})"),
    "flatten": "torch.flatten({0}, {start_axis}, {stop_axis})",
    "squeeze": unless(
        lambda call: "axis" in call.named and call.attr("axis") is None,
        "the axis cannot be None",
        "torch.squeeze",
    ),
    "expand_dims": unless(
        lambda call: isinstance(call.attr("axis"), tuple),
        "the axis must be one integer",
        "torch.unsqueeze",
    ),
    "contiguous": "{0}.contiguous()",
    "as_strided": "torch.as_strided({0}, {shape}, {strides})",
    "unfold": "{0}.unfold({axis}, {size}, {step})",
    "permute_dims": "torch.permute({0}, {axes})",
    "swapaxes": "torch.transpose({0}, {axis1}, {axis2})",
    "flip": needing_axis("{0}.flip({axis})"),
    "concat": needing_axis("torch.cat"),
    "roll": _roll,
    "diag": "torch.diag({0}, {k}, {kw})",
    "diagflat": "torch.diagflat({0}, {k})",
    "broadcast_to": sized("torch.broadcast_to({0}, {shape})"),
    "expand_as": "{0}.expand_as({1})",
    "sum_to_size": "{0}.sum_to_size({shape})",
    "tile": sized("torch.tile({0}, {repetitions})", "repetitions"),
    "repeat": "torch.repeat_interleave({0}, repeats={repeats}, {kw})",
    "pad": "F.pad({0}, {widths}, value={value})",
    "sequence_pad": "torch.nn.utils.rnn.pad_sequence({0}.split({lengths}), True, {1})",
    "block_diag": "torch.block_diag({args})",
    "split": "torch.chunk({0}, {sections}, {kw})",
    "unstack": "torch.unbind",
    "setitem": keyed("assigned({0}, KEY, {1})"),
    "take": lambda call: "torch.take({args})" if "axis" in call.named else "torch.take",
    **{op: f"torch.{n}({{0}}, {{axis}}, {{rest}}, {{kw}})" for op, n in _ALONG_AXIS.items()},
    "gather_nd": "{0}[tuple({1})]",
    "narrow": "torch.narrow({0}, {axis}, {1}, {length})",
    "scatter": None,  # torch's op of this name is put_along_axis
    **{n: sized(f"torch.{n}({{shape}}, {{kw}})") for n in ("zeros", "ones", "empty")},
    "full": sized("torch.full({shape}, {fill_value}, {kw})"),
    "linspace": "torch.linspace({args}, {num}, {kw})",
    "logspace": "torch.logspace({args}, {num}, {kw})",
    "astype": "{0}.to({dtype})",
    "broadcast_shapes": "torch.broadcast_shapes({0}.shape, {1}.shape)",
}

STANCES = (
    conventions.RESULT_CONTAINER("python", "torch.numel: '-> int'.", only="numel"),
    MISSING_AXIS(
        "accepted",
        "c10/core/WrapDimMinimal.h: maybe_wrap_dim treats a scalar as having one axis. Of mT, torch"
        " warns: 'This function is the identity in these cases.'",
        only="swapaxes moveaxis flip matrix_transpose",
    ),
    ZERO_DIM_AS_VECTOR("refused", "torch.diag: 'Supports 1D or 2D tensors'.", only="diag"),
    SELECTED_AXIS("kept", "torch.index_select: the result has 'the same number of dimensions'."),
    conventions.ALIASING(
        "view",
        "https://docs.pytorch.org/docs/stable/tensor_view.html",
        only="reshape flatten expand_dims contiguous as_strided unfold as_real as_complex"
        " permute_dims swapaxes moveaxis t getitem select narrow",
    ),
    conventions.ALIASING("view", "torch.from_dlpack: it 'will share the memory'.", "from_dlpack"),
    conventions.ZERO_GRADIENT(
        "may-be-none",
        "torch.autograd.grad: an input that was not used for the outputs gets None.",
        only="broadcast_arrays meshgrid setitem",
    ),
)

REFUSALS = (
    r"does not support automatic differentiation for outputs with complex dtype",
    r"Expected (a long tensor|dtype int64) for index",
)
