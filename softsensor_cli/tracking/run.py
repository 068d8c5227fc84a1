"""One MLflow run, which ends with the status that it earned."""

import platform
import socket
import time
import uuid
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from types import TracebackType
from typing import Any

from filelock import FileLock
from mlflow.entities import Metric, Param, RunTag

from softsensor_cli.errors import UserError, reason_of
from softsensor_cli.tracking.store import TAG, Store, reaching
from softsensor_cli.training.context import Journal

PACKAGES = ("softsensor-cli", "torch", "numpy", "pandas", "scikit-learn", "scipy", "numba", "hydra-core", "mlflow")
CURVE_SECONDS = 10.0


class TrackedRun:
    """A context manager. While the run lives it holds a file lock, by which others can tell that it died."""

    def __init__(self, store: Store, name: str, tags: dict[str, str], parent: str | None = None) -> None:
        self.store, self.name = store, name
        self.lock = FileLock(store.output_dir / ".locks" / uuid.uuid4().hex)
        ours = tags | {"host": socket.gethostname(), "lock": self.lock.lock_file}
        self.tags = {TAG + key: value for key, value in ours.items()} | {"mlflow.source.name": "softsensor train"}
        if parent:
            self.tags["mlflow.parentRunId"] = parent
        self.kept: Path | None = None
        """The fitted sensor, once it is safely on disk."""
        self._sent: dict[str, int] = {}
        self._next_update = time.monotonic() + CURVE_SECONDS

    def __enter__(self) -> "TrackedRun":
        self.lock.acquire()
        with reaching(self.store.uri):
            run = self.store.client.create_run(self.store.experiment_id, tags=self.tags, run_name=self.name)
        self.id: str = run.info.run_id
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        try:
            if error is None:
                with self._reaching():
                    self.store.client.set_terminated(self.id, "FINISHED")
                return
            with suppress(UserError):  # if the store is what failed, the next command marks the run
                if isinstance(error, Exception):
                    self.store.end(self.id, "FAILED", reason_of(error))
                else:
                    self.store.end(self.id, "KILLED", "interrupted")
        finally:
            self.lock.release()
            Path(self.lock.lock_file).unlink(missing_ok=True)

    def _reaching(self) -> Any:
        if self.kept is None:
            return reaching(self.store.uri)
        return reaching(self.store.uri, f"The run is not fully logged, but the fitted sensor is kept in {self.kept}.")

    def describe(self, parameters: dict[str, Any], folder: Path) -> None:
        versions = {f"version.{name}": version(name) for name in PACKAGES} | {
            "version.python": platform.python_version()
        }
        with self._reaching():
            self.store.client.log_batch(
                self.id,
                params=[Param(key, str(value)[:6000]) for key, value in parameters.items()],
                tags=[RunTag(key, value) for key, value in (versions | {f"{TAG}folder": str(folder)}).items()],
            )

    def keep_up(self, journal: Journal) -> None:
        """Send the curves so far, now and then. Training goes on if the store is down."""
        if time.monotonic() > self._next_update:
            self._next_update = float("inf")
            with suppress(UserError), self._reaching():
                self._send_curves(journal)
                self._next_update = time.monotonic() + CURVE_SECONDS

    def _send_curves(self, journal: Journal) -> None:
        now = int(time.time() * 1000)
        points = [
            Metric(f"curve/{name}", value, now, step)
            for name, curve in journal.curves.items()
            for step, value in list(enumerate(curve, 1))[self._sent.get(name, 0) :]
        ]
        self.store.client.log_batch(self.id, metrics=points)
        self._sent = {name: len(curve) for name, curve in journal.curves.items()}

    def sum_up(self, metrics: dict[str, int], files: list[Path]) -> None:
        """For a sweep's own run."""
        with self._reaching():
            self.store.client.log_batch(
                self.id, [Metric(key, value, int(time.time() * 1000), 0) for key, value in metrics.items()]
            )
            for file in files:
                self.store.client.log_artifact(self.id, str(file))

    def finish(self, metrics: dict[str, float], journal: Journal, folder: Path, model_module: str) -> None:
        """Log the scores and everything in the run folder, with an MLflow model added to it."""
        from softsensor_cli.tracking.pyfunc import save_model

        save_model(folder / "sensor", folder / "model", model_module)
        now = int(time.time() * 1000)
        with self._reaching():
            self._send_curves(journal)
            self.store.client.log_batch(
                self.id,
                metrics=[Metric(key, value, now, 0) for key, value in metrics.items()],
                tags=[RunTag(f"found.{key}", text[:4000]) for key, text in journal.findings.items()],
            )
            self.store.client.log_artifacts(self.id, str(folder))
