"""Running a sweep's jobs through one of Hydra's launchers, under one parent run."""

import copy
import os
import shutil
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from datetime import datetime

from hydra.core.plugins import Plugins
from hydra.types import HydraContext
from omegaconf import DictConfig, open_dict, read_write

from softsensor_cli.errors import UserError
from softsensor_cli.runner.compose import Config
from softsensor_cli.runner.folders import open_store
from softsensor_cli.runner.overrides import literal
from softsensor_cli.runner.sweep.supervisor import Supervisor, stop_worker
from softsensor_cli.runner.sweep.ticket import Receipt, Ticket, read_receipt, ticket_path
from softsensor_cli.tracking.address import other_store
from softsensor_cli.tracking.run import TrackedRun

Told = Callable[[str, Receipt], None]
POOL_RESTARTS = 5


def _on_slurm(config: DictConfig) -> bool:
    return config.hydra.launcher._target_.endswith("SlurmLauncher")


def _check_cluster(config: Config) -> None:
    if (other_store(config["tracking"]["uri"]) or "sqlite:").startswith(("sqlite:", "file:", "/")):
        raise UserError(
            "sweep=slurm cannot log to a SQLite store: its locks are unsafe on a network file system, and jobs on "
            "several nodes would corrupt it. Set tracking.uri to an MLflow server that is backed by PostgreSQL."
        )
    if not shutil.which("sbatch"):
        raise UserError(
            "sweep=slurm needs Slurm's sbatch, which is not on PATH. Start it on a login node, or use sweep=parallel."
        )


class Launch:
    """Jobs may be added in several rounds, as a search does."""

    def __init__(self, context: HydraContext, config: DictConfig, parent: TrackedRun, told: Told) -> None:
        self.context, self.parent, self.store, self.told = context, parent, parent.store, told
        self.folder = self.store.output_dir / "sweeps" / f"{datetime.now():%Y-%m-%d_%H%M%S}_{parent.id[:8]}"
        self.folder.mkdir(parents=True)
        self.config, self.slurm_name = copy.deepcopy(config), f"softsensor-{parent.id[:8]}" * _on_slurm(config)
        with read_write(self.config.hydra), open_dict(self.config.hydra):
            self.config.hydra.sweep.update(dir=literal(str(self.folder)), subdir="")
            if self.slurm_name:
                self.config.hydra.launcher.name = self.slurm_name
        self.names: list[str] = []
        self.receipts: dict[int, Receipt] = {}

    def run(self, jobs: Sequence[tuple[str, Config]]) -> list[Receipt]:
        """Each job is its name and config. They travel as tickets, so the launcher needs no overrides."""
        numbers = range(len(self.names), len(self.names) + len(jobs))
        for number, (name, config) in zip(numbers, jobs, strict=True):
            Ticket(name, config, self.parent.id).write(ticket_path(self.folder, number))
            self.names.append(name)
        with self._watching():
            for _ in range(POOL_RESTARTS):
                left = [number for number in numbers if not read_receipt(ticket_path(self.folder, number))]
                if not left or self._launched(left):
                    break
        for number in numbers:
            if number not in self.receipts:
                self._record(number, Receipt("killed", reason="its launcher's process ended first"))
        return [self.receipts[number] for number in numbers]

    def _launched(self, numbers: list[int]) -> bool:
        """False if joblib lost a process, which takes its other jobs with it."""
        launcher = Plugins.instance().instantiate_launcher(
            hydra_context=self.context, task_function=Supervisor(self.folder, numbers, os.getpid()), config=self.config
        )
        try:
            for returned in launcher.launch([[] for _ in numbers], initial_job_idx=0):
                _ = returned.return_value  # raises what the supervisor raised
        except BrokenExecutor:
            return False
        except Exception as error:
            if not self.slurm_name:
                raise
            if not any(self.folder.glob(".submitit/*/*_submitted.pkl")):
                raise UserError(f"Slurm refused the sweep: {' '.join(str(error).split())[:500]}") from None
            self._wait_for_slurm()  # submitit gives up at the first job that dies
        return True

    def _wait_for_slurm(self) -> None:
        while subprocess.run(["squeue", "--noheader", "--name", self.slurm_name], capture_output=True).stdout.strip():
            time.sleep(1)

    @contextmanager
    def _watching(self) -> Iterator[None]:
        over = threading.Event()

        def watch() -> None:
            while not over.wait(0.3):
                self._collect()

        (watcher := threading.Thread(target=watch, daemon=True)).start()
        try:
            yield
        finally:
            over.set()
            watcher.join()
        self._collect()

    def _collect(self) -> None:
        done = {int(path.name.partition(".")[0]) for path in self.folder.glob("[0-9]*.done")}
        for number in sorted(done - self.receipts.keys()):
            if receipt := read_receipt(ticket_path(self.folder, number)):
                self._record(number, receipt)

    def _record(self, number: int, receipt: Receipt) -> None:
        self.receipts[number] = receipt
        self.told(self.names[number], receipt)

    def close(self) -> None:
        """Stop whatever still runs, and mark it so."""
        stop_worker()
        if self.slurm_name and len(self.receipts) < len(self.names):
            subprocess.run(["scancel", "--name", self.slurm_name], capture_output=True)
        for run in self.store.search("RUNNING", sweep=self.parent.id):
            self.store.end(run.info.run_id, "KILLED", "its process was killed")


@contextmanager
def launching(context: HydraContext, config: DictConfig, first: Config, name: str, told: Told) -> Iterator[Launch]:
    """The parent run, in the store of the `first` job."""
    if _on_slurm(config):
        _check_cluster(first)
    store = open_store(first)
    store.mark_abandoned()
    with TrackedRun(store, name, {"kind": "sweep"}) as parent:
        launch = Launch(context, config, parent, told)
        try:
            yield launch
        finally:
            launch.close()
