"""General faults. Each wraps a correct torch function, and knows nothing of zerodim's cases.

A fault is called as `fault(f, args, kwargs)`, and only where a 0-D operand or result is involved.
"""

import torch
from torch._C._functorch import is_batchedtensor

from opinfo import each, tensors

FAULTS = {}  # by name: the kind of bug, the function, and the backend that it is tried on
AXES = ("dim", "dims", "axis")


def fault(kind, backend="torch"):
    def register(function):
        FAULTS[function.__name__] = (kind, function, backend)
        return function

    return register


def on_results(kind, name, change):
    FAULTS[name] = (kind, lambda f, args, kwargs: each(change, f(*args, **kwargs)), "torch")


def on_0d_operands(kind, name, change):
    def faulty(f, args, kwargs):
        args, kwargs = each(lambda x: x if x.ndim else change(x), (args, kwargs))
        return f(*args, **kwargs)

    FAULTS[name] = (kind, faulty, "torch")


def real(change):
    return lambda x: change(x) if x.is_floating_point() else x


def only(dtype, change):
    return lambda x: change(x) if x.dtype == dtype else x


def through(dtype):
    return lambda x: x.to(dtype).to(x.dtype)


def fail():
    raise RuntimeError("a planted fault")


# Rank
on_results("rank", "output_left_1d", lambda y: y if y.ndim else y[None])
on_results("rank", "one_element_squeezed", lambda y: y.reshape(()) if y.numel() == 1 else y)


@fault("rank")
def keepdim_adds_an_axis(f, args, kwargs):
    result = f(*args, **kwargs)
    return each(torch.atleast_1d, result) if kwargs.get("keepdim") else result


@fault("rank")
def last_result_left_1d(f, args, kwargs):
    result = f(*args, **kwargs)
    if isinstance(result, tuple) and len(result) > 1:
        return type(result)([*result[:-1], torch.atleast_1d(result[-1])])
    return result


# Axes and rank checks
def _axis_fault(name, is_refused):
    def faulty(f, args, kwargs):
        at_rank_0 = any(x.ndim == 0 for x in tensors(args[:1]))
        if at_rank_0 and any(is_refused(kwargs[key]) for key in AXES if key in kwargs):
            fail()
        return f(*args, **kwargs)

    FAULTS[name] = ("axis", faulty, "torch")


_axis_fault("axis_0_refused", lambda axis: axis == 0)
_axis_fault("axis_minus_1_refused", lambda axis: axis == -1)
_axis_fault("empty_axis_list_refused", lambda axis: axis in ((), []))


@fault("rank check")
def any_axis_accepted(f, args, kwargs):
    if tensors(args[:1]) and tensors(args[:1])[0].ndim == 0:
        kwargs = {k: 0 if k in AXES and isinstance(v, int) else v for k, v in kwargs.items()}
    return f(*args, **kwargs)


@fault("rank check")
def scalar_taken_for_a_vector(f, args, kwargs):
    try:
        return f(*args, **kwargs)
    except Exception:
        return f(*each(torch.atleast_1d, args), **kwargs)


# Kernels that assume a rank
on_0d_operands("kernel", "rank_0_refused", lambda x: fail())


@fault("kernel")
def rank_0_refused_beside_a_vector(f, args, kwargs):
    ranks = [x.ndim for x in tensors(args)]
    return fail() if 0 in ranks and any(ranks) else f(*args, **kwargs)


@fault("kernel")
def only_the_first_element_computed(f, args, kwargs):
    def first(y):
        return y.flatten()[0].expand(y.shape).clone() if y.numel() else y

    return each(first, f(*args, **kwargs))


@fault("kernel")
def operands_swapped(f, args, kwargs):
    swappable = len(args) > 1 and all(isinstance(x, torch.Tensor) for x in args[:2])
    return f(args[1], args[0], *args[2:], **kwargs) if swappable else f(*args, **kwargs)


