"""torch.compile with inductor, on the whole graph, forward and backward."""

import dataclasses
import functools
import gc
import itertools
import os
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
import torch._dynamo
import torch._inductor.config

from zerodim_backends import transforms
from zerodim_backends.adapter import Profile, Setup
from zerodim_backends.caches import cache_folder
from zerodim_backends.observation import Unsupported
from zerodim_backends.program import Program
from zerodim_backends.runner import Runner
from zerodim_backends.torch.adapter import Torch
from zerodim_backends.translation import runnable, translate
from zerodim_cases.block import Block
from zerodim_cases.case_sets import CaseSet
from zerodim_cases.errors import UsageError
from zerodim_cases.op import Op


class _Member(NamedTuple):
    """One signature among those that are compiled together."""

    source: str  # of the program that it stands in for
    call: Callable[..., Any]
    runner: Runner

    def arguments(self) -> list[Any]:
        arguments = self.runner.feed(0)
        for position in self.runner.signature.wrt:
            arguments[position].requires_grad_()
        return _without_numbers(arguments)

    def backward(self, result: Any, arguments: list[Any]) -> None:
        if wrt := [arguments[position] for position in self.runner.signature.wrt]:
            chosen = self.runner.outputs(result)
            self.runner.adapter.scope["gradients_of"](chosen, wrt, self.runner.seeds(chosen))


def _without_numbers(arguments: Sequence[Any]) -> list[Any]:
    return [each if isinstance(each, torch.Tensor) else None for each in arguments]


def _is_double(argument: Any) -> bool:
    return torch.is_tensor(argument) and not argument.ndim and argument.dtype is torch.float64


class _Graph:
    """One compiled function that makes the calls of all members. A case gives its own operands
    to its member, while the others get their first rows."""

    def __init__(self, members: Sequence[_Member], backend: str) -> None:
        self._members, self._backend = members, backend
        self._arguments = [member.arguments() for member in members]
        self._compiled = self._compile(self._arguments)

    def _compile(self, arguments: list[list[Any]]) -> Callable[..., Any]:
        members = self._members
        calls = ", ".join(f"calls[{k}](*arguments[{k}])" for k in range(len(members)))
        # Dynamo counts compilations by code object, so each graph needs one of its own.
        joint = eval(f"lambda arguments: [{calls}]", {"calls": [each.call for each in members]})
        compiled: Callable[..., Any] = torch.compile(
            joint, backend=self._backend, fullgraph=True, dynamic=False
        )
        results = compiled(arguments)
        for position in [k for k, each in enumerate(members) if each.runner.signature.wrt][:1]:
            members[position].backward(results[position], arguments[position])
        return compiled

    @functools.cached_property
    def _compiled_for_nan(self) -> Callable[..., Any]:
        """Dynamo traces anew for each 0-D double that turns NaN, unless it has met them all so."""
        arguments = [member.arguments() for member in self._members]
        for double in filter(_is_double, itertools.chain(*arguments)):
            double.detach().fill_(torch.nan)
        try:
            return self._compile(arguments)
        except Exception:
            return self._compiled

    def member(self, position: int) -> Callable[..., Any]:
        def call(*own: Any) -> Any:
            arguments = list(self._arguments)
            arguments[position] = _without_numbers(own)
            has_nan = any(_is_double(each) and each.isnan() for each in own)
            return (self._compiled_for_nan if has_nan else self._compiled)(arguments)[position]

        return call


def _runs(member: _Member, backend: str | None = None) -> bool:
    try:
        if backend:
            _Graph([member], backend)
        else:
            arguments = member.arguments()
            member.backward(member.call(*arguments), arguments)
    except Exception:
        return False
    return True


def _is_hopeful(member: _Member) -> bool:
    """A tensor in a number's place is often refused, and that would fail the whole graph."""
    return _runs(member) and (not member.runner.signature.boxed or _runs(member, "aot_eager"))


def _is_complex(member: _Member) -> bool:
    """Inductor leaves these to ATen, and each such call in mid-graph costs one more C++ file."""
    return any(x.dtype.kind == "c" for x in member.runner.signature.operands)


