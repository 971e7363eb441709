"""Spellings for a framework whose distributions are classes with the usual methods."""

from zerodim_backends.spelling import Spelling
from zerodim_cases.ops.distributions import SCALAR

_CLASSES = {"lognormal": "LogNormal"}


def method_calls(package: str) -> dict[str, Spelling]:
    """The ops of the scalar distributions."""
    calls: dict[str, Spelling] = {}
    for distribution in SCALAR:
        name, count = distribution.name, len(distribution.parameters)
        kind = f"{package}.{_CLASSES.get(name, name.capitalize())}"
        made = f"{kind}({', '.join(f'{{{k}}}' for k in range(count))})"
        if name == "affine_normal":
            base, affine = (
                f"{package}.Normal({{0}}, {{1}})",
                f"{package}.AffineTransform({{2}}, {{3}})",
            )
            made = f"{package}.TransformedDistribution({base}, [{affine}])"
        templates = {
            "log_prob": f"{made}.log_prob({{{count}}})",
            "cdf": f"{made}.cdf({{{count}}})",
            "entropy": f"{made}.entropy()",
            "sample": f"{made}.sample({{shape}})",
            "kl_divergence": f"{package}.kl_divergence({made}, {kind}({{2}}, {{3}}))",
        }
        for method in ("log_prob", "sample", *distribution.methods.split()):
            calls[f"{name}_{method}"] = templates[method]
    return calls
