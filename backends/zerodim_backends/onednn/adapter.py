"""oneDNN as a backend."""

import dataclasses

from zerodim_backends.adapter import Profile, Setup
from zerodim_backends.miniframework.adapter import GlueAdapter
from zerodim_backends.onednn.glue import DnnlGlue

_OPENING = """from zerodim_backends.onednn.glue import DnnlGlue

device = DnnlGlue()"""


class OneDNN(GlueAdapter):
    glue: DnnlGlue

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup, _OPENING)

    @property
    def version(self) -> str:
        return self.glue.library.dnnl.version

    def profile(self) -> Profile:
        return dataclasses.replace(super().profile(), details={"isa": self.glue.library.dnnl.isa})

    def trace(self) -> str:
        ran, self.glue.library.ran = self.glue.library.ran, {}
        return ", ".join(ran)
