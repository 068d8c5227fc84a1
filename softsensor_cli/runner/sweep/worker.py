"""The process that runs a sweep's jobs, one after another. It reads their tickets' paths on standard input."""

import json
import os
import queue
import signal
import sys
import threading
import traceback
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from filelock import FileLock

from softsensor_cli.data.process import ProcessData
from softsensor_cli.errors import UserError, reason_of
from softsensor_cli.evaluation.metrics import ranked_by
from softsensor_cli.program import spare_the_collector, stop_on_signals
from softsensor_cli.runner.folders import open_store
from softsensor_cli.runner.job import Job, data_source
from softsensor_cli.runner.run import Placement, run
from softsensor_cli.runner.sweep.ticket import Receipt, Ticket, write_receipt
from softsensor_cli.tracking.run import TrackedRun


@lru_cache(maxsize=1)
def _data(node: str) -> ProcessData:
    return data_source({"data": json.loads(node)})[0]()


def _score(metrics: Mapping[str, float]) -> float:
    return -metrics["val/f1"] if ranked_by(metrics) == "f1" else metrics["val/rmse"]


def _attempt(ticket: Ticket, placement: Placement) -> Receipt:
    job, store = Job.build(ticket.config), open_store(ticket.config)
    data = _data(json.dumps(job.config["data"]))
    identity = job.identity(data.checksum())["job"]
    # Under a lock, so that two sweeps on one store do not both run a job.
    with FileLock(job.output_dir / ".locks" / f"job-{identity}"):
        if not job.config["rerun"] and (done := store.search("FINISHED", job=identity)):
            return Receipt("skipped", done[0].info.run_id, _score(done[0].data.metrics))
        outcome = run(job, data, placement=placement)
    return Receipt("finished", outcome.run_id, _score(outcome.metrics))


def attempt(path: Path) -> Receipt:
    ticket = Ticket.read(path)
    started: list[str] = []
    placement = Placement(ticket.name, ticket.parent, {"sweep": ticket.parent}, started.append)
    try:
        return _attempt(ticket, placement)
    except Exception as error:
        if not isinstance(error, UserError | OSError):
            traceback.print_exc()
        if not started:  # it failed on its data, and gets a run to say so
            with (
                suppress(Exception),
                TrackedRun(open_store(ticket.config), ticket.name, placement.tags, ticket.parent) as failed,
            ):
                started.append(failed.id)
                raise
        return Receipt("failed", next(iter(started), None), reason=reason_of(error))


def main() -> None:
    stop_on_signals(quiet=True)
    spare_the_collector()
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever a model prints must not be taken for an answer
    paths: queue.Queue[str] = queue.Queue()

    def listen() -> None:
        """Input ends when the sweep does, however it ends. The job in hand is then marked as stopped."""
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as source:
            for line in source:
                paths.put(json.loads(line))
        signal.raise_signal(signal.SIGTERM)
        paths.put("")  # only the main thread handles signals, and not while it waits

    threading.Thread(target=listen, daemon=True).start()
    with suppress(SystemExit):
        for path in map(Path, iter(paths.get, "")):
            write_receipt(path, attempt(path))
            print(file=answers, flush=True)
    os._exit(0)  # the run is marked; unloading PyTorch and MLflow would only keep the sweep waiting


if __name__ == "__main__":
    main()
