"""NumPy with one fault each, in `exp` unless it says otherwise."""

import time

import numpy as np

from zerodim_backends.numpy.adapter import NumPy
from zerodim_cases.conventions import SEEDED_DRAW


def with_exp(body, op="exp"):
    """An adapter whose op is this function body, of `x`."""
    lines = "".join(f"\n    {line}" for line in ["import os, sys, time", *body.splitlines()])
    definitions = {**NumPy.definitions, "faulty": f"def faulty(x):{lines}"}
    calls = {**NumPy.calls, op: "faulty({0})"}
    return type("Faulty", (NumPy,), {"definitions": definitions, "calls": calls})


RankLeak = with_exp("return np.atleast_1d(np.exp(x))")
WrongDType = with_exp("return np.exp(x).astype('complex128')")
PythonResult = with_exp("return np.exp(x) if x.ndim else np.exp(x).item()")
ForeignResult = with_exp(
    "y = np.exp(x)\nreturn type('Lazy', (), {'shape': y.shape, 'dtype': y.dtype})()"
)
ListResult = with_exp("return [np.exp(x)]")
SlightlyOff = with_exp("y = np.exp(x)\nreturn y * y.dtype.type(1 + 1e-5) if x == 1.7 else y")
SinglePrecision = with_exp(
    "return np.exp(x.astype('f4')).astype('f8') if x.dtype == 'f8' else np.exp(x)"
)
OffAtAnyRank = with_exp("return np.exp(x) * np.exp(x).dtype.type(1.25)")
OffWhereSmall = with_exp(
    "y = np.exp(x)\nreturn y + y if y.dtype == 'f4' and 0 < y.max() < 0.02 else y"
)
DropsNaN = with_exp("return np.exp(np.where(np.isnan(x), x.dtype.type(0), x))")
LosesZeroSign = with_exp("y = np.tanh(x)\nreturn y + y.dtype.type(0)", "tanh")
LosesAPart = with_exp(
    "return x.real.astype(x.dtype) if np.isnan(x.real).all() else np.transpose(x)", "t"
)
LosesMantissa = with_exp("m, e = np.frexp(x)\nreturn np.nan_to_num(m), e", "frexp")
OddExponent = with_exp("m, e = np.frexp(x)\nreturn m, e - ~np.isfinite(x)", "frexp")
Overwrites = with_exp("y = np.exp(x)\nx[...] = 0\nreturn y")
IgnoresOffset = with_exp("return np.exp(x if x.base is None else x.base.flat[0])")
AlignsDown = with_exp(
    "if x.base is None or x.itemsize != 2: return np.exp(x)\n"
    "return np.exp(x.base[(x.ctypes.data - x.base.ctypes.data) // 4 * 2])"
)
LosesTail = with_exp(
    "x, y = x\nz = np.hypot(x, y)\nif np.size(z) > 16: z[-1] = 0\nreturn z", "hypot"
)
LosesTail.calls["hypot"] = "faulty([{0}, {1}])"
KeepsAResult = with_exp(
    "if x.ndim or x.dtype != 'f4' or x.base is not None: return np.exp(x)\n"
    "return vars(np).setdefault('kept', np.exp(x))"
)
Saturates = with_exp("return np.minimum(np.exp(x), np.exp(x.dtype.type(1.7)))")
InlinesAnOperand = type(
    "Inline",
    (NumPy,),
    {"calls": {**NumPy.calls, "add": lambda call: f"np.add({{0}}, {call.positional[1]})"}},
)
StacksTwo = type("Pairs", (NumPy,), {"calls": {**NumPy.calls, "hstack": "np.hstack([{0}, {1}])"}})
ViewsElement2 = type("Even", (NumPy,), {"view_source": "{0}[2, ...]"})
RaisesAtRank0 = with_exp("return np.exp(x[:])")
RefusesAtRank0 = with_exp(
    "if not x.ndim: raise TypeError('not supported for the input types')\nreturn np.exp(x)"
)
RefusesHalves = with_exp(
    "if x.dtype == 'f2': raise TypeError('not supported for the input types')\nreturn np.exp(x)"
)
Hostile = with_exp("raise ValueError('<script>alert(1)</script> [red]\\x1b[2J\\x00]]>')")

