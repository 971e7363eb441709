"""Imports a user's module, named as for `import` or by the path of its file."""

import importlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType


def import_user_module(location: str) -> ModuleType:
    if not location.endswith(".py"):
        return importlib.import_module(location)
    path = Path(location).resolve()
    name = f"zerodim_user_{path.stem}"
    if getattr(sys.modules.get(name), "__file__", None) != str(path):
        # As when the file is run as a script, it can import its neighbours.
        sys.path.append(str(path.parent))
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec is not None
        assert spec.loader is not None
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]
