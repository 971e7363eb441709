"""Faults of kernels that were ported to rank 0. Importing this adds them to FAULTS."""

import contextlib

import torch
from torch._C import _functorch as functorch

from fault_operators import AXES, fail, fault, only
from layout_faults import is_like, scalar_and_array
from opinfo import each, tensors
from subtle_faults import axes, backward_where, is_0d, noticeable, pair, per_input

_scalar_came_first = {}  # each function is tried in a process of its own


def rewritten(kind, backend="torch"):
    """Registers a function that returns the wrong result, or None where the fault does not fit."""

    def register(rewrite):
        def faulty(f, args, kwargs):
            def attempt(*new_args, **new_kwargs):
                with contextlib.suppress(Exception):  # the op has no such form
                    return f(*new_args, **new_kwargs)

            right = f(*args, **kwargs)
            if "out" in kwargs or kwargs.get("inplace") or not tensors(args[:1]):
                return right
            wrong = rewrite(attempt, args, kwargs, right)
            if wrong is None:
                return right
            return wrong if backend == "torch:vmap" else noticeable(right, wrong)

        faulty.__name__ = rewrite.__name__
        return fault(kind, backend)(faulty)

    return register


def _sole_operand(args, kwargs):
    operands = tensors(args, kwargs)
    return args[0] if args and len(operands) == 1 and operands[0] is args[0] else None


# Rank and axes
@rewritten("rank")
def converted_scalar_left_1d(f, args, kwargs, result):
    """The cast that is put in front of operands of two dtypes has not been ported."""
    if pair(args) and is_0d(args[0]) and is_0d(args[1]) and args[0].dtype != args[1].dtype:
        return each(torch.atleast_1d, result)
    return None


@rewritten("rank")
def python_float_boxed_as_1d(f, args, kwargs, result):
    boxed = any(type(x) is float for x in [*args, *kwargs.values()])
    return each(torch.atleast_1d, result) if boxed and is_0d(args[0]) else None


@rewritten("axis")
def last_axis_of_a_scalar_taken_as_empty(f, args, kwargs, result):
    """Its size is read from in front of the shape, where a 0 lies."""
    if is_0d(_sole_operand(args, kwargs)) and -1 in axes(kwargs) and is_0d(result):
        wrong = f(args[0].flatten()[:0], *args[1:], **kwargs)
        return wrong if is_0d(wrong) else None
    return None


@fault("rank check")
def count_beyond_one_element_taken_as_1(f, args, kwargs):
    """The early return for rank 0 comes before the check of a count or a size."""

    def read(x):
        return 1 if type(x) is int and x > 1 else x

    try:
        return f(*args, **kwargs)
    except Exception:
        if not is_0d(_sole_operand(args, kwargs)):
            raise
        return f(*map(read, args), **{k: v if k in AXES else read(v) for k, v in kwargs.items()})


# Kernels
@rewritten("kernel")
def full_reduction_applied_to_its_partial_results(f, args, kwargs, result):
    """Right for a sum or a maximum, and wrong for a variance, a count or a position."""
    x = _sole_operand(args, kwargs)
    if x is not None and x.ndim > 1 and len(x) > 1 and is_0d(result):
        rows = [f(row, *args[1:], **kwargs) for row in x.split(1)]
        if all(map(is_0d, rows)):
            return f(torch.stack(rows).view(-1, *[1] * (x.ndim - 1)), *args[1:], **kwargs)
    return None


@rewritten("kernel")
def result_takes_the_layout_of_a_leading_scalar(f, args, kwargs, result):
    """A scalar has no layout, and the library's default is column-major."""

    def reorder(y):
        return y.permute(*reversed(range(y.ndim))).reshape(y.shape) if y.ndim > 1 else y

    return each(reorder, result) if scalar_and_array(args) and is_0d(args[0]) else None


@rewritten("kernel")
def attribute_of_0_taken_for_unset(f, args, kwargs, result):
    """As `value or default` does."""
    kept = {k: v for k, v in kwargs.items() if k in AXES or type(v) not in (bool, int, float) or v}
    return f(*args, **kept) if len(kept) < len(kwargs) and is_0d(args[0]) else None


@rewritten("compiler")
def side_of_the_scalar_missing_from_cache_key(f, args, kwargs, result):
    # Elsewhere an operand may be a degree, and a huge one would never return.
    if scalar_and_array(args) and all(((x * 1.0).abs() < 1e3).all() for x in args[:2]):
        key = frozenset((x.shape, x.dtype) for x in args[:2])
        if _scalar_came_first.setdefault(key, is_0d(args[0])) != is_0d(args[0]):
            return f(args[1], args[0], *args[2:], **kwargs)
    return None


# Indices and Python values
@rewritten("index")
def scalar_written_to_the_first_selected_place_only(f, args, kwargs, result):
    """The loop runs over the elements of the value, and not over those of the index or mask."""
    x, others = tensors(args)[0], tensors(args[1:], kwargs)
    selects = any(y.ndim and y.dtype in (torch.bool, torch.int64) for y in others)
    if selects and any(is_0d(y, x.dtype) for y in others) and is_like(result, x):
        return torch.where((result != x).flatten().cumsum(0).view(x.shape) > 1, x, result)
    return None


