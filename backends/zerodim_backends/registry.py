"""Backends by name. Nothing here imports a framework until `load` is called, in the child."""

import importlib
import importlib.metadata
import importlib.util
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from zerodim_cases.errors import UsageError, unknown
from zerodim_cases.loading import import_user_module


class Requirement(NamedTuple):
    distribution: str
    extra: str
    module: str = ""  # none for a shared library
    setting: str = ""  # an environment variable that names another copy

    def is_met(self) -> bool:
        if self.module:
            return importlib.util.find_spec(self.module) is not None
        wheels = importlib.metadata.distributions(name=self.distribution)
        return bool(os.environ.get(self.setting)) or any(True for _ in wheels)


class Bundled(NamedTuple):
    target: str  # module:Class, inside this package
    requires: Requirement | None = None
    inherits: tuple[str, ...] = ()  # the backends whose known failures apply too


_TORCH = Requirement("torch", "torch", "torch")
_JAX = Requirement("jax", "jax", "jax")
_PADDLE = Requirement("paddlepaddle", "paddle", "paddle")
DNNL = Requirement("onednn-cpu-gomp", "onednn", setting="ZERODIM_LIBDNNL")

BUNDLED = {
    "reference": Bundled("reference.adapter:Reference"),
    "numpy": Bundled("numpy.adapter:NumPy"),
    "torch": Bundled("torch.adapter:Torch", _TORCH),
    "jax": Bundled("jax.adapter:Jax", _JAX),
    "onednn": Bundled("onednn.adapter:OneDNN", DNNL),
    "xpu-sim": Bundled("xpu_sim.adapter:XpuSim"),
    "paddle": Bundled("paddle.adapter:Paddle", _PADDLE),
    "paddle:static": Bundled("paddle.static:Static", _PADDLE, ("paddle",)),
    "paddle:onednn": Bundled("paddle.static:OneDNN", _PADDLE, ("paddle:static", "paddle")),
    "torch:compile": Bundled("torch.compile:Compile", _TORCH, ("torch",)),
    "torch:vmap": Bundled("torch.modes:Vmap", _TORCH, ("torch",)),
    "torch:jvp": Bundled("torch.modes:Jvp", _TORCH, ("torch",)),
    "torch:meta": Bundled("torch.modes:Meta", _TORCH, ("torch",)),
    "jax:jit": Bundled("jax.modes:Jit", _JAX, ("jax",)),
    "jax:vmap": Bundled("jax.modes:Vmap", _JAX, ("jax",)),
    "jax:jvp": Bundled("jax.modes:Jvp", _JAX, ("jax",)),
    "jax:shape": Bundled("jax.modes:Shape", _JAX, ("jax",)),
}
ARRAY_API = "array-api"
DEFAULT = ("reference", "numpy", "torch", "jax", "onednn", "xpu-sim")
SIMULATOR = "xpu-sim"  # the backend that takes --fault
GROUPS = {"cpu": ("numpy", "torch", "jax")}
ENTRY_POINTS = "zerodim.backends"


class Backend(NamedTuple):
    """A backend as the user named it."""

    name: str
    base: str  # the name without the device
    target: str  # module:Class or path/to/file.py:Class
    argument: str = ""
    device: str = ""
    inherits: tuple[str, ...] = ()


def is_installed(name: str) -> bool:
    requires = BUNDLED[name].requires
    return requires is None or requires.is_met()


def plugged_in() -> dict[str, str]:
    """The backends of other packages: their targets by name."""
    points = importlib.metadata.entry_points(group=ENTRY_POINTS)
    return {point.name.lower(): point.value for point in points}


def _array_api(module: str) -> Backend:
    if not all(part.isidentifier() for part in module.split(".")):
        raise UsageError(f"Name a module to import, as in {ARRAY_API}:numpy, not {module!r}.")
    if importlib.util.find_spec(module.partition(".")[0]) is None:
        raise UsageError(f"There is no module {module}. Install it with `pip install PACKAGE`.")
    name = f"{ARRAY_API}:{module}"
    return Backend(name, name, f"{__package__}.array_api.adapter:ArrayApi", argument=module)


def resolve(given: str) -> Backend:
    """The backend of that name. Raises UsageError if there is none, or it is not installed."""
    given = given.strip()
    if given.endswith("@"):
        raise UsageError(f"Backend {given}: name a device after the @.")
    file, _, attribute = given.rpartition(":")
    if file.endswith(".py"):
        if not Path(file).expanduser().is_file():
            raise UsageError(f"Backend {given}: there is no file {file}")
        attribute, _, device = attribute.partition("@")
        target = f"{Path(file).expanduser().resolve()}:{attribute}"
        return Backend(given, given.removesuffix(f"@{device}"), target, device=device)
    if given.endswith(".py"):
        raise UsageError(f"Backend {given}: name the class too, as in {given}:MyAdapter")
    prefix, _, module = given.partition(":")
    if prefix.lower() == ARRAY_API:
        return _array_api(module)
    name = given.lower()
    base, _, device = name.partition("@")
    if base in BUNDLED:
        if (requires := BUNDLED[base].requires) and not is_installed(base):
            raise UsageError(
                f"Backend {base} is not installed. Run `pip install {requires.distribution}`, or"
                f" in zerodim's checkout `pip install -c constraints.txt '.[{requires.extra}]'`."
            )
        target = f"{__package__}.{BUNDLED[base].target}"
        return Backend(name, base, target, device=device, inherits=BUNDLED[base].inherits)
    others = plugged_in()
    if base not in others:
        raise unknown("backend", base, [*BUNDLED, *GROUPS, *others])
    return Backend(name, base, others[base], device=device)


def select(names: Iterable[str]) -> tuple[list[Backend], list[str]]:
    """The named backends, or else the default ones; and the default ones that are left out."""
    expanded = [each for name in names for each in GROUPS.get(name.strip().lower(), (name,))]
    missing = [] if expanded else [name for name in DEFAULT if not is_installed(name)]
    chosen = expanded or [name for name in DEFAULT if name not in missing]
    return list(dict.fromkeys(map(resolve, chosen))), missing


def load(target: str) -> object:
    """Imports the adapter's class, and with it the framework."""
    location, _, attribute = target.rpartition(":")
    return getattr(import_user_module(location), attribute)


def ancestors(adapter_class: type) -> tuple[str, ...]:
    """The bundled backends that an adapter derives from, whose known failures it inherits."""
    names = {f"{__package__}.{bundled.target}": name for name, bundled in BUNDLED.items()}
    targets = (f"{base.__module__}:{base.__name__}" for base in adapter_class.__mro__)
    return tuple(names[target] for target in targets if target in names)
