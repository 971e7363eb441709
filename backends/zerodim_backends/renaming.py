"""The spelling of a function that has its own name for one attribute."""

from collections.abc import Callable

from zerodim_backends.spelling import Call


def renaming(function: str, ours: str, theirs: str) -> Callable[[Call], str]:
    """Unlike a template that names the attribute, this leaves it out where the case does."""
    renamed = f"{function}({{args}}, {theirs}={{{ours}}}, {{kw}})"
    return lambda call: renamed if ours in call.named else function