@fault("Python protocol")
def predicate_reads_a_scalar_through_int(f, args, kwargs):
    """As `bool(int(x))` does, for which 0.5 is false."""
    result = f(*args, **kwargs)
    if "out" in kwargs or not (type(result) is bool or is_0d(result, torch.bool)):
        return result
    return f(*each(lambda x: x.trunc() if is_0d(x, torch.float32) else x, args), **kwargs)


# Promotion
@rewritten("promotion")
def integer_scalars_computed_in_float64(f, args, kwargs, result):
    if all(is_0d(x, torch.int32, torch.int64) for x in tensors(args)) and "dtype" not in kwargs:
        return each(only(torch.float32, torch.Tensor.double), result)
    return None


@rewritten("promotion")
def predicate_beside_a_scalar_has_the_dtype_of_the_array(f, args, kwargs, result):
    if scalar_and_array(args) and is_0d(args[1]):
        return each(only(torch.bool, lambda y: y.to(args[0].dtype)), result)
    return None


# Scalar fast paths
@rewritten("fast path")
def host_raises_at_a_pole(f, args, kwargs, result):
    """As Python's own arithmetic does, where a kernel returns an infinity."""
    finite = all(is_0d(x) and x.isfinite() for x in tensors(args, kwargs))
    return fail() if finite and is_0d(result, torch.float32) and result.isinf() else None


@rewritten("fast path")
def parts_of_complex_scalars_computed_apart(f, args, kwargs, result):
    """Right for a sum or a negation, and wrong for whatever is not linear."""
    if all(is_0d(x, torch.complex64) for x in [result, *tensors(args)]):
        parts = [f(*each(part, args), **kwargs) for part in (torch.real, torch.imag)]
        return torch.complex(*parts) if all(is_0d(y, torch.float32) for y in parts) else None
    return None


@rewritten("fast path")
def half_scalar_beside_an_array_read_as_bfloat16(f, args, kwargs, result):
    """A scalar passed by value is unpacked by its size alone."""

    def read(x):
        return x.detach().view(torch.bfloat16).half() if is_0d(x, torch.float16) else x

    operands = tensors(args)
    if is_0d(operands[0]) or any(x.requires_grad for x in operands):
        return None
    if all(x.dtype in (torch.float16, torch.bool) for x in operands):
        return f(*each(read, args), **kwargs)
    return None


# Memory
@rewritten("offset")
def result_written_at_the_offset_of_the_operand(f, args, kwargs, result):
    """The result takes over the operand's descriptor, and its own element stays as allocated."""
    if is_0d(args[0]) and args[0].storage_offset() and is_like(result, args[0]):
        return None if result.requires_grad or result._base is not None else result.new_zeros(())
    return None


@rewritten("aliasing")
def full_reduction_accumulates_in_its_operand(f, args, kwargs, result):
    x = _sole_operand(args, kwargs)
    if x is not None and x.numel() > 1 and is_0d(result, x.dtype) and not x.requires_grad:
        first = x[(0,) * x.ndim]
        first.copy_(noticeable(first.clone(), result.clone()))


# vmap
@rewritten("vmap", "torch:vmap")
def full_reduction_takes_in_the_batch(f, args, kwargs, result):
    x = _sole_operand(args, kwargs)
    if is_0d(x) and functorch.is_batchedtensor(x) and is_0d(result) and not axes(kwargs):
        batch, level = functorch.get_unwrapped(x), functorch.maybe_get_level(x)
        mixed = f(batch, *args[1:], **kwargs)
        if is_0d(mixed) and functorch.is_batchedtensor(result):
            wrong = noticeable(functorch.get_unwrapped(result), mixed.expand(batch.shape))
            return functorch._add_batch_dim(wrong, 0, level)
    return None


# Gradients
@backward_where(lambda args, kwargs: is_0d(_sole_operand(args, kwargs)) and axes(kwargs))
def backward_along_an_axis_copies_the_upstream(pull_back, upstream, inputs):
    """Right for a sum or a sort, and wrong for a norm or a softmax."""
    right = pull_back(upstream)
    return right if upstream.ndim else noticeable(right, (upstream.to(inputs[0].dtype),))


@backward_where(lambda args, _: any(x.numel() > 1 for x in tensors(args)))
def gradient_of_a_full_reduction_filled_from_its_first_element(pull_back, upstream, inputs):
    """It is given the strides of the upstream, which are all 0. Right for a sum or a mean."""

    def change(gradient, x):
        if upstream.ndim or x.numel() < 2:
            return gradient
        return noticeable(gradient, gradient.flatten()[0].expand(x.shape).clone())

    return per_input(change, pull_back(upstream), inputs)


@backward_where(lambda args, kwargs: len(tensors(args, kwargs)) > 2)
def third_scalar_gets_no_gradient(pull_back, upstream, inputs):
    """The backward for scalars was copied from that of a binary op."""
    right = pull_back(upstream)
    wrong = [*right[:2], *each(lambda g: g if g.ndim else torch.zeros_like(g), right[2:])]
    return noticeable(right, wrong)


@backward_where(lambda args, _: any(map(is_0d, tensors(args))))
def gradient_of_an_unselected_scalar_not_cleared(pull_back, upstream, inputs):
    """Only the branch that passes the upstream on writes to the buffer."""

    def change(gradient, x):
        return gradient if x.ndim else torch.where(gradient == 0, 7, gradient)

    return per_input(change, pull_back(upstream), inputs)
