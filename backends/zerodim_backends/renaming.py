"""The spelling of a function that has its own name for one attribute."""

from zerodim_backends.spelling import Spelling


def renaming(function: str, ours: str, theirs: str) -> Spelling:
    """Unlike a template that names the attribute, this leaves it out where the case does."""
    renamed = f"{function}({{args}}, {theirs}={{{ours}}}, {{kw}})"
    return lambda call: renamed if ours in call.named else function
