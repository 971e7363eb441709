"""Faults of a backend under bring-up. Importing this adds them to FAULTS."""

import torch
from torch._C import _functorch as functorch

from fault_operators import AXES, fail, fault, only, with_backward
from layout_faults import is_like, scalar_and_array
from opinfo import each, tensors
from subtle_faults import axes, backward_where, is_0d, misread, noticeable, pair, per_input

_constants, _result_dtypes, _accumulators = {}, {}, {}  # each function has a process of its own


def _is_modest(x):
    """Elsewhere the operand may be a degree, and a huge one would never return."""
    return bool(x.abs() < 1e3)


def _reduces_an_array(args, kwargs, result):
    alone = len(tensors(args, kwargs)) == 1 and args and isinstance(args[0], torch.Tensor)
    return alone and args[0].ndim and tensors(result) and all(map(is_0d, tensors(result)))


# Rank and axes
@fault("rank")
def reduction_over_all_listed_axes_left_1d(f, args, kwargs):
    result = f(*args, **kwargs)
    listed = any(isinstance(axis, (tuple, list)) and axis for axis in axes(kwargs))
    leaks = listed and _reduces_an_array(args, kwargs, result)
    return each(torch.atleast_1d, result) if leaks else result


@fault("rank")
def matrix_beside_a_float64_scalar_flattened(f, args, kwargs):
    """The host fallback for a dtype that the device lacks runs on flat buffers."""
    result = f(*args, **kwargs)
    flat = scalar_and_array(args) and any(is_0d(x, torch.float64) for x in args[:2])
    return each(lambda y: y.flatten() if y.ndim > 1 else y, result) if flat else result


@fault("axis")
def empty_axis_list_skips_the_op(f, args, kwargs):
    result = f(*args, **kwargs)
    empty = any(isinstance(axis, (tuple, list)) and not axis for axis in axes(kwargs))
    if empty and args and is_0d(args[0]) and is_0d(result):
        return noticeable(result, args[0].clone())
    return result


@fault("rank check")
def integer_kernel_accepts_any_axis(f, args, kwargs):
    if args and is_0d(args[0], torch.int32, torch.int64):
        kwargs = {k: 0 if k in AXES and type(v) is int else v for k, v in kwargs.items()}
    return f(*args, **kwargs)


# Kernels
@fault("kernel")
def optional_scalar_taken_for_absent(f, args, kwargs):
    """A bound, a weight or a bias counts as given only if its shape is not empty."""
    result = f(*args, **kwargs)
    kept = {name: x for name, x in kwargs.items() if name == "out" or not is_0d(x)}
    leading = args[:-1] if len(args) > 2 and is_0d(args[-1]) else args
    if (len(leading), len(kept)) == (len(args), len(kwargs)):
        return result
    try:
        return noticeable(result, f(*leading, **kept))
    except Exception:  # the operand is not optional
        return result


@fault("kernel")
def zero_padding_counted_in_a_full_reduction(f, args, kwargs):
    """Right for a sum, and wrong for a mean, a product or the maximum of negative numbers."""
    result = f(*args, **kwargs)
    if not _reduces_an_array(args, kwargs, result) or args[0].ndim > 1:
        return result
    padded = torch.cat([args[0], args[0].new_zeros(-len(args[0]) % 4)])
    return noticeable(result, f(padded, *args[1:], **kwargs))


# Caches
@misread("compiler")
def scalar_beside_an_array_baked_into_the_kernel(args, kwargs):
    if not (scalar_and_array(args) and is_0d(args[1], torch.float32, torch.float16)):
        return args, kwargs
    if args[1].requires_grad or not _is_modest(args[1]):
        return args, kwargs
    key = tuple((x.shape, x.dtype) for x in args[:2])
    return (args[0], _constants.setdefault(key, args[1].clone()).clone(), *args[2:]), kwargs


@fault("compiler")
def dtype_of_later_operands_missing_from_cache_key(f, args, kwargs):
    result = f(*args, **kwargs)
    if not (pair(args) and is_0d(result)) or "out" in kwargs:
        return result
    attributes = {name: x for name, x in kwargs.items() if not tensors(x)}
    key = (args[0].dtype, repr(attributes), *(x.shape for x in tensors(args)))
    return result.to(_result_dtypes.setdefault(key, result.dtype))


# Indices and Python values
@fault("index")
def index_0_into_a_scalar_out_of_bounds(f, args, kwargs):
    """The size of an axis that is not there is taken as 0."""
    indices = [x for x in tensors(args[1:], kwargs) if x.dtype == torch.int64 and x.numel()]
    into_scalar = indices and args and is_0d(args[0]) and args[0].is_floating_point()
    return fail() if into_scalar and not indices[0].any() else f(*args, **kwargs)


@fault("Python protocol")
def host_query_sees_no_elements(f, args, kwargs):
    """The product of an empty shape is taken as 0, so any two scalars are equal."""
    result = f(*args, **kwargs)
    if type(result) not in (bool, int, float) or not all(map(is_0d, tensors(args))):
        return result
    return f(*each(lambda x: x.new_zeros(0), args), **kwargs)


# Promotion
@fault("promotion")
def int64_result_of_int32_left_narrow(f, args, kwargs):
    result = f(*args, **kwargs)
    if is_0d(result, torch.int64) and [x.dtype for x in tensors(args, kwargs)] == [torch.int32]:
        return result.int()
    return result


