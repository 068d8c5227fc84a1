"""How a program ends badly: the one exception that is shown without a traceback, and signals."""

import signal
import sys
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


def stop_on_signals(quiet: bool = False) -> None:
    """Ctrl-C and SIGTERM unwind the program once, so that runs are marked as killed; a second Ctrl-C ends it."""

    def stop(number: int, frame: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if not quiet:
            print("\nstopped", file=sys.stderr)
        sys.exit(128 + number)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)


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
