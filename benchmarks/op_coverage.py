"""How much of torch's OpInfos that take or return 0-D, and of the array API, the catalogue covers.

python benchmarks/op_coverage.py
"""

import re
import warnings

import array_api_strict
import torch

import opinfo
from zerodim_backends.adapter import Setup
from zerodim_backends.observation import Unsupported
from zerodim_backends.torch.adapter import Torch
from zerodim_backends.translation import translate
from zerodim_cases.catalogue import catalogue
from zerodim_cases.generation import generate
from zerodim_cases.verdicts import Level

NAMES = {name for op in catalogue().values() for name in (op.name, *op.aliases)}


def called_by_us():
    """The last part of every name that our cases call on torch."""
    adapter, names = Torch(Setup()), set()
    for op in catalogue().values():
        for block in generate(op, Level.STANDARD):
            try:
                source = "\n".join(translate(adapter, op, block).statements)
            except Unsupported:
                continue
            used = [text for name, text in adapter.definitions.items() if f"{name}(" in source]
            names |= set(re.findall(r"\.(\w+?)_?\(", "\n".join([source, *used])))
    return names


def is_0d(info):
    for dtype in (torch.float32, torch.int64, torch.complex64):
        if found := opinfo.samples(info, dtype):
            return any(opinfo.takes_0d(x) or opinfo.returns_0d(info, x) for x in found)
    return False


def report(title, covered):
    missing = sorted(name for name, is_covered in covered.items() if not is_covered)
    print(f"{title}: {len(covered) - len(missing)} of {len(covered)}")
    print(f"Left out: {', '.join(missing)}\n")


def main():
    warnings.simplefilter("ignore")
    ours, covered = called_by_us(), {}
    for info in filter(is_0d, opinfo.op_db):
        spellings = {
            name.rpartition(".")[2] for name in [info.name, *(a.name for a in info.aliases)]
        }
        # torch.masked has functions of its own under the usual names.
        is_covered = bool(spellings & ours) and not info.name.startswith("masked.")
        covered[info.name] = covered.get(info.name) or is_covered
    report(f"OpInfo names of torch {torch.__version__} that take or return 0-D", covered)
    modules = (array_api_strict, array_api_strict.linalg, array_api_strict.fft)
    functions = {
        name: name in NAMES
        for module in modules
        for name in module.__all__
        if type(getattr(module, name)).__name__ == "function"
        if "array_api_strict" not in name and "FLAGS" not in name.upper() and name[0] != "_"
    }
    report(f"Functions of the array API {array_api_strict.__array_api_version__}", functions)


if __name__ == "__main__":
    main()
