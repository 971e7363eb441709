"""Makes NumPy's functions work on the C++ reference's numbers, for a user's own reference."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from zerodim_backends.reference._native import Num
from zerodim_cases.catalogue import catalogue
from zerodim_cases.op import Trait

# NumPy looks for NaN in arrays of floats only, so on objects these would go wrong without a word.
_BLIND_TO_NAN = ("nan", "median", "quantile", "percentile", "sort", "arg", "partition", "unique")
_SYNONYMS = {"fabs": "abs", "rint": "round", "around": "round"}


@functools.cache
def _elementwise() -> dict[str, str]:
    """The built-in elementwise ops that take no attribute, by each of their names."""
    ops = [op for op in catalogue().values() if Trait.BROADCASTS in op.traits and not op.reference]
    names = {name: op.name for op in ops if not op.defaults for name in (op.name, *op.aliases)}
    return names | _SYNONYMS


def _method(op: str) -> Callable[..., Num]:
    return lambda x, *others: Num(x).apply(op, others)


def _clip(x: Num, low: Num, high: Num) -> Num:
    return Num(x).apply("maximum", [low]).apply("minimum", [high])


def _plain(tree: Any) -> Any:
    """With arrays that NumPy will not hand back to this module."""
    if isinstance(tree, list | tuple):
        return type(tree)(map(_plain, tree))
    if isinstance(tree, dict):
        return {key: _plain(value) for key, value in tree.items()}
    return np.asarray(tree, object) if isinstance(tree, Num | ExactArray) else tree


def exact(result: Any) -> Any:
    """An array of the reference's numbers as an ExactArray, or at rank 0 as its number."""
    if isinstance(result, list | tuple):
        return type(result)(map(exact, result))
    if isinstance(result, np.ndarray) and result.dtype == object:
        return result.view(ExactArray)[()]
    return result


def _ufunc(self: Any, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
    """NumPy's loops for objects only compare, and so lose NaN. The built-in op takes their place,
    unless it is an operator, which the numbers have."""
    op = _elementwise().get(ufunc.__name__)
    is_test = f"{'d' * ufunc.nin}->?" in ufunc.types
    if ufunc.__name__ == "clip":
        ufunc = np.frompyfunc(_clip, 3, 1)
    elif op and not catalogue()[op].operator and ufunc.nout == 1:
        ufunc = np.frompyfunc(_method(op), ufunc.nin, 1, identity=ufunc.identity)
    result = getattr(ufunc, method)(*_plain(inputs), **_plain(options))
    return np.asarray(result, bool)[()] if is_test else exact(result)


def _function(self: Any, func: Any, types: Any, args: Any, kwargs: Any) -> Any:
    name, first = func.__name__, _plain(args[:1])
    if name in _elementwise() and name != "where" and len(args) == 1 and not kwargs:
        return exact(np.frompyfunc(_method(_elementwise()[name]), 1, 1)(*first))
    if name.startswith(_BLIND_TO_NAN) and any(x != x for x in np.asarray(first, object).flat):
        raise TypeError(f"np.{name} cannot see NaN here: test for it first, with np.isnan")
    arrays = tuple(np.asarray(x, object).view(ExactArray) if type(x) is Num else x for x in args)
    return exact(np.empty(0).__array_function__(func, (ExactArray,), arrays, kwargs))


def _no_float(self: Num) -> float:
    raise TypeError("a float has no derivative: use NumPy's functions, not float() or math")


class ExactArray(np.ndarray[Any, Any]):
    __array_ufunc__ = _ufunc
    __array_function__ = _function


@functools.cache
def extend_numbers() -> None:
    """np.exp calls x.exp() on the objects of a plain array, so each op becomes a method too."""
    members: dict[str, Any] = {name: _method(op) for name, op in _elementwise().items()}
    for name, op in (("mod", "remainder"), ("floordiv", "floor_divide")):
        members[f"__{name}__"] = _method(op)
        members[f"__r{name}__"] = lambda x, other, op=op: Num(other).apply(op, [x])
    members |= {"__array_ufunc__": _ufunc, "__array_function__": _function, "__float__": _no_float}
    for name in members.keys() - {"real", "imag"}:
        setattr(Num, name, members[name])
