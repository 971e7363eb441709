"""The public API, which `zerodim` exports."""

from zerodim_backends.adapter import Adapter, Profile, Setup
from zerodim_backends.observation import Defect, Unsupported
from zerodim_backends.program import Program
from zerodim_backends.spelling import Call
from zerodim_cases import conventions, promotion
from zerodim_cases.conventions import Allowance, Dialect
from zerodim_cases.dtypes import DType
from zerodim_cases.verdicts import Kind

__all__ = [
    "Adapter",
    "Allowance",
    "Call",
    "DType",
    "Defect",
    "Dialect",
    "Kind",
    "Profile",
    "Program",
    "Setup",
    "Unsupported",
    "conventions",
    "promotion",
]
