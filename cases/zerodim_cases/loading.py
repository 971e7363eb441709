"""Imports a user's module, named as for `import` or by the path of its file."""

import importlib
import importlib.util
import sys
import zlib
from pathlib import Path
from types import ModuleType


def import_user_module(location: str) -> ModuleType:
    if not location.endswith(".py"):
        return importlib.import_module(location)
    path = Path(location).resolve()
    name = f"zerodim_user_{path.stem}_{zlib.crc32(bytes(path)):x}"  # files may share a stem
    if name not in sys.modules:
        # As when the file is run as a script, it can import its neighbours.
        sys.path.append(str(path.parent))
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec is not None
        assert spec.loader is not None
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]
