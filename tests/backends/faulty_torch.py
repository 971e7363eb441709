"""torch with one faulty kernel each, registered through torch.library."""

import torch

from zerodim_backends.torch.adapter import Torch


class FaultyTanhBackward(Torch):
    def __init__(self, setup):
        super().__init__(setup)
        self.library = torch.library.Library("aten", "IMPL")
        self.library.impl("tanh_backward", self.kernel, "CPU")


class GradientRankLeak(FaultyTanhBackward):
    def kernel(self, upstream, y):
        return torch.atleast_1d(upstream * (1 - y * y).conj())


class LeakingTanh(torch.autograd.Function):
    @staticmethod
    def forward(context, label, x):
        context.y = torch.tanh(x)
        return context.y.clone()

    @staticmethod
    def backward(context, upstream):
        return None, torch.atleast_1d(upstream * (1 - context.y**2).conj())


class PythonNodeRankLeak(Torch):
    calls = {"tanh": "LeakingTanh.apply('label', {0})"}  # noqa: RUF012

    def __init__(self, setup):
        super().__init__(setup)
        self.scope["LeakingTanh"] = LeakingTanh


class GradientWidened(FaultyTanhBackward):
    def kernel(self, upstream, y):
        return (upstream * (1 - y * y).conj()).to(torch.promote_types(y.dtype, torch.float64))


class IgnoresUpstream(FaultyTanhBackward):
    def kernel(self, upstream, y):
        return (1 - y * y).conj() * (upstream if y.ndim else 1)


class ZeroHalfGradient(FaultyTanhBackward):
    def kernel(self, upstream, y):
        return upstream * (1 - y * y).conj() * (y.dtype != torch.float16)


class NaNAtAJump(Torch):
    calls = {"remainder": "torch.remainder({0}, {1}) + 0 * ({0} * {0}).sqrt()"}  # noqa: RUF012


class SteepDropout(Torch):
    calls = {"dropout": "faulty(F.dropout({0}, {p}, {training}))"}  # noqa: RUF012
    definitions = {  # noqa: RUF012
        **Torch.definitions,
        "faulty": "faulty = lambda y: y if y.ndim else y + (y - y.detach()).nan_to_num() / 64",
    }
