"""A torch device written in Python, as a vendor's module would add it. It has a few kernels:
`sin` takes a detour through the CPU, and `cos` leaves its result there."""

import torch
from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

_setup_privateuseone_for_python_backend("toy")
torch.autograd.set_multithreading_enabled(False)
library = torch.library.Library("aten", "IMPL")


def wrap(data):
    tensor = torch._C._acc.create_empty_tensor(data.shape, data.dtype)
    tensor.untyped_storage().payload = data
    return tensor


def unwrap(x):
    return x.untyped_storage().payload if isinstance(x, torch.Tensor) and not x.is_cpu else x


def kernel(name):
    return lambda function: library.impl(name, function, "PrivateUse1")


@kernel("empty.memory_format")
def empty(size, dtype=None, **_):
    return wrap(torch.empty(size, dtype=dtype, device="cpu"))


@kernel("empty_strided")
def empty_strided(size, stride, dtype=None, **_):
    return wrap(torch.empty(size, dtype=dtype, device="cpu"))


@kernel("_copy_from")
def copy_from(source, target, non_blocking=False):
    unwrap(target).copy_(unwrap(source))
    return target


def direct(function):
    return lambda *operands, **named: wrap(function(*map(unwrap, operands), **named))


kernel("exp")(direct(torch.exp))
kernel("mul.Tensor")(direct(torch.mul))
kernel("sin")(lambda x: wrap(torch.sin(torch.ops.aten._to_cpu([x])[0])))
kernel("cos")(lambda x: torch.cos(unwrap(x)))
# The host operand of a subtraction is taken for the second one, wherever it stands.
kernel("sub.Tensor")(
    lambda a, b, alpha=1: direct(torch.sub)(
        *((b, a) if getattr(a, "is_cpu", 0) and a.dtype == b.dtype else (a, b))
    )
)