class Compile(Torch):
    refusals = (
        *Torch.refusals,
        r"^Unsupported: (?!.*Observed exception).*(?i:data.dependent|dynamic shape operator)",
        r"Could not (guard on|extract specialized integer from) data-dependent expression",
        r"^Unsupported: torch\.\* op returned non-Tensor",
        r"^Unsupported: Attempted to call function marked as skipped",
        r"Getting an inplace view on a graph input is not supported",
    )
    bakes_numbers = True
    judges_raw_gradients = False

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        if folder := cache_folder("inductor", setup, torch.__version__):
            os.environ["TORCHINDUCTOR_CACHE_DIR"] = str(folder)
        else:
            torch._inductor.config.force_disable_caches = True
        torch._inductor.config.compile_threads = 1
        torch._dynamo.config.suppress_errors = False
        # A graph that reads a 0-D tensor as a number can be compiled once for each value.
        torch._dynamo.config.recompile_limit = torch._dynamo.config.accumulated_recompile_limit
        gc.set_threshold(50_000)  # at the default, collections take a tenth of the time
        self._together: dict[str, Callable[..., Any]] = {}
        self._in_joint_graph = False  # where the program that was loaded last runs

    def check(self) -> None:
        super().check()
        probe = torch.compile(lambda x: x + torch.compiler.is_compiling(), backend="eager")
        if not probe(torch.zeros(1)):
            raise UsageError("torch.compile is switched off here, so calls would run eagerly.")

    def explain(self, error: Exception) -> str:
        return super().explain(error).partition("Set TORCHDYNAMO_VERBOSE")[0].strip()

    def is_refusal(self, message: str) -> bool:
        """A joint graph may refuse for another member. As a failure, the case is tried alone."""
        return not self._in_joint_graph and super().is_refusal(message)

    def profile(self) -> Profile:
        return dataclasses.replace(
            super().profile(), cases=CaseSet.GRAPH, compiles_together=True, slowness=24
        )

    def transform(self, program: Program) -> list[str]:
        transforms.require_traceable(program)
        compiled = "call = torch.compile(call, fullgraph=True, dynamic=False)"
        return [f"{compiled}  # {program.signature.id}"]

    def load(self, source: str) -> Callable[..., Any]:
        scope = self.defined(source)
        if "call" in scope:  # or it only makes a view, in the course of a program
            self._in_joint_graph = source in self._together
            alone = functools.partial(self._alone, scope["call"])
            scope["call"] = self._together.get(source, alone)
        run: Callable[..., Any] = scope["run"]
        return run

    def _alone(self, compiled: Any, *arguments: Any) -> Any:
        """Dynamo rewords the error of a call that eager torch has no kernel or overload for."""
        try:
            return compiled(*arguments)
        except Exception:
            try:
                compiled.__wrapped__(*arguments)
            except Exception as error:
                if self.is_refusal(f"{type(error).__name__}: {error}"):
                    raise
            raise

    def prepare(self, op: Op, blocks: Sequence[Block]) -> None:
        """Compiles all that it can in one graph. What is left is compiled alone when it runs,
        so every error of the compiler is that of a single signature."""
        torch._dynamo.reset()
        self._together.clear()
        members = {each.source: each for block in blocks if (each := self._member(op, block))}
        hopeful = sorted(filter(_is_hopeful, members.values()), key=_is_complex)
        if not self._join(hopeful):
            # Most errors arise in tracing, which is far cheaper to try than a C++ compilation.
            self._bisect([member for member in hopeful if _runs(member, "aot_eager")])

    def _member(self, op: Op, block: Block) -> _Member | None:
        try:
            program = translate(self, op, block)
            source = runnable(self, program)
        except Unsupported:
            return None
        call = self.defined("\n".join(program.definition))["call"]
        return _Member(source, call, Runner(self, block))

    def _join(self, members: Sequence[_Member]) -> bool:
        if len(members) < 2:
            return True
        try:
            graph = _Graph(members, "inductor")
        except Exception:
            return False
        self._together |= {each.source: graph.member(k) for k, each in enumerate(members)}
        return True

    def _bisect(self, members: Sequence[_Member]) -> None:
        if not self._join(members):
            self._bisect(members[: len(members) // 2])
            self._bisect(members[len(members) // 2 :])
