"""What Hydra's launchers call. Jobs run in a worker process, so that a job's death ends nothing else."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig

from softsensor_cli.runner.sweep.ticket import Receipt, read_receipt, ticket_path, write_receipt

_workers: list["subprocess.Popen[bytes]"] = []
"""At most one. It is kept between jobs, which spares each of them seconds of imports."""


def start_worker() -> "subprocess.Popen[bytes]":
    if not _workers or _workers[0].poll() is not None:
        command = [sys.executable, "-P", "-m", "softsensor_cli.runner.sweep.worker"]
        _workers[:] = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)]
    return _workers[0]


def stop_worker() -> None:
    while _workers:
        worker = _workers.pop()
        try:
            worker.communicate(timeout=10)  # closes its input
        except subprocess.TimeoutExpired:
            worker.kill()
            worker.wait()


@cache
def _follow(sweep: int) -> None:
    """One of joblib's processes would outlive a killed sweep, and go on with the jobs in its queue."""

    def watch() -> None:
        while os.getppid() == sweep:
            time.sleep(0.2)
        os._exit(1)

    if os.getppid() == sweep:
        threading.Thread(target=watch, daemon=True).start()


@dataclass(frozen=True)
class Supervisor:
    folder: Path
    numbers: list[int]
    """The ticket of each of the launcher's jobs."""
    sweep_process: int

    def __call__(self, config: DictConfig) -> None:
        _follow(self.sweep_process)
        path = ticket_path(self.folder, self.numbers[HydraConfig.get().job.num])
        worker = start_worker()
        assert worker.stdin and worker.stdout
        with suppress(BrokenPipeError):
            worker.stdin.write(f"{json.dumps(str(path))}\n".encode())
        if not worker.stdout.readline() and read_receipt(path) is None:
            code = worker.wait()
            cause = f"was killed by signal {-code}" if code < 0 else "was stopped"
            write_receipt(path, Receipt("killed", reason=f"its process {cause}"))
