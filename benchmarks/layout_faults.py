"""Faults that depend on sizes, alignment and operand order. Importing this adds them to FAULTS."""

import torch
from torch._C import _functorch as functorch

from fault_operators import fail, fault, only, with_backward
from opinfo import each, tensors
from subtle_faults import axes, backward_where, is_0d, misread, noticeable, pair, per_input


def scalar_and_array(args):
    """Whether the call starts with one 0-D tensor and one of higher rank, in either order."""
    return pair(args) and is_0d(args[0]) != is_0d(args[1])


def is_like(result, x):
    return isinstance(result, torch.Tensor) and (result.shape, result.dtype) == (x.shape, x.dtype)


# Rank and axes
@fault("rank")
def empty_axis_broadcast_to_1(f, args, kwargs):
    """Each size is taken as the larger of the two, and the scalar's sizes are all 1."""
    result = f(*args, **kwargs)
    if not scalar_and_array(args) or all(x.numel() for x in args[:2]):
        return result
    return each(lambda y: y if y.numel() else y.new_zeros([n or 1 for n in y.shape]), result)


@fault("axis")
def list_of_one_axis_refused(f, args, kwargs):
    listed = any(isinstance(axis, (tuple, list)) and len(axis) == 1 for axis in axes(kwargs))
    return fail() if listed and args and is_0d(args[0]) else f(*args, **kwargs)


@fault("rank check")
def scalar_broadcast_where_shapes_must_match(f, args, kwargs):
    try:
        return f(*args, **kwargs)
    except Exception:
        if not scalar_and_array(args):
            raise
        return f(*torch.broadcast_tensors(*args[:2]), *args[2:], **kwargs)


# Kernels
@fault("kernel")
def tail_after_blocks_of_4_unwritten(f, args, kwargs):
    """The vectorised loop for a broadcast scalar has no loop for the remainder."""

    def cut(y):
        if y.numel() < 4:
            return y
        written = torch.arange(y.numel()).view(y.shape) < y.numel() // 4 * 4
        return torch.where(written, y, torch.zeros_like(y))

    result = f(*args, **kwargs)
    return noticeable(result, each(cut, result)) if scalar_and_array(args) else result


@fault("kernel")
def last_element_left_out_of_a_full_reduction(f, args, kwargs):
    result = f(*args, **kwargs)
    operands, results = tensors(args, kwargs), tensors(result)
    reduces = len(operands) == 1 and results and all(map(is_0d, results))
    if reduces and args and operands[0] is args[0] and args[0].ndim == 1 and len(args[0]) > 2:
        return noticeable(result, f(args[0][:-1], *args[1:], **kwargs))
    return result


@misread("kernel")
def third_scalar_read_from_the_second(args, kwargs):
    """The kernel has one slot for a scalar passed by value, besides its first operand."""
    scalars = [x for x in tensors(args[1:], kwargs) if is_0d(x) and x is not kwargs.get("out")]
    if len(scalars) < 2 or scalars[0].dtype != scalars[1].dtype:
        return args, kwargs
    return each(lambda x: scalars[0] if x is scalars[1] else x, (args, kwargs))


@misread("kernel")
def scalars_of_a_list_moved_to_its_end(args, kwargs):
    def read(x):
        return sorted(x, key=is_0d) if isinstance(x, (tuple, list)) and tensors(x) else x

    return [read(x) for x in args], kwargs


# Indices
@misread("index")
def scalar_mask_taken_as_true(args, kwargs):
    """The mask is tested for being there, and not for its value."""
    if all(x.dtype == torch.bool for x in tensors(args)):
        return args, kwargs
    return each(lambda x: torch.ones_like(x) if is_0d(x, torch.bool) else x, args), kwargs


@misread("index")
def integer_scalar_read_as_0_beside_a_float_array(args, kwargs):
    """An index or a count is read on the host before its copy has arrived."""
    first = tensors(args[:1])
    if not (first and first[0].is_floating_point() and first[0].ndim):
        return args, kwargs
    return each(lambda x: torch.zeros_like(x) if is_0d(x, torch.int64) else x, args), kwargs


# Promotion
@fault("promotion")
def wider_scalar_refused_before_an_array(f, args, kwargs):
    if scalar_and_array(args) and is_0d(args[0], torch.float64) and args[1].dtype == torch.float32:
        fail()
    return f(*args, **kwargs)


@fault("promotion")
def real_result_of_a_complex_scalar_left_complex(f, args, kwargs):
    result = f(*args, **kwargs)
    if args and is_0d(args[0], torch.complex64):
        return each(only(torch.float32, torch.Tensor.cfloat), result)
    return result