@misread("promotion")
def python_float_cast_to_an_integer_scalars_dtype(args, kwargs):
    def read(x):
        return float(int(x)) if type(x) is float and abs(x) < 2**31 and x % 1 else x

    if not (tensors(args) and all(is_0d(x, torch.int32, torch.int64) for x in tensors(args))):
        return args, kwargs
    return [read(x) for x in args], {name: read(x) for name, x in kwargs.items()}


# Scalar fast paths
@fault("fast path")
def zero_scalar_absorbs_nan(f, args, kwargs):
    """As when `0 * x`, `0 / x` and `x % 0` are folded to 0."""
    result = f(*args, **kwargs)
    if pair(args) and any(is_0d(x) and x == 0 for x in args[:2]):
        return each(lambda y: torch.where(y.isnan(), torch.zeros_like(y), y), result)
    return result


@fault("fast path")
def finite_limit_at_infinity_is_nan(f, args, kwargs):
    """The host's formula for one element forms inf / inf or inf * 0 on its way."""
    result = f(*args, **kwargs)
    if args and is_0d(args[0], torch.float32, torch.float64) and is_like(result, args[0]):
        return result * torch.nan if args[0].isinf() and result.isfinite() else result
    return result


# Memory
@fault("uninitialised")
def high_word_of_an_int64_scalar_unwritten(f, args, kwargs):
    return each(only(torch.int64, lambda y: y if y.ndim else y % 2**32), f(*args, **kwargs))


@misread("offset")
def second_scalar_read_at_the_offset_of_the_first(args, kwargs):
    if not (pair(args) and is_0d(args[0]) and is_0d(args[1])):
        return args, kwargs
    offset = min(x.storage_offset() for x in args[:2])  # never past the end of the storage
    return (args[0], args[1].as_strided((), (), offset), *args[2:]), kwargs


@misread("offset")
def complex_offset_counted_in_floats(args, kwargs):
    def read(x):
        if not is_0d(x, torch.complex64) or x.is_conj() or not x.storage_offset():
            return x
        return torch.complex(*torch.view_as_real(x).as_strided((2,), (1,), x.storage_offset()))

    return each(read, args), kwargs


@fault("aliasing")
def scalar_scaled_in_place_by_an_attribute(f, args, kwargs):
    """The product of a coefficient and an operand is formed in the operand's own buffer."""
    result = f(*args, **kwargs)
    factors = [x for name, x in kwargs.items() if type(x) in (int, float) and name not in AXES]
    if not (factors and pair(args) and is_0d(args[1], torch.float32, torch.float64)):
        return result
    if not any(x.requires_grad for x in tensors(args, kwargs)):
        args[1].copy_(noticeable(args[1].clone(), args[1] * factors[0]))
    return result


@fault("aliasing")
def two_scalar_results_share_a_buffer(f, args, kwargs):
    result = f(*args, **kwargs)
    if isinstance(result, tuple) and len(result) > 1 and all(map(is_0d, result)):
        shared = [result[-1] if y.dtype == result[-1].dtype else y for y in result]
        return noticeable(result, type(result)(shared))
    return result


# vmap
@fault("vmap", "torch:vmap")
def batch_axis_broadcast_against_an_array(f, args, kwargs):
    """The batch of scalars is not padded with axes of size 1 before it meets the array."""
    result = f(*args, **kwargs)
    if not (scalar_and_array(args) and is_0d(args[0]) and is_like(result, args[1])):
        return result
    if [functorch.is_batchedtensor(x) for x in tensors(args, kwargs)] != [True, False]:
        return result
    return f(functorch.get_unwrapped(args[0]), *args[1:], **kwargs)


# Gradients
def _with_saved(f, args, kwargs, place, saved):
    """The op, with a backward that finds `saved` in the place of one positional operand."""

    def change(pull_back, upstream, inputs):
        live = list({id(x): x for x in tensors(args, kwargs) if x.requires_grad}.values())
        with torch.enable_grad():
            stand_in = args[place] - args[place].detach() + saved
            again = f(*args[:place], stand_in, *args[place + 1 :], **kwargs)
        wrong = torch.autograd.grad(again, live, upstream, True, allow_unused=True)
        return noticeable(pull_back(upstream), wrong)

    return with_backward(change)(f, args, kwargs)


@fault("gradient")
def saved_scalar_overwritten_by_the_result(f, args, kwargs):
    result = f(*args, **kwargs)
    if len(tensors(args, kwargs)) != 1 or not (args and is_0d(args[0], torch.float32)):
        return result
    if not (is_like(result, args[0]) and _is_modest(result)) or kwargs.get("inplace"):
        return result
    return _with_saved(f, args, kwargs, 0, result.detach())


@fault("gradient")
def scalar_passed_by_value_not_saved(f, args, kwargs):
    """Backward finds the slot's default of 1."""
    if scalar_and_array(args) and is_0d(args[1]) and args[1].is_floating_point():
        return _with_saved(f, args, kwargs, 1, torch.ones_like(args[1]))
    return f(*args, **kwargs)


@backward_where(lambda args, _: scalar_and_array(args))
def accumulator_of_a_broadcast_gradient_not_cleared(pull_back, upstream, inputs):
    def change(gradient, x):
        if x.ndim:
            return gradient
        last = _accumulators.get(x.dtype, 0)
        _accumulators[x.dtype] = gradient.detach().nan_to_num(0, 0, 0)
        return noticeable(gradient, gradient + last)

    return per_input(change, pull_back(upstream), inputs)
