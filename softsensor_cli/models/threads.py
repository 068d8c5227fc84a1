"""How many threads our own parallel work may use."""

import os

from numba import config


def thread_count() -> int:
    """Follow OMP_NUM_THREADS, through which launchers share the cores between their workers."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(int(limit), 1) if limit.isdecimal() else getattr(config, "NUMBA_NUM_THREADS", 1)