# Scalar fast paths
@fault("fast path")
def zero_scalar_taken_for_the_identity(f, args, kwargs):
    """Right for a sum, and wrong for a product, a power or a maximum."""
    result = f(*args, **kwargs)
    if scalar_and_array(args) and is_0d(args[1]) and args[1] == 0 and is_like(result, args[0]):
        return noticeable(result, args[0].clone())
    return result


@fault("fast path")
def second_scalar_ignored_if_nan(f, args, kwargs):
    """As `a < b ? b : a` does."""
    result = f(*args, **kwargs)
    if pair(args) and is_0d(args[0]) and is_0d(args[1]) and is_like(result, args[0]):
        return noticeable(result, args[0].clone()) if args[1].isnan() else result
    return result


@misread("fast path")
def minus_zero_read_as_zero_beside_an_array(args, kwargs):
    """Constants are pooled by equality. It shows in a quotient, an angle or a copied sign."""
    if not scalar_and_array(args):
        return args, kwargs
    return each(lambda x: x + 0.0 if is_0d(x) and x.is_floating_point() else x, args), kwargs


@fault("fast path")
def predicate_of_a_half_nan_inverted(f, args, kwargs):
    """As when `a >= b` is computed as `!(a < b)`."""
    result = f(*args, **kwargs)
    if is_0d(result, torch.bool) and any(
        is_0d(x, torch.float16) and x.isnan() for x in tensors(args)
    ):
        return ~result
    return result


@misread("fast path")
def float_attribute_truncated_for_a_float64_scalar(args, kwargs):
    def read(value):
        return value - value % 1 if type(value) is float and 0 < value < 2**31 else value

    if not (args and is_0d(args[0], torch.float64)):
        return args, kwargs
    return args, {name: read(value) for name, value in kwargs.items()}


# Memory
@fault("aliasing")
def array_after_a_scalar_reused_for_the_result(f, args, kwargs):
    result = f(*args, **kwargs)
    if scalar_and_array(args) and is_0d(args[0]) and is_like(result, args[1]):
        free = args[1].is_contiguous() and not result.requires_grad and "out" not in kwargs
        return args[1].copy_(result) if free else result
    return result


@misread("offset")
def offset_of_a_half_view_rounded_down_to_a_word(args, kwargs):
    def read(x):
        aligned = x.storage_offset() // 2 * 2
        return x.as_strided((), (), aligned) if is_0d(x, torch.float16) else x

    return each(read, args), kwargs


# vmap
@fault("vmap", "torch:vmap")
def axis_of_a_0d_example_taken_for_the_batch(f, args, kwargs):
    result = f(*args, **kwargs)
    along = any(type(axis) is int for axis in axes(kwargs))
    if not (along and len(tensors(args, kwargs)) == 1 and args and is_0d(args[0])):
        return result
    if not (functorch.is_batchedtensor(args[0]) and is_0d(result)):
        return result
    batch, level = functorch.get_unwrapped(args[0]), functorch.maybe_get_level(args[0])
    mixed = f(batch, *args[1:], **kwargs)
    return functorch._add_batch_dim(mixed.expand(batch.shape), 0, level)


# Gradients
@backward_where(lambda args, kwargs: args and is_0d(args[0]) and -1 in axes(kwargs))
def backward_refuses_a_negative_axis(pull_back, upstream, inputs):
    fail()


@backward_where(lambda args, _: scalar_and_array(args) and args[0].dtype != args[1].dtype)
def gradient_of_a_wider_scalar_lost(pull_back, upstream, inputs):
    """It is added to the scalar's converted copy, which is then thrown away."""

    def change(gradient, x):
        wider = is_0d(x) and x.dtype.itemsize > upstream.dtype.itemsize
        return torch.zeros_like(gradient) if wider else gradient

    return per_input(change, pull_back(upstream), inputs)


@backward_where(lambda args, _: any(x.ndim > 1 for x in tensors(args)))
def scalar_upstream_reaches_the_first_row_only(pull_back, upstream, inputs):
    def change(gradient, x):
        if upstream.ndim or x.ndim < 2:
            return gradient
        return torch.cat([gradient[:1], torch.zeros_like(gradient[1:])])

    return per_input(change, pull_back(upstream), inputs)


@fault("gradient")
def backward_forgets_float_attributes(f, args, kwargs):
    kept = {name: value for name, value in kwargs.items() if type(value) is not float}
    result = f(*args, **kwargs)
    if len(kept) == len(kwargs) or not (is_0d(result) and result.requires_grad):
        return result
    try:
        default = f(*args, **kept)
    except Exception:  # the attribute has no default
        return result
    inputs = list({id(x): x for x in tensors(args, kwargs) if x.requires_grad}.values())

    def change(pull_back, upstream, _):
        wrong = torch.autograd.grad(default, inputs, upstream, True, allow_unused=True)
        return noticeable(pull_back(upstream), wrong)

    return with_backward(change)(f, args, kwargs)
