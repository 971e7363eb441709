"""The error for a request that cannot be carried out as asked."""

import difflib
from collections.abc import Iterable


class UsageError(Exception):
    """Its message is meant for the user, and the command line exits 2."""


def unknown(what: str, name: str, known: Iterable[str]) -> UsageError:
    """The error for a name that does not exist, suggesting the nearest ones that do."""
    names = list(known)
    nearest = difflib.get_close_matches(name, names, cutoff=0.5)
    nearest = nearest or difflib.get_close_matches(name, names, cutoff=0)
    hint = f" Nearest: {', '.join(nearest)}" if nearest else ""
    return UsageError(f"Unknown {what} {name!r}.{hint}")
