"""Faults that show only where several conditions meet. Importing this adds them to FAULTS."""

import torch
from torch._C._functorch import is_batchedtensor

from fault_operators import AXES, fail, fault, only, through, with_backward
from opinfo import each, tensors


def is_0d(x, *dtypes):
    return isinstance(x, torch.Tensor) and x.ndim == 0 and (not dtypes or x.dtype in dtypes)


def axes(kwargs):
    return [kwargs[key] for key in AXES if key in kwargs]


def _has_float(values):
    return any(type(value) is float for value in values)


def pair(args):
    """Whether the call starts with two tensors."""
    return len(args) > 1 and all(isinstance(x, torch.Tensor) for x in args[:2])


def _on_last(change, args):
    """Changes the last tensor among the positional arguments, if it is 0-D and not the first."""
    places = [k for k, x in enumerate(args) if isinstance(x, torch.Tensor)]
    return [change(x) if k in places[1:][-1:] and is_0d(x) else x for k, x in enumerate(args)]


def noticeable(right, wrong):
    """`wrong`, unless it differs only by rounding or by the sign of a zero."""

    def close(a, b):
        if (a.shape, a.dtype) != (b.shape, b.dtype):
            return False
        inexact = a.is_floating_point() or a.is_complex()
        noise = 64 * torch.finfo(a.dtype).eps if inexact else 0
        return torch.allclose(a, b, noise, noise, equal_nan=True) if inexact else a.equal(b)

    return right if all(map(close, tensors(right), tensors(wrong))) else wrong


def misread(kind):
    """Registers a function that returns the arguments as a faulty kernel reads them."""

    def register(read):
        def faulty(f, args, kwargs):
            right = f(*args, **kwargs)
            if kwargs.get("inplace"):  # a second call would apply the op twice
                return right
            new_args, new_kwargs = read(args, kwargs)
            return noticeable(right, f(*new_args, **new_kwargs))

        faulty.__name__ = read.__name__
        return fault(kind)(faulty)

    return register


# Axes and rank
@fault("axis")
def op_along_an_axis_skipped(f, args, kwargs):
    """Right for a sum of one element, and wrong for its norm, variance or softmax."""
    result = f(*args, **kwargs)
    along = any(type(axis) is int for axis in axes(kwargs))
    if along and len(tensors(args)) == 1 and is_0d(args[0]) and is_0d(result, args[0].dtype):
        return noticeable(result, args[0].clone())
    return result


@fault("rank check")
def axis_1_accepted_with_keepdim(f, args, kwargs):
    if kwargs.get("keepdim") and args and is_0d(args[0]):
        kwargs = {k: 0 if k in AXES and v == 1 else v for k, v in kwargs.items()}
    return f(*args, **kwargs)


@fault("rank")
def integer_result_of_last_axis_left_1d(f, args, kwargs):
    result = f(*args, **kwargs)
    from_vector = [x.ndim for x in tensors(args[:1])] == [1] and -1 in axes(kwargs)
    return each(only(torch.int64, torch.atleast_1d), result) if from_vector else result


# Kernels
@misread("kernel")
def float32_scalar_moved_behind_the_vector(args, kwargs):
    moved = pair(args) and is_0d(args[0], torch.float32) and args[1].ndim
    return (args[1], args[0], *args[2:]) if moved else args, kwargs


@fault("kernel")
def scalar_broadcast_over_the_first_row_only(f, args, kwargs):
    result = f(*args, **kwargs)
    if not (pair(args) and is_0d(args[1]) and isinstance(result, torch.Tensor)):
        return result
    if result.ndim < 2 or result.shape != args[0].shape:
        return result
    rest = f(args[0], torch.zeros_like(args[1]), *args[2:], **kwargs)
    return noticeable(result, torch.cat([result[:1], rest[1:]]))


@fault("uninitialised")
def reduction_of_nothing_left_0(f, args, kwargs):
    result = f(*args, **kwargs)
    if any(x.numel() == 0 for x in tensors(args[:1])) and is_0d(result):
        return noticeable(result, torch.zeros_like(result))
    return result


@fault("uninitialised")
def index_result_unwritten_for_nan(f, args, kwargs):
    """The search starts at -1, and no comparison with NaN ever moves it."""
    result = f(*args, **kwargs)
    if isinstance(result, tuple) and args and is_0d(args[0]) and args[0] != args[0]:
        return each(only(torch.int64, lambda y: torch.full_like(y, -1)), result)
    return result


_last_attributes = {}  # each function is tried in a process of its own


@misread("compiler")
def float_attribute_missing_from_cache_key(args, kwargs):
    floats = {name: value for name, value in kwargs.items() if type(value) is float}
    key = (*floats, *((x.shape, x.dtype) for x in tensors(args)))
    last, _last_attributes[key] = _last_attributes.get(key, floats), floats
    return args, kwargs | last


# Promotion
@fault("promotion")
def first_of_two_scalars_sets_the_dtype(f, args, kwargs):
    result = f(*args, **kwargs)
    if pair(args) and is_0d(args[0], torch.float32) and is_0d(args[1], torch.float64):
        return each(only(torch.float64, torch.Tensor.float), result)
    return result