@fault("kernel")
def attributes_ignored(f, args, kwargs):
    try:
        return f(*args, **{k: v for k, v in kwargs.items() if tensors(v) or k in AXES})
    except TypeError:
        return f(*args, **kwargs)


@fault("compiler")
def tensor_in_a_numbers_place_read_as_0(f, args, kwargs):
    def read(name, value):
        boxed = name != "out" and isinstance(value, torch.Tensor) and value.ndim == 0
        return torch.zeros_like(value) if boxed else value

    return f(*args, **{name: read(name, value) for name, value in kwargs.items()})


@fault("index")
def integer_operand_taken_as_1d(f, args, kwargs):
    first = tensors(args[:1])
    if first and first[0].is_floating_point():
        args = each(lambda x: torch.atleast_1d(x) if x.dtype == torch.int64 else x, args)
    return f(*args, **kwargs)


@fault("vmap", "torch:vmap")
def batched_example_left_1d(f, args, kwargs):
    return each(lambda y: torch.atleast_1d(y) if is_batchedtensor(y) else y, f(*args, **kwargs))


@fault("vmap", "torch:vmap")
def unbatched_operand_zeroed(f, args, kwargs):
    return f(*each(lambda x: x if is_batchedtensor(x) or x.ndim else x * False, args), **kwargs)


# Promotion and scalar fast paths
@fault("promotion")
def scalar_promotes_like_a_vector(f, args, kwargs):
    operands = tensors(args)
    if len(operands) != 2 or not all(x.is_floating_point() for x in operands):
        return f(*args, **kwargs)
    common = torch.promote_types(*(x.dtype for x in operands))
    f(*args, **kwargs)
    return f(*each(lambda x: x.to(common), args), **kwargs)


on_results("promotion", "half_result_widened", only(torch.float16, torch.Tensor.float))
on_0d_operands("fast path", "float64_read_as_float32", only(torch.float64, through(torch.float32)))
on_0d_operands("fast path", "int64_read_as_float64", only(torch.int64, through(torch.float64)))
on_0d_operands("fast path", "imaginary_part_dropped", lambda x: x.real.to(x.dtype))

# Small numeric faults
on_results("numeric", "float32_through_bfloat16", only(torch.float32, through(torch.bfloat16)))
on_results("numeric", "float64_through_float32", only(torch.float64, through(torch.float32)))
on_results(
    "numeric",
    "approximate_formula",
    real(lambda y: y * (1 + 2e-5 * torch.cos(y.detach().nan_to_num(0, 0, 0)))),
)
on_results("numeric", "float16_off_by_2_percent", only(torch.float16, lambda y: y * 1.02))
on_results("numeric", "int32_off_by_one", only(torch.int32, lambda y: y + 1))
on_results("numeric", "sign_of_zero_lost", real(lambda y: y + 0.0))
on_results("numeric", "nan_dropped", real(lambda y: torch.where(y.isnan(), 0, y)))
on_results("numeric", "infinity_saturated", real(lambda y: y.nan_to_num(torch.nan)))


@fault("numeric")
def ties_rounded_away_from_zero(f, args, kwargs):
    def nudge(x):
        return torch.where(x.frac().abs() == 0.5, x + x.sign() / 4, x)

    def whole(result):
        return all(y.is_floating_point() and (y.frac() == 0).all() for y in tensors(result))

    exact, nudged = f(*args, **kwargs), f(*each(real(nudge), args), **kwargs)
    return nudged if whole(exact) and whole(nudged) else exact


# Memory
on_results(
    "uninitialised",
    "result_unwritten",
    lambda y: (
        y * False
        if y.dtype == torch.bool
        else y.nan_to_num(0, 0, 0) * 0
        if y.is_floating_point()
        else y * 0
    ),
)
_last_results = {}  # each function is tried in a process of its own


