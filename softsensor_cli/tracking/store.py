"""The MLflow store: opening it safely, and finding runs in it."""

import socket
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from mlflow import MlflowClient
from mlflow.entities import Run
from mlflow.exceptions import MlflowException
from sqlalchemy import NullPool, create_engine
from sqlalchemy.exc import SQLAlchemyError

from softsensor_cli.errors import UserError
from softsensor_cli.tracking.address import STORE_FILE, other_store, sqlite_uri, without_password
from softsensor_cli.tracking.reading import Record, finished_in_sqlite

TAG = "softsensor."
"""Prefix of our tags."""
PAGE = 1000


@contextmanager
def reaching(uri: str, remedy: str = "Check that it is running and that tracking.uri is right.") -> Iterator[None]:
    """Turn a failure of the store into one message, with no password in it."""
    try:
        yield
    except (MlflowException, SQLAlchemyError) as error:
        cause = str(getattr(error.__cause__ or error, "orig", None) or error).partition("\n")[0]
        cause = "no connection" if "Max retries exceeded" in cause else without_password(cause)[:300]
        raise UserError(f"the MLflow store at {without_password(uri)} failed: {cause}. {remedy}") from None


def _client(uri: str) -> MlflowClient:
    """MLflow alone would try a database that is down for minutes."""
    if uri.startswith(("postgresql", "mysql", "mssql")):
        try:
            create_engine(uri, poolclass=NullPool).connect().close()
        except (ImportError, ValueError) as error:
            missing = isinstance(error, ImportError)
            remedy = f"Install its driver ({error})." if missing else "Check how tracking.uri is written."
            raise UserError(f"the MLflow store at {without_password(uri)} cannot be opened. {remedy}") from None
    return MlflowClient(uri)


def create_store(file: Path) -> None:
    """Workers that create one store at once would fail, and a kill midway would leave it corrupt."""
    with FileLock(file.with_name(".store.lock")):
        if not file.exists():
            with tempfile.TemporaryDirectory(dir=file.parent, prefix=".new-store-") as scratch:
                MlflowClient(sqlite_uri(Path(scratch) / STORE_FILE))
                (Path(scratch) / STORE_FILE).replace(file)


@dataclass(frozen=True)
class Store:
    uri: str
    client: MlflowClient
    experiment_id: str
    output_dir: Path

    @classmethod
    def open(cls, output_dir: Path, uri: str | None, experiment: str) -> "Store":
        """Open the store, creating it and the experiment if need be."""
        output_dir = output_dir.expanduser().absolute()
        output_dir.mkdir(parents=True, exist_ok=True)
        named = other_store(uri)
        uri = named or sqlite_uri(output_dir / STORE_FILE)
        with reaching(uri):
            if not named:
                create_store(output_dir / STORE_FILE)
            with FileLock(output_dir / ".store.lock"):
                client = _client(uri)
                found = client.get_experiment_by_name(experiment)
                if found is None:
                    # A server chooses where artifacts go; for a bare database they go under output_dir.
                    artifacts = None if uri.startswith("http") else (output_dir / "artifacts").as_uri()
                    kind = {"mlflow.experimentKind": "custom_model_development"}
                    return cls(uri, client, client.create_experiment(experiment, artifacts, kind), output_dir)
            if found.lifecycle_stage != "active":
                raise UserError(
                    f'the MLflow experiment "{experiment}" was deleted. Restore it, or set tracking.experiment.'
                )
            return cls(uri, client, found.experiment_id, output_dir)

    @classmethod
    def existing(cls, output_dir: Path, uri: str | None = None, experiment: str = "softsensor") -> "Store":
        """Open a store to read from; nothing is created."""
        if not other_store(uri) and not (output_dir / STORE_FILE).exists():
            raise UserError(f"{output_dir} holds no runs. Train first, or name the right output_dir.")
        uri = other_store(uri) or sqlite_uri(output_dir / STORE_FILE)
        with reaching(uri):
            client = _client(uri)
            found = client.get_experiment_by_name(experiment)
        if found is None:
            raise UserError(f'the store has no experiment "{experiment}". Train first, or set tracking.experiment.')
        return cls(uri, client, found.experiment_id, output_dir.absolute())

    def search(self, status: str | None = None, **tags: str) -> list[Run]:
        """The runs with this status and these values of our tags, newest first. Values must not be users' text."""
        terms = [f"tags.`{TAG}{key}` = '{value}'" for key, value in tags.items()]
        query = " and ".join([*terms, *([f"attributes.status = '{status}'"] if status else [])])
        runs: list[Run] = []
        token = None
        with reaching(self.uri):
            while True:
                page = self.client.search_runs([self.experiment_id], query, max_results=PAGE, page_token=token)
                runs += page
                if not (token := page.token):
                    return runs

    def finished(self, run_ids: Collection[str] | None = None) -> list[Record]:
        """The finished runs, or those among `run_ids`, newest first."""
        with reaching(self.uri):
            if self.uri.startswith("sqlite:"):
                records = finished_in_sqlite(self.uri, self.experiment_id)
            else:
                runs = self.search("FINISHED") if run_ids is None else map(self.client.get_run, run_ids)
                done = (run for run in runs if run.info.status == "FINISHED")
                records = [(run.info.run_id, run.data.params, run.data.metrics, run.data.tags) for run in done]
        return [record for record in records if run_ids is None or record[0] in run_ids]

    def history(self, run_id: str, metric: str) -> list[float]:
        with reaching(self.uri):
            return [
                point.value
                for point in sorted(self.client.get_metric_history(run_id, metric), key=lambda point: point.step)
            ]

    def end(self, run_id: str, status: str, reason: str = "") -> None:
        with reaching(self.uri):
            if reason:
                self.client.set_tag(run_id, f"{TAG}reason", without_password(reason)[:4000])
            self.client.set_terminated(run_id, status)

    def mark_abandoned(self) -> None:
        """Mark this machine's runs whose process is gone: it held a lock, which is now free."""
        for run in self.search("RUNNING"):
            tags = run.data.tags
            if tags.get(f"{TAG}host") != socket.gethostname() or f"{TAG}lock" not in tags:
                continue
            lock = Path(tags[f"{TAG}lock"])
            try:
                with reaching(self.uri), FileLock(lock, blocking=False):
                    if self.client.get_run(run.info.run_id).info.status == "RUNNING":
                        self.end(run.info.run_id, "KILLED", "its process was killed")
                lock.unlink(missing_ok=True)
            except (Timeout, PermissionError):
                continue

    def stopped_folder(self, job: str) -> Path | None:
        """The folder of the newest run of this job, if that run was stopped."""
        for run in self.search(job=job)[:2]:
            if run.info.status != "RUNNING":
                folder = run.data.tags.get(f"{TAG}folder")
                return Path(folder) if folder and run.info.status == "KILLED" else None
        return None

    def download(self, run_id: str, artifact: str, folder: Path) -> Path:
        with reaching(self.uri, f"Check that run {run_id} is in it and has finished."):
            return Path(self.client.download_artifacts(run_id, artifact, str(folder)))
