"""torch's own OpInfo database, as the benchmarks use it: its samples that take or return 0-D."""

import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils._pytree import tree_leaves


def tensors(*trees):
    return [leaf for leaf in tree_leaves(trees) if isinstance(leaf, torch.Tensor)]


def operands(sample):
    return tensors(sample.input, sample.args, sample.kwargs)


def samples(info, dtype, requires_grad=False):
    if dtype not in info.supported_dtypes("cpu"):
        return []
    return list(info.sample_inputs("cpu", dtype, requires_grad=requires_grad))


def takes_0d(sample):
    return any(x.ndim == 0 for x in operands(sample))


def returns_0d(info, sample):
    try:
        return any(y.ndim == 0 for y in tensors(info(sample.input, *sample.args, **sample.kwargs)))
    except Exception:
        return False


__all__ = ["op_db", "operands", "returns_0d", "samples", "takes_0d", "tensors"]
