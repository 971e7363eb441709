"""oneDNN as a backend."""

import dataclasses

from zerodim_backends.adapter import Profile, Setup
from zerodim_backends.miniframework.adapter import GlueAdapter
from zerodim_backends.onednn.glue import DnnlGlue
from zerodim_backends.onednn.transcript import transcript
from zerodim_cases.conventions import INTEGER_OVERFLOW, Allowance, Dialect
from zerodim_cases.dtypes import BFLOAT16, FLOAT32
from zerodim_cases.ops.conversions import FLOAT_TO_INTEGER

_OPENING = """from zerodim_backends.onednn.glue import DnnlGlue

device = DnnlGlue()"""

_APPROXIMATIONS = Allowance(
    ("log", "log_sigmoid", "log_softmax", "softplus", "elu", "gelu", "mish"),
    "benchdnn, oneDNN's own test (tests/benchdnn/eltwise/eltwise.cpp), accepts an error of 4e-6,"
    " or 4e-5 for 'complex algorithms', and takes it as absolute where the formula cancels.",
    ulps=32,
    floor=32,
    computed_in=FLOAT32,
)
_CONVERSIONS = (
    INTEGER_OVERFLOW(
        "saturates",
        "oneDNN's guide to data types: 'Conversions to integral datatypes saturate upon overflow'.",
    ),
    FLOAT_TO_INTEGER(
        "nearest",
        "oneDNN's guide to data types: the rounding mode 'is set to round-to-nearest tie-even by"
        " default on x64 systems'.",
    ),
)


class OneDNN(GlueAdapter):
    glue: DnnlGlue
    # oneDNN's guide to data types: "low-precision datatype acceleration ignores floating-point
    # environment and will flush denormal outputs to zero".
    dialect = Dialect(*_CONVERSIONS, flushes=[BFLOAT16], allowances=[_APPROXIMATIONS])

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup, _OPENING)

    @property
    def version(self) -> str:
        return self.glue.library.dnnl.version

    def profile(self) -> Profile:
        return dataclasses.replace(super().profile(), details={"isa": self.glue.library.dnnl.isa})

    def transcript(self, program: str, may_run: bool) -> str:
        return transcript(program, self.scope, may_run)

    def trace(self) -> str:
        ran, self.glue.library.ran = self.glue.library.ran, {}
        return ", ".join(ran)