@fault("promotion")
def python_float_widens_a_half_scalar(f, args, kwargs):
    result = f(*args, **kwargs)
    if _has_float([*args, *kwargs.values()]) and all(x.ndim == 0 for x in tensors(args)):
        return each(only(torch.float16, torch.Tensor.float), result)
    return result


@fault("promotion")
def fraction_lost_for_int32_scalars(f, args, kwargs):
    result = f(*args, **kwargs)
    if tensors(args) and all(is_0d(x, torch.int32) for x in tensors(args)):
        return noticeable(result, each(only(torch.float32, torch.trunc), result))
    return result


# Scalar fast paths
@misread("fast path")
def python_float_read_as_float32(args, kwargs):
    def read(x):
        return torch.tensor(x, dtype=torch.float32).item() if type(x) is float else x

    if not any(x.dtype == torch.float64 for x in tensors(args)):
        return args, kwargs
    return [read(x) for x in args], {name: read(x) for name, x in kwargs.items()}


@misread("fast path")
def last_int64_operand_wrapped_to_int32(args, kwargs):
    return _on_last(only(torch.int64, through(torch.int32)), args), kwargs


@fault("fast path")
def int32_read_as_unsigned_beside_a_scalar(f, args, kwargs):
    """Sums and products wrap back to the right answer; comparisons and quotients do not."""
    result = f(*args, **kwargs)
    if not (pair(args) and args[0].dtype == torch.int32 and is_0d(args[1], torch.int32)):
        return result
    # Elsewhere the operand may be a degree, and one of four billion would never return.
    if getattr(result, "dtype", None) not in (torch.int32, torch.bool):
        return result
    unsigned = [x.long() % 2**32 for x in args[:2]]
    return noticeable(result, f(*unsigned, *args[2:], **kwargs).to(result.dtype))


@misread("fast path")
def half_minus_infinity_read_as_finite(args, kwargs):
    def read(x):
        return x.nan_to_num(torch.nan, torch.inf) if is_0d(x, torch.float16) else x

    return each(read, args), kwargs


@misread("fast path")
def complex_scalar_conjugated_beside_a_vector(args, kwargs):
    beside = any(x.ndim for x in tensors(args))
    return _on_last(torch.conj_physical, args) if beside else args, kwargs


# Memory
@misread("offset")
def float64_offset_counted_in_4_byte_steps(args, kwargs):
    def read(x):
        return x.as_strided((), (), x.storage_offset() // 2)

    return _on_last(only(torch.float64, read), args), kwargs


@fault("aliasing")
def integer_scalar_reused_for_the_result(f, args, kwargs):
    result = f(*args, **kwargs)
    if pair(args) and is_0d(args[0], torch.int32, torch.int64) and is_0d(result, args[0].dtype):
        return args[0].copy_(result)
    return result


# vmap
@fault("vmap", "torch:vmap")
def batched_example_refuses_a_negative_axis(f, args, kwargs):
    batched = args and is_0d(args[0]) and is_batchedtensor(args[0])
    return fail() if batched and -1 in axes(kwargs) else f(*args, **kwargs)


# Gradients
def backward_where(applies):
    """Registers a change of the gradients, for the calls to which it applies."""

    def register(change):
        wrong = with_backward(change)

        def faulty(f, args, kwargs):
            return wrong(f, args, kwargs) if applies(args, kwargs) else f(*args, **kwargs)

        faulty.__name__ = change.__name__
        return fault("gradient")(faulty)

    return register


def per_input(change, gradients, inputs):
    return [g if g is None else change(g, x) for g, x in zip(gradients, inputs, strict=True)]


@backward_where(lambda args, _: pair(args) and all(is_0d(x, torch.float32) for x in args[:2]))
def second_float32_gradient_copied_from_first(pull_back, upstream, inputs):
    gradients = list(pull_back(upstream))
    if len(inputs) > 1 and is_0d(inputs[1]):
        gradients[1] = gradients[0]
    return gradients


@backward_where(lambda args, _: any(x.ndim > 1 for x in tensors(args)))
def gradient_averaged_over_a_matrix(pull_back, upstream, inputs):
    count = max(1, upstream.numel()) if upstream.ndim > 1 else 1
    return per_input(lambda g, x: g if x.ndim else g / count, pull_back(upstream), inputs)


@backward_where(lambda args, _: any(is_0d(x, torch.float16) for x in tensors(args)))
def half_gradient_0_for_negative_scalars(pull_back, upstream, inputs):
    def change(gradient, x):
        return torch.where(x < 0, 0, gradient) if is_0d(x, torch.float16) else gradient

    return per_input(change, pull_back(upstream), inputs)


@backward_where(lambda args, kwargs: _has_float([*args, *kwargs.values()]))
def upstream_applied_twice_beside_a_python_float(pull_back, upstream, inputs):
    return pull_back(upstream * upstream if upstream.ndim == 0 else upstream)


@backward_where(lambda args, kwargs: kwargs.get("keepdim") and args and is_0d(args[0]))
def gradient_lost_with_keepdim(pull_back, upstream, inputs):
    return each(torch.zeros_like, pull_back(upstream))
