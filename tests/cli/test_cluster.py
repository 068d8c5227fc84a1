"""A real one-node Slurm, logging to an MLflow server on PostgreSQL. `.ci/cluster` starts them and runs this."""

import os
import subprocess
from collections import Counter

import pytest

from benchmarks import COMMAND
from softsensor_cli.tracking.store import Store
from tests.support import EXAMPLE_DATA, softsensor, started, wait_for

pytestmark = pytest.mark.cluster


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    uri = os.environ["CLUSTER_TRACKING_URI"]
    return [f"tracking.uri={uri}", f"tracking.experiment={tmp_path.name}"], Store.open(tmp_path, uri, tmp_path.name)


def test_a_sweep_runs_as_a_job_array_and_is_skipped_the_second_time(cluster, tmp_path):
    place, store = cluster
    sweep = ["train", "-m", *EXAMPLE_DATA, "model=ridge,narx", "seed=0,1", "sweep=slurm", *place]
    assert "4 finished" in softsensor(*sweep).stdout
    assert len(list(tmp_path.glob("outputs/sweeps/*/.submitit/*/*_log.out"))) == 4
    assert Counter(run.data.params.get("model") for run in store.search("FINISHED")) == {"ridge": 2, "narx": 2, None: 1}
    assert "4 skipped" in softsensor(*sweep).stdout
    assert "leader" in softsensor("compare", *place).stdout


def test_stopping_the_sweep_cancels_its_jobs(cluster, tmp_path):
    place, store = cluster
    endless = ["model=narx", "train.epochs=1000000", "train.patience=1000000", "seed=0,1,2"]
    with started(COMMAND, "train", "-m", *EXAMPLE_DATA, *endless, "sweep=slurm", *place) as sweep:
        wait_for(lambda: len(list(tmp_path.glob("outputs/runs/*"))) == 2)
        sweep.terminate()
        sweep.wait()
    assert {run.info.status for run in store.search()} == {"KILLED"}
    wait_for(lambda: not subprocess.check_output(["squeue", "--noheader"]))
