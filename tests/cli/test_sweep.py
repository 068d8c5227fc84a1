import re
import signal
import subprocess
import sys
from collections import Counter

import pandas as pd
import psutil
import pytest

from benchmarks import COMMAND
from tests.support import EXAMPLE_DATA, runs_in, softsensor, started, wait_for

SWEEP = ["train", "-m", *EXAMPLE_DATA]
ENDLESS = ["model=narx", "train.patience=1000000"]


def statuses():
    return {run.info.run_name: run.info.status for run in reversed(runs_in())}


def test_a_sweep_goes_on_past_a_failure_skips_what_is_done_and_is_compared(here):
    sweep = [*SWEEP, "model=ridge,pls", "labels.fraction=0.5,1.0,0.001"]
    done = softsensor(*sweep, ok=False)
    assert "4 finished, 2 failed" in done.stderr
    assert "leader" in done.stdout
    [parent], runs = runs_in(sweeps=True), runs_in()
    assert {run.data.tags["mlflow.parentRunId"] for run in runs} == {parent.info.run_id}
    assert statuses()["model=pls labels.fraction=0.5"] == "FINISHED"
    assert all("too few results" in run.data.tags["softsensor.reason"] for run in runs if run.info.status == "FAILED")

    assert "4 skipped" in softsensor(*sweep[:-1], "labels.fraction=0.5,1.0").stdout
    assert len(runs_in()) == 6

    softsensor("compare", "--out", "board.csv")
    board = pd.read_csv("board.csv").query("kind == 'model'")
    assert board["task"].nunique() == 2
    assert sorted(board["test/rmse"]) == pytest.approx(
        sorted(run.data.metrics["test/rmse"] for run in runs if run.data.metrics)
    )
    softsensor("compare", "--out", "board.html")
    assert (here / "board.html").read_text().count("<img") == 5


def test_a_killed_job_is_marked_and_the_others_go_on(here):
    with started(COMMAND, *SWEEP, *ENDLESS, "train.epochs=1000000,2", stdout=subprocess.PIPE, text=True) as sweep:
        wait_for(lambda: list(here.glob("outputs/runs/*/checkpoints")))
        [worker] = psutil.Process(sweep.pid).children()
        worker.kill()
        assert "killed by signal 9" in sweep.communicate()[0]
    assert sweep.returncode == 1
    assert statuses() == {"train.epochs=1000000": "KILLED", "train.epochs=2": "FINISHED"}


@pytest.mark.parametrize("launcher", [[], ["sweep=parallel", "sweep.workers=2"]], ids=["serial", "parallel"])
def test_a_terminated_sweep_leaves_nothing_running(here, launcher):
    with started(
        COMMAND, *SWEEP, *ENDLESS, "train.epochs=1000000", "seed=0,1,2", *launcher, stderr=subprocess.PIPE, text=True
    ) as sweep:
        wait_for(lambda: list(here.glob("outputs/runs/*/checkpoints")))
        sweep.send_signal(signal.SIGTERM)
        assert "Traceback" not in sweep.communicate()[1]  # which returns when no process holds the pipe
    assert {run.info.status for run in runs_in() + runs_in(sweeps=True)} == {"KILLED"}


def test_a_sweep_killed_midway_and_started_again_does_each_job_once(here):
    sweep = [*SWEEP, "model=ridge", "seed=range(6)", "sweep=parallel", "sweep.workers=2"]
    with started(COMMAND, *sweep):
        wait_for(lambda: len(list(here.glob("outputs/runs/*"))) >= 4)
    assert "skipped" in softsensor(*sweep, fresh=True).stdout  # a forked one would wait for joblib's processes
    runs = runs_in()
    assert Counter(run.info.run_name for run in runs if run.info.status == "FINISHED") == {
        f"seed={seed}": 1 for seed in range(6)
    }
    assert {run.info.status for run in runs} <= {"FINISHED", "KILLED"}
    wait_for(
        lambda: (
            not [
                p
                for p in psutil.process_iter(["cwd", "cmdline"])
                if p.info["cwd"] == str(here) and "-P" in p.info["cmdline"]
            ]
        ),
        20,
    )


def test_eight_workers_that_start_at_once_on_a_new_store_lose_no_run(tmp_path):
    """They are forked after the imports, so that they really reach the store together."""
    code = f"""
import multiprocessing, softsensor_cli, softsensor_cli.runner.run, mlflow.pyfunc, mlflow.store.tracking.sqlalchemy_store
def work(seed): softsensor_cli.train([*{EXAMPLE_DATA}, "model=ridge", f"seed={{seed}}"])
multiprocessing.get_context("fork").Pool(8).map(work, range(8), 1)
"""
    softsensor("-c", code, command=sys.executable, cwd=tmp_path)
    assert sorted((run.data.params["seed"], run.info.status) for run in runs_in(tmp_path / "outputs")) == [
        (str(seed), "FINISHED") for seed in range(8)
    ]


def test_a_search_names_the_trial_that_is_best_on_validation(here):
    done = softsensor("train", *EXAMPLE_DATA, "model=ridge", "sweep=optuna", "sweep.trials=3")
    runs = runs_in()
    assert len({run.data.params["model.alpha"] for run in runs}) == 3
    best = min(runs, key=lambda run: run.data.metrics["val/rmse"]).info.run_name
    assert re.search("Best for .*: (.*)", done.stdout)[1] == (best if "=" in best else "the default settings")


def test_slurm_refuses_a_sqlite_store(here):
    assert "unsafe on a network file system" in softsensor(*SWEEP, "model=ridge", "sweep=slurm", ok=False).stderr