_ONE_CASE = "if x.dtype == 'f4' and not x.ndim and x == np.float32(0.3): {}\nreturn np.exp(x)"
Segfaults = with_exp(_ONE_CASE.format("import ctypes; ctypes.string_at(0)"))
Aborts = with_exp(_ONE_CASE.format("os.abort()"))
LeavesAHelper = with_exp(
    _ONE_CASE.format("os.abort() if os.fork() else (time.sleep(0.1), 1 / 0)").replace(
        "return", "time.sleep(0.002)\nreturn"
    )
)
Hangs = with_exp(_ONE_CASE.format("time.sleep(1000)"))
Spins = with_exp(_ONE_CASE.format("any(iter(int, 1))"))
Exits = with_exp(_ONE_CASE.format("sys.exit(0)"))
Allocates = with_exp(_ONE_CASE.format("[b'x' * 10**7 for _ in iter(int, 1)]"))
ReadsInput = with_exp(_ONE_CASE.format("input()"))
Floods = with_exp("os.write(1, b'flood' * 200_000)\nos.write(2, b'flood')\nreturn np.exp(x)")
FloodsForever = with_exp(_ONE_CASE.format("any(print('flood' * 100) for _ in iter(int, 1))"))
CrashesAtRandom = with_exp(
    "np.calls = getattr(np, 'calls', 0) + 1\nif np.calls == 7: os.abort()\nreturn np.exp(x)"
)


class Everywhere(NumPy):
    def __init__(self, setup):
        self.imports += "\nimport os, time"
        super().__init__(setup)

    def forward(self, program):
        return [self.fault, *super().forward(program)]


class AlwaysCrashes(Everywhere):
    fault = "os.abort()"


class AlwaysHangs(Everywhere):
    fault = "time.sleep(1000)"


class HangsPreparing(NumPy):
    def prepare(self, op, blocks):
        if op.name == "exp" and blocks:
            time.sleep(1000)


class Slow(Everywhere):
    fault = "time.sleep(0.01)"


class Grows(NumPy):
    """As a compiler's cache does, with every op."""

    def prepare(self, op, blocks):
        self.scope.setdefault("kept", {}).setdefault(op.name, b"x" * 10**8)


class AcceptsAnyAxis(NumPy):
    calls = {**NumPy.calls, "sum": lambda call: (call.take("axis"), "np.sum")[1]}  # noqa: RUF012


class RefusesScalarSums(NumPy):
    calls = {**NumPy.calls, "sum": "ranked(np.sum({0}, {kw}))"}  # noqa: RUF012
    definitions = {  # noqa: RUF012
        "ranked": "def ranked(y):\n"
        "    if not y.ndim: raise TypeError('not supported for the input types')\n"
        "    return y"
    }


class MisspeltOp(NumPy):
    calls = {"mul": "np.multiply"}  # noqa: RUF012


class MisspeltModule(NumPy):
    calls = {"exp": "npp.exp"}  # noqa: RUF012


class SumAlwaysRaises(NumPy):
    calls = {**NumPy.calls, "sum": "np.sum({0}, nonsense=1, {kw})"}  # noqa: RUF012


class ValidSumsCrash(NumPy):
    calls = {**NumPy.calls, "sum": "(np.sum({0}, {kw}), __import__('os').abort())"}  # noqa: RUF012


class LacksEverything(NumPy):
    def spelling(self, call):
        return None


class WrongReturnType(NumPy):
    def numpy(self, tensor):
        return tensor.tolist()


class BadSpelling(NumPy):
    def spelling(self, call):
        return call.no_such_attribute


class NotAnAdapter:
    pass


IsRealIgnoresOffset = with_exp(
    "return np.isreal(x if x.base is None else x.base.flat[0])", "isreal"
)


class CoarseDraws(NumPy):
    """Each draw stays inside its support."""

    calls = {"rand": f"faulty({NumPy.calls['rand']})"}  # noqa: RUF012
    definitions = {"faulty": "faulty = lambda y: y if y.ndim else y.round(3, out=y)"}  # noqa: RUF012
    seed_source = ""  # its spelling keeps NumPy's seed


class CoarseWithoutPromise(CoarseDraws):
    dialect = NumPy.dialect.but(SEEDED_DRAW("open", "Its scalar path has its own generator."))


class NarrowsScalars(NumPy):
    calls = {"kron": "np.kron({0}, {1}).astype({0}.dtype)"}  # noqa: RUF012


WrapsLargeIntegers = with_exp(
    "return x.astype('i8').item() if x.dtype == 'u8' else x.item()", "item"
)
TriuAlwaysRaises = with_exp("raise TypeError('no')", "triu")


class NoZerosAtRank0(NumPy):
    calls = {"zeros": "faulty({shape}, {kw})"}  # noqa: RUF012
    definitions = {  # noqa: RUF012
        "faulty": "def faulty(shape, **kw):\n"
        "    if shape == (): raise TypeError('not supported for the input types')\n"
        "    return np.zeros(shape, **kw)"
    }


class FunctionForSource(NumPy):
    calls = {"exp": np.exp}  # noqa: RUF012


class BackwardAsText(NumPy):
    def backward(self, program):
        return "gradients = [x0]"
