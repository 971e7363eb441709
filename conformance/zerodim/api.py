"""The public API, which `zerodim` exports. docs/backends.md and docs/ops.md explain it."""

from zerodim_backends.adapter import Adapter, Profile, Setup
from zerodim_backends.observation import Defect, Unsupported
from zerodim_backends.program import Program
from zerodim_backends.spelling import Call
from zerodim_cases import accuracy, conventions, dtypes, promotion, shapes, templates
from zerodim_cases.conventions import Allowance, Dialect
from zerodim_cases.dtypes import DType
from zerodim_cases.op import OMIT, Each, Input, Op, Trait, on
from zerodim_cases.verdicts import Kind

__all__ = [
    "OMIT",
    "Adapter",
    "Allowance",
    "Call",
    "DType",
    "Defect",
    "Dialect",
    "Each",
    "Input",
    "Kind",
    "Op",
    "Profile",
    "Program",
    "Setup",
    "Trait",
    "Unsupported",
    "accuracy",
    "conventions",
    "dtypes",
    "on",
    "promotion",
    "shapes",
    "templates",
]