@fault("uninitialised")
def stale_result(f, args, kwargs):
    def stale(y):
        key = (y.shape, y.dtype, y.requires_grad)
        last, _last_results[key] = _last_results.get(key, y), y.detach().clone()
        return y if y.requires_grad else last

    return each(stale, f(*args, **kwargs))


on_0d_operands(
    "offset", "view_offset_ignored", lambda x: x.as_strided((), (), 0) if x._base is not None else x
)


@fault("aliasing")
def operand_overwritten(f, args, kwargs):
    result = each(torch.clone, f(*args, **kwargs))
    for x in [x for x in tensors(args) if x.ndim == 0 and not x.requires_grad][-1:]:
        x.zero_()
    return kwargs.get("out", result)


@fault("aliasing")
def out_ignored(f, args, kwargs):
    f(*args, **each(torch.clone, kwargs))
    return f(*args, **{name: value for name, value in kwargs.items() if name != "out"})


@fault("Python protocol")
def python_number_returned(f, args, kwargs):
    return each(lambda y: y if y.ndim or y.requires_grad else y.item(), f(*args, **kwargs))


# Gradients
class _FaultyBackward(torch.autograd.Function):
    """The whole op as one node, whose backward can be changed."""

    @staticmethod
    def forward(context, call, change, *inputs):
        context.change, context.inputs = change, [x.detach().requires_grad_() for x in inputs]
        with torch.enable_grad():
            context.result = call(context.inputs)
        return context.result.detach()

    @staticmethod
    def backward(context, upstream):
        def pull_back(seed):
            return torch.autograd.grad(
                context.result, context.inputs, seed, True, allow_unused=True
            )

        return None, None, *context.change(pull_back, upstream, context.inputs)


def with_backward(change):
    def faulty(f, args, kwargs):
        result = f(*args, **kwargs)
        inputs = list({id(x): x for x in tensors(args, kwargs) if x.requires_grad}.values())
        if not isinstance(result, torch.Tensor) or not result.requires_grad:
            return result

        def call(copies):
            swapped = {id(x): copy for x, copy in zip(inputs, copies, strict=True)}
            new_args, new_kwargs = each(lambda x: swapped.get(id(x), x), (args, kwargs))
            return f(*new_args, **new_kwargs)

        return _FaultyBackward.apply(call, change, *inputs)

    return faulty


# Making an op one node is itself visible to a caller, and is no fault.
sound_backward = with_backward(lambda pull_back, upstream, inputs: pull_back(upstream))


def on_backward(name, change):
    FAULTS[name] = ("gradient", with_backward(change), "torch")


def on_gradients(name, change):
    on_backward(name, lambda pull_back, upstream, inputs: each(change, pull_back(upstream)))


def _only_first_upstream(pull_back, upstream, inputs):
    first = torch.zeros_like(upstream).flatten()
    first[:1] = upstream.flatten()[:1]
    pairs = zip(inputs, pull_back(upstream), pull_back(first.view(upstream.shape)), strict=True)
    return [whole if x.ndim else partial for x, whole, partial in pairs]


def _nan_at_zero(pull_back, upstream, inputs):
    pairs = zip(inputs, pull_back(upstream), strict=True)
    return [g if g is None else torch.where(x == 0, torch.nan, g) for x, g in pairs]


on_gradients("gradient_left_1d", torch.atleast_1d)
on_gradients("half_gradient_widened", only(torch.float16, torch.Tensor.float))
on_gradients("gradient_never_written", torch.zeros_like)
on_gradients("gradient_never_allocated", lambda gradient: None)
on_gradients("gradient_negated", torch.neg)
on_gradients("gradient_off_by_1e-4", lambda gradient: gradient * (1 + 1e-4))
on_gradients("float64_gradient_through_float32", only(torch.float64, through(torch.float32)))
on_backward("upstream_ignored", lambda pull_back, upstream, _: pull_back(torch.ones_like(upstream)))
on_backward("broadcast_gradient_not_summed", _only_first_upstream)
on_backward("gradient_nan_at_0", _nan_at_zero)
