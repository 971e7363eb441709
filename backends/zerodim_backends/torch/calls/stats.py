"""Statistics, scans, sorting, sets, linear algebra and FFT in torch."""

from zerodim_backends.arguments import needing_axis, renaming
from zerodim_backends.observation import Unsupported
from zerodim_backends.spelling import Call, Spelling
from zerodim_cases import conventions
from zerodim_cases.ops import products, scans, sorting, statistics


def _one_axis(whole: str | None, along: str) -> Spelling:
    """For a function with two overloads: one takes no axis and no keepdim, one a single axis."""

    def spelling(call: Call) -> str | None:
        if isinstance(call.attr("axis"), int):
            return along
        if "axis" in call.named or "keepdims" in call.named or whole is None:
            raise Unsupported("the axis must be one integer")
        return whole

    return spelling


def _extremum(name: str) -> Spelling:
    return _one_axis(f"torch.{name}", f"torch.{name}({{0}}, {{kw}}).values")


def _median(name: str) -> Spelling:
    return _one_axis(f"torch.{name}({{0}})", f"torch.{name}({{0}}, {{kw}}).values")


def _quantile(name: str) -> Spelling:
    def spelling(call: Call) -> str:
        listed = isinstance(call.attr("q"), tuple)
        like = ", dtype={0}.dtype" * call.signature.operands[0].dtype.inexact
        levels = f"torch.tensor({{q}}{like})" if listed else "{q}"
        method = ", interpolation={method}" * ("method" in call.named)
        return f"torch.{name}({{0}}, {levels}{method}, {{kw}})"

    return spelling


CALLS: dict[str, Spelling] = {
    "max": _extremum("max"),
    "min": _extremum("min"),
    "prod": _one_axis("torch.prod", "torch.prod"),
    "sum": lambda call: "torch.sum({0}, dim={axis}, {kw})" if call.named else "torch.sum",
    "mean": lambda call: "torch.mean({0}, dim={axis}, {kw})" if call.named else "torch.mean",
    "logsumexp": needing_axis("torch.logsumexp"),
    "vector_norm": "torch.linalg.vector_norm({0}, ord={p}, {kw})",
    "median": _median("median"),
    "nanmedian": _median("nanmedian"),
    "quantile": _quantile("quantile"),
    "nanquantile": _quantile("nanquantile"),
    "count_nonzero": lambda call: "torch.count_nonzero" + "({0}, dim={axis})" * bool(call.named),
    "histogram": "torch.histc",
    "trapezoid": lambda call: "torch.trapezoid" + "({0}, {x}, {kw})" * ("x" in call.named),
    "cumulative_sum": needing_axis("torch.cumsum"),
    "cumulative_prod": needing_axis("torch.cumprod"),
    **{name: needing_axis(f"torch.{name}") for name in ("logcumsumexp", "cummax", "cummin")},
    "sort": needing_axis("torch.sort({0}, {kw}).values"),
    **{
        f"{name}_with_indices": needing_axis(f"torch.{name}")
        for name in ("sort", "max", "min", "median", "nanmedian")
    },
    "argsort": needing_axis("torch.argsort"),
    "nonzero": "torch.nonzero({0}, as_tuple=True)",
    "unique_counts": "torch.unique({0}, return_counts=True)",
    "unique_inverse": "torch.unique({0}, return_inverse=True)",
    "unique_consecutive": "torch.unique_consecutive({0}, return_inverse={return_inverse},"
    " return_counts={return_counts})",
    "einsum": "torch.einsum({equation}, {args})",
    "tensordot": "torch.tensordot({args}, dims={axes}, {kw})",
    "trace": "torch.trace({0})",
    "cross": "torch.linalg.cross",
    "matrix_rank": "torch.linalg.matrix_rank",
    **{name: f"torch.linalg.{name}" for name in ("det", "slogdet", "cond", "cholesky", "solve")},
    **{
        name: renaming(f"torch.fft.{name}", "axes", "dim")
        for name in ("fftn", "ifftn", "fftshift", "ifftshift")
    },
}

STANCES = (
    scans.LOGARITHM_BRANCH(
        "operand", "ATen's LogAddExp.h adds log1p(exp(min - max)) to max, and does not wrap it."
    ),
    conventions.ZERO_GRADIENT(
        "may-be-none",
        "torch.autograd.grad gives None for an input whose 'grad is always zero', as through the"
        " sign of a real determinant.",
        only="slogdet",
    ),
    statistics.EVEN_MEDIAN("lower", "torch.median: 'the lower of the two medians is returned.'"),
    statistics.HISTOGRAM_DTYPE(
        "operand", "torch/_meta_registrations.py: meta_histc returns 'dtype=input.dtype'."
    ),
    sorting.NONZERO_AT_RANK_0(
        "vector",
        "torch.nonzero: 'when input has zero dimensions and a nonzero scalar value, it is treated"
        " as a one-dimensional tensor with one element.'",
    ),
    products.OUTER_AT_RANK_0("refused", "torch.outer: each operand is a '1-D input vector'."),
)

REFUSALS = (
    r"does not support (bool|complex) (input|dtypes)",
    r"argument 'out' must be tuple of Tensors",
    r"Low precision dtypes not supported",
    r"Unsupported input type encountered for isin",
    r"doesn't handle types other than float and double",
    r"input tensor must be either float or double dtype",
    r"only support floating point and complex dtypes",
    r"Expected a floating point or complex tensor as input",
)
