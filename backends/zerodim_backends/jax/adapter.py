"""JAX, called op by op with no jit of ours around a call."""

import os
from typing import Any

import jax
import numpy as np
import platformdirs
from packaging.version import Version

from zerodim_backends.adapter import Adapter, Setup
from zerodim_backends.jax import calls
from zerodim_backends.program import Program
from zerodim_backends.tables import gather
from zerodim_cases import dtypes as dt
from zerodim_cases.conventions import Dialect
from zerodim_cases.dtypes import Array

_TABLES = gather(calls)


def _use_cache_on_disk() -> None:
    """JAX's cache key knows the compiler only by its version, so only releases may use it."""
    versions = [Version(jax.__version__), Version(jax.lib.__version__)]
    if not any(version.is_prerelease or version.local for version in versions):
        folder = os.environ.get("ZERODIM_CACHE") or platformdirs.user_cache_dir("zerodim")
        jax.config.update("jax_enable_compilation_cache", True)
        jax.config.update("jax_compilation_cache_dir", f"{folder}/jax")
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
    refusals = _TABLES.refusals
    # XLA's CPU backend flushes subnormals; float16 is computed in float32, where it has none.
    dialect = Dialect(*_TABLES.stances, flushes=set(dt.INEXACT) - {dt.FLOAT16})
    array_type = jax.Array
    tensor_source = "jnp.array({values}, dtype={dtype})"

    def __init__(self, setup: Setup) -> None:
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        jax.config.update("jax_platforms", "cpu")
        jax.config.update("jax_cpu_enable_async_dispatch", False)
        jax.config.update("jax_traceback_filtering", "off")
        jax.config.update("jax_enable_compilation_cache", False)
        if not setup.replay:
            _use_cache_on_disk()
        super().__init__(setup)

    @property
    def version(self) -> str:
        return str(jax.__version__)

    def tensor(self, data: Array) -> Any:
        return jax.device_put(data)

    def numpy(self, tensor: Any) -> Array:
        return np.asarray(tensor)

    def backward(self, program: Program) -> list[str]:
        wrt = ", ".join(program.wrt)
        return [
            f"def differentiable({wrt}):",
            f"    result = {program.invocation}",
            "    return outputs(result), result",
            f"chosen, pull_back, result = jax.vjp(differentiable, {wrt}, has_aux=True)",
            "gradients = pull_back(seeds(chosen))",
        ]
