"""torch under vmap, in forward mode, and on the meta device."""

import dataclasses
from typing import Any

import torch

# Ops that torch decomposes in Python import this on first use. That takes seconds, which would
# count against a case's time-out, and again in every fresh worker.
import torch._dynamo

from zerodim_backends import transforms
from zerodim_backends.adapter import Derivatives, Profile
from zerodim_backends.observation import Unsupported
from zerodim_backends.program import Program
from zerodim_backends.torch.adapter import Torch
from zerodim_cases.case_sets import CaseSet
from zerodim_cases.dtypes import BOOL, INT32, INT64, Array

# Ops whose result's shape comes from the values of a named operand of this dtype: a mask, a count.
_SIZED_BY_KEYWORD = {("advanced_getitem", BOOL), ("repeat", INT64), ("repeat", INT32)}


class Vmap(Torch):
    definitions = {**Torch.definitions, "example": transforms.EXAMPLE}  # noqa: RUF012
    refusals = (
        *Torch.refusals,
        r"vmap: It looks like you're (calling \.item\(\)|attempting to use a Tensor in some data)",
        r"Batching rule not implemented for",
        r"vmap: we do not yet support aten::",
        r"vmap over torch\.\w+ isn't supported yet",
        r"vmap: We do not support batching operators that can (support|output) dynamic shape",
        r"vmap: Attempted to vmap over `mask` in torch\.masked_select",
        r"must only return Tensors, got type <class 'int'>",
        # At no rank can a batch be written into a tensor that is not batched.
        r"vmap: .*\(self, \*extra_args\) is not possible",
        r"vmap: Cannot ask for different inplace randomness on an unbatched tensor",
        r"In order to use an autograd\.Function with functorch transforms",
    )

    def profile(self) -> Profile:
        return dataclasses.replace(super().profile(), cases=CaseSet.BATCHED)

    def transform(self, program: Program) -> list[str]:
        axes = transforms.batch_axes(program)
        for operand, axis in zip(program.signature.operands, axes, strict=True):
            sizes = operand.keyword and (program.op.name, operand.dtype) in _SIZED_BY_KEYWORD
            if sizes and axis is not None:
                raise Unsupported("the shape of the result depends on batched values")
        return [f"call = torch.vmap(call, in_dims={axes}, randomness='different')"]

    def statements(self, program: Program) -> list[str]:
        return transforms.examples(program)


class Jvp(Torch):
    refusals = (*Torch.refusals, r"Trying to use forward AD with \S+ that does not support it")

    def profile(self) -> Profile:
        profile = super().profile()
        return dataclasses.replace(profile, cases=CaseSet.TANGENT, derivatives=Derivatives.FORWARD)

    def statements(self, program: Program) -> list[str]:
        return transforms.jvp(program, "torch.func.jvp")


class Meta(Torch):
    imports = f"{Torch.imports}\n\ntorch.set_default_device('meta')"
    refusals = (
        *Torch.refusals,
        r"cannot be called on meta tensors",
        r"Cannot copy out of meta tensor",
        r"attempted to run this operator with Meta tensors",
        r"cannot repeat_interleave a meta tensor without output_size",
        r"Unknown device type meta for Dlpack",
        r"Unexpected termination!",  # promoting two wide unsigned dtypes, which the CPU refuses too
    )
    computes_values = False
    takes_device = False

    def profile(self) -> Profile:
        return dataclasses.replace(super().profile(), cases=CaseSet.ABSTRACT, device="meta")

    def tensor(self, data: Array) -> Any:
        return torch.empty(data.shape, dtype=getattr(torch, data.dtype.name))

    def transform(self, program: Program) -> list[str]:
        transforms.require_traceable(program)
        return []
