"""JAX, called op by op with no jit of ours around a call."""

import dataclasses
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jax
import numpy as np

from zerodim_backends import transforms
from zerodim_backends.adapter import Adapter, Profile, Setup
from zerodim_backends.caches import cache_folder
from zerodim_backends.jax import calls
from zerodim_backends.observation import Defect
from zerodim_backends.program import Program
from zerodim_backends.tables import gather
from zerodim_cases import dtypes as dt
from zerodim_cases.conventions import Dialect
from zerodim_cases.dtypes import Array, Shape
from zerodim_cases.errors import UsageError
from zerodim_cases.verdicts import Kind

_TABLES = gather(calls)


def _use_cache(folder: Path | None) -> None:
    jax.config.update("jax_enable_compilation_cache", folder is not None)
    if folder:
        jax.config.update("jax_compilation_cache_dir", str(folder))
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
        jax.config.update("jax_persistent_cache_min_entry_size_bytes", -1)


class Jax(Adapter):
    imports = (
        "import jax\nimport jax.numpy as jnp\nfrom jax.scipy import special\n\n"
        'jax.config.update("jax_enable_x64", True)'
    )
    namespaces = ("jnp", "jax.nn", "jnp.linalg", "jnp.fft", "special")
    calls = _TABLES.calls
    definitions = _TABLES.definitions
    refusals: Sequence[str] = _TABLES.refusals
    # XLA's CPU backend flushes subnormals; float16 is computed in float32, where it has none.
    dialect = Dialect(*_TABLES.stances, flushes=set(dt.INEXACT) - {dt.FLOAT16})
    array_type: type[Any] | tuple[type[Any], ...] = jax.Array
    tensor_source = "jnp.array({values}, dtype={dtype})"
    seed_source = ""
    takes_device = True

    def __init__(self, setup: Setup) -> None:
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        if not setup.device:
            jax.config.update("jax_platforms", "cpu")
        jax.config.update("jax_cpu_enable_async_dispatch", False)
        jax.config.update("jax_traceback_filtering", "off")
        _use_cache(cache_folder("jax", setup, jax.__version__, jax.lib.__version__))
        self._device = None
        if setup.device:
            try:
                self._device = jax.devices(setup.device)[0]
            except RuntimeError as error:
                raise UsageError(f"JAX has no device {setup.device!r} here: {error}") from None
            default = f"jax.devices({setup.device!r})[0]"
            self.imports += f"\njax.config.update('jax_default_device', {default})"
        super().__init__(setup)

    @property
    def version(self) -> str:
        return str(jax.__version__)

    def profile(self) -> Profile:
        # The first case of a signature includes its compilation.
        profile = dataclasses.replace(super().profile(), slowness=2)
        if self._device is None:
            return profile
        return dataclasses.replace(
            profile,
            device=self.setup.device,
            details={"device": self._device.device_kind},
            caveat="A detour through the CPU inside a JAX plugin cannot be detected.",
        )

    def tensor(self, data: Array) -> Any:
        return jax.device_put(data, self._device)

    def host_tensor(self, data: Array) -> Any:
        """JAX's host arrays are NumPy's: an array committed to the CPU may not be mixed in."""
        return data

    def source_of_tensor(self, values: str, dtype: str, host: bool = False) -> str:
        source = super().source_of_tensor(values, dtype)
        return f"jax.device_get({source})" if host else source

    def describe(self, result: Any) -> tuple[str, Shape, Any] | None:
        placed = self._device and isinstance(result, jax.Array)
        if (
            placed
            and not isinstance(result, jax.core.Tracer)
            and self._device not in result.devices()
        ):
            raise Defect(Kind.FALLBACK, f"the result is on {result.devices()}")
        return super().describe(result)

    def numpy(self, tensor: Any) -> Array:
        return np.asarray(tensor)

    def backward(self, program: Program) -> list[str]:
        wrt = ", ".join(program.wrt)
        return [
            *transforms.differentiable(program),
            f"chosen, pull_back, result = jax.vjp(differentiable, {wrt}, has_aux=True)",
            "gradients = pull_back(seeds(chosen))",
        ]
