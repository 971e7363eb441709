"""The simulated accelerator as a backend."""

import dataclasses
from typing import Any

import numpy as np

from zerodim_backends.adapter import Profile, Setup
from zerodim_backends.miniframework.adapter import GlueAdapter
from zerodim_backends.xpu_sim.device import FLUSHED
from zerodim_cases.conventions import Dialect
from zerodim_cases.dtypes import Array

_OPENING = """import numpy as np
from zerodim_backends.xpu_sim import ops as xpu
from zerodim_backends.xpu_sim.faults import open_device

device = open_device({faults})"""


class XpuSim(GlueAdapter):
    namespaces = ("xpu", *GlueAdapter.namespaces)
    dialect = Dialect(flushes=FLUSHED)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup, _OPENING.format(faults=list(setup.faults) or ""))
        self.on_device = True

    @property
    def version(self) -> str:
        return "1"

    def host_tensor(self, data: Array) -> Any:
        return data

    def numpy(self, tensor: Any) -> Array:
        return tensor if isinstance(tensor, np.ndarray) else super().numpy(tensor)

    def source_of_tensor(self, values: str, dtype: str, host: bool = False) -> str:
        return f"np.array({values}, {dtype})" if host else super().source_of_tensor(values, dtype)

    def profile(self) -> Profile:
        return dataclasses.replace(
            super().profile(),
            device="simulated",
            caveat="A simulation: it proves nothing about real hardware.",
            details={"faults": ", ".join(self.setup.faults)} if self.setup.faults else {},
        )
