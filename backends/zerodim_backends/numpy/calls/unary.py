"""NumPy's ops of one operand."""

from zerodim_backends.spelling import Spelling
from zerodim_cases import conventions, promotion
from zerodim_cases.ops.activations import SOFTPLUS_THRESHOLD
from zerodim_cases.ops.complex_parts import ANGLE_OF_NEGATIVE_ZERO

CALLS: dict[str, Spelling] = {
    "sigmoid": "special.expit",
    "round_decimals": "np.round",
    "logit": lambda call: "special.logit" if call.attr("eps") is None else "special.logit({0})",
    "softplus": "special.softplus({0})",
}

STANCES = (
    ANGLE_OF_NEGATIVE_ZERO(
        "pi",
        "numpy.angle: it 'follows the convention of arctan2 when the magnitude of the argument"
        " is zero'.",
    ),
    SOFTPLUS_THRESHOLD("none", "scipy.special.softplus: 'softplus(x) = log(1 + exp(x))'."),
    conventions.ALIASING("view", "numpy.real: its example assigns to a through a.real.", "real"),
    promotion.INTEGER_TO_FLOAT(
        "open",
        "numpy.reciprocal: 'This function is not designed to work with integers.'",
        only="reciprocal",
    ),
    promotion.INTEGER_TO_FLOAT(
        "float64", "These SciPy ufuncs list the loop 'd->d' first in .types.", "erf erfc logit"
    ),
    promotion.INTEGER_TO_FLOAT(
        "float64", "numpy.sinc's source multiplies by the Python float pi first.", only="sinc"
    ),
    promotion.INTEGER_TO_FLOAT(
        "narrowest-from-32", "scipy.special.erfinv.types is 'f->f', 'd->d'.", only="erfinv"
    ),
)
