"""The one exception that is shown to users without a traceback, and the wording of messages."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(Exception):
    """A mistake in the command, the config or the data. The message gives the cause and the remedy."""


def reason_of(error: Exception) -> str:
    """What went wrong, in one message."""
    if isinstance(error, OSError) and error.strerror:
        place = f"{error.filename}: " if error.filename else ""
        return f"{place}{error.strerror}. Check the path, its permissions and the free space."
    return str(error) if isinstance(error, UserError | OSError) else f"{type(error).__name__}: {error}"


def many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * int(count != 1)}"


def listed(names: Iterable[object], most: int = 12) -> str:
    """Join names for a message, cutting a long list short."""
    shown = [str(name) for name in names]
    more = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def did_you_mean(name: str, choices: Iterable[str]) -> str:
    """A sentence with a leading space that names the closest choice, or nothing if none is close."""
    by_lower = {choice.lower(): choice for choice in choices}
    close = get_close_matches(name.lower(), by_lower, n=1) or [c for c in by_lower if name.lower() in c]
    return f' Did you mean "{by_lower[close[0]]}"?' if close else ""
