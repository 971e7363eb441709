"""torch's own OpInfo database, as the benchmarks use it: its samples that take or return 0-D."""

import torch
from torch.testing._internal.common_methods_invocations import op_db


def tensors(*trees):
    found = []
    for tree in trees:
        if isinstance(tree, torch.Tensor):
            found.append(tree)
        elif isinstance(tree, (tuple, list, dict)):
            found += tensors(*(tree.values() if isinstance(tree, dict) else tree))
    return found


def each(change, tree):
    """Changes every tensor. torch's tree_map would take most of the mutation benchmark's time."""
    if isinstance(tree, torch.Tensor):
        return change(tree)
    if isinstance(tree, dict):
        return {key: each(change, value) for key, value in tree.items()}
    if isinstance(tree, (tuple, list)):
        return type(tree)([each(change, item) for item in tree])
    return tree


def operands(sample):
    return tensors(sample.input, sample.args, sample.kwargs)


def samples(info, dtype):
    if dtype not in info.supported_dtypes("cpu"):
        return []
    return list(info.sample_inputs("cpu", dtype))


def takes_0d(sample):
    return any(x.ndim == 0 for x in operands(sample))


def returns_0d(info, sample):
    try:
        return any(y.ndim == 0 for y in tensors(info(sample.input, *sample.args, **sample.kwargs)))
    except Exception:
        return False


__all__ = ["each", "op_db", "operands", "returns_0d", "samples", "takes_0d", "tensors"]
