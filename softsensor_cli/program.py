"""Settings of a whole process, for our own programs only: a library must leave them alone."""

import atexit
import gc
import logging
import signal
import sys
import threading
from _thread import interrupt_main


def stop_on_signals(quiet: bool = False) -> None:
    """Ctrl-C and SIGTERM unwind the program once, so that runs are marked as killed; a second Ctrl-C ends it."""

    def stop(number: int, frame: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        logging.disable()  # SQLAlchemy would log the exit as an error of its own

        def again(unraisable: "sys.UnraisableHookArgs") -> None:
            """Python drops an exit that is raised inside a finaliser."""
            if isinstance(unraisable.exc_value, SystemExit):
                signal.signal(number, stop)
                threading.Timer(0.1, interrupt_main, [number]).start()

        sys.unraisablehook = again
        if not quiet:
            print("\nstopped", file=sys.stderr)
        sys.exit(128 + number)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)


def spare_the_collector() -> None:
    """Imports make many objects that live to the end, and searching them for garbage slows a short run."""
    gc.set_threshold(500_000, 2, 2)
    atexit.register(gc.freeze)
