"""Small plants, quick fits, and real processes for the tests."""

import multiprocessing
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from scipy.signal import lfilter

from benchmarks import COMMAND
from benchmarks.harness import MODELS as MODELS
from benchmarks.harness import studied
from softsensor_cli.data.process import ProcessData, Results, even_times
from softsensor_cli.recipes.assemble import train_sensor
from softsensor_cli.training.context import Context

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "data" / "example"
TARGET = "C4 (wt%)"
EXAMPLE_DATA = [
    "data=file",
    f"data.path={EXAMPLE / 'tags.csv'}",
    f"data.lab.path={EXAMPLE / 'lab.csv'}",
    f"data.target={TARGET}",
]
PRELOADED = ["softsensor_cli.runner.run", "mlflow.pyfunc", "mlflow.store.tracking.sqlalchemy_store", "torch", __name__]
QUICK = "data=file data.window=8 min_window=1 labels.delay=3 train.epochs=2 train.epoch_steps=3 members=2"
SMALL = {
    "auto": "recipe.folds=2 +model.candidates.gpfir.model.steps=3 "
    "+model.candidates.trees.model.trees=5 +model.candidates.trees_on_changes.model.trees=5",
    "gpfir": "model.steps=5",
    "trees": "model.trees=10",
    "isdae": "recipe.autoencoder_epochs=2 recipe.optimal_epochs=2 recipe.fewest_optimal=3",
    "sdae": "recipe.autoencoder_epochs=2 recipe.optimal_epochs=2 recipe.fewest_optimal=3",
}


def quick(model, more=""):
    return f"{QUICK} model={model} {SMALL.get(model, '')} {more}"


def plant(rows=300, tags=3, every=2, seed=0, noise=0.05):
    """Minute data whose target is twice the first tag two rows ago, less the second tag."""
    rng = np.random.default_rng(seed)
    x = lfilter([1], [1, -0.7], rng.normal(size=(rows, tags)), axis=0)
    y = 10 + 2 * x[np.maximum(np.arange(rows) - 2, 0), 0] - x[:, 1 % tags] + noise * rng.normal(size=rows)
    results = Results.from_column(np.where(np.arange(rows) % every == 0, y, np.nan))
    return ProcessData(
        tuple(f"T{tag}" for tag in range(tags)), 50 + x, "y", results, **even_times("2026-03-01", 60, rows)
    )


def as_frame(data):
    frame = pd.DataFrame(data.values, columns=data.tags)
    frame[data.target] = pd.Series(data.results.value, data.results.row)
    frame.insert(0, "time", data.times)
    return frame


def fitted(overrides, data=None, **context):
    """The study and the trained sensor, with no tracking."""
    job, study = studied(overrides, data or plant())
    settings = job.settings
    context = Context(settings.train, settings.members, **context)
    return study, train_sensor(study, job.model, job.recipe, settings, context, job.config["supports"]["needs_lags"])


def _main(arguments, folder, environment, streams):
    from softsensor_cli.cli import main

    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for number, file in enumerate(streams, 1):
        os.dup2(os.open(file, os.O_WRONLY), number)
    sys.argv = ["softsensor", *arguments]
    main()


def _forked(arguments, cwd="."):
    """The command in a process that starts with its libraries imported, which spares each test seconds."""
    (context := multiprocessing.get_context("forkserver")).set_forkserver_preload(PRELOADED)
    with tempfile.NamedTemporaryFile("r") as out, tempfile.NamedTemporaryFile("r") as err:
        place = (Path(cwd).absolute(), dict(os.environ), (out.name, err.name))
        (process := context.Process(target=_main, args=(arguments, *place))).start()
        process.join(280)
        process.kill()
        return subprocess.CompletedProcess(arguments, process.exitcode, out.read(), err.read())


def softsensor(*arguments, ok=True, command=COMMAND, fresh=False, **options):
    """Run the command. It must succeed, or with `ok=False` fail, and never show a traceback."""
    arguments = list(map(str, arguments))
    if command == COMMAND and options.keys() <= {"cwd"} and not fresh:
        done = _forked(arguments, **options)
    else:
        done = subprocess.run([command, *arguments], capture_output=True, text=True, timeout=280, **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    return done


@contextmanager
def started(*command, **options):
    """A process that is killed afterwards, with all that it started."""
    process = subprocess.Popen(list(map(str, command)), start_new_session=True, **options)
    try:
        yield process
    finally:
        if process.poll() is None:
            for each in [*psutil.Process(process.pid).children(recursive=True), process]:
                each.kill()
        process.wait()


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def runs_in(output_dir="outputs", sweeps=False):
    """The store's runs, as they stand; sweeps' own runs only if asked for."""
    from softsensor_cli.tracking.store import Store

    runs = Store.open(Path(output_dir), None, "softsensor").search()
    return [run for run in runs if ("softsensor.kind" in run.data.tags) == sweeps]
