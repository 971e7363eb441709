"""An op of your own, and a backend that has it.

zerodim run --ops-from examples/own_op.py --backend examples/own_op.py:WithSoftAbs --op soft_abs
"""

import numpy as np

from zerodim import accuracy, templates
from zerodim_backends.torch.adapter import Torch

OPS = [
    templates.unary(
        "mine", "soft_abs", reference=lambda x: np.sqrt(x * x + 1), accuracy=accuracy.TEXTBOOK
    )
]


class WithSoftAbs(Torch):
    calls = {**Torch.calls, "soft_abs": "torch.hypot({0}, torch.ones_like({0}))"}  # noqa: RUF012
