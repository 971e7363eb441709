"""torch under vmap, in forward mode, and on the meta device."""

import dataclasses
from typing import Any

import torch

from zerodim_backends import transforms
from zerodim_backends.adapter import Derivatives, Profile
from zerodim_backends.program import Program
from zerodim_backends.torch.adapter import Torch
from zerodim_cases.case_sets import CaseSet
from zerodim_cases.dtypes import Array


class Vmap(Torch):
    definitions = {**Torch.definitions, "example": transforms.EXAMPLE}  # noqa: RUF012
    refusals = (
        *Torch.refusals,
        r"vmap: It looks like you're (calling \.item\(\)|attempting to use a Tensor in some data)",
        r"Batching rule not implemented for",
    )

    def profile(self) -> Profile:
        return dataclasses.replace(super().profile(), cases=CaseSet.BATCHED)

    def transform(self, program: Program) -> list[str]:
        axes = transforms.batch_axes(program)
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
