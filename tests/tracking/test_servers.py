"""Real servers on loopback: the MLflow UI in a browser, a served model, and a tracking server that fails."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
import requests
from playwright.sync_api import expect, sync_playwright

from benchmarks import COMMAND
from softsensor_cli import UserError, load
from softsensor_cli.runner.compose import composed
from softsensor_cli.runner.job import Job
from softsensor_cli.runner.run import run
from tests.support import EXAMPLE, EXAMPLE_DATA, free_port, listening, runs_in, softsensor, started, wait_for

NO_OUTSIDE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


def answering(port, path="health"):
    return listening(port) and requests.get(f"http://127.0.0.1:{port}/{path}", timeout=100).ok


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
def test_the_ui_shows_a_sweeps_runs_with_their_metrics(here):
    softsensor("train", "-m", *EXAMPLE_DATA, "model=ridge,pls")
    port = free_port()
    with (
        started(COMMAND, "ui", "--port", port, stdout=subprocess.PIPE, text=True) as ui,
        sync_playwright() as playwright,
    ):
        address = ui.stdout.readline().split()[2]
        wait_for(lambda: answering(port))
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=NO_OUTSIDE).new_page(
            viewport={"width": 2200, "height": 900}
        )
        page.goto(address)
        expect(page.get_by_text("sweep over model")).to_be_visible(timeout=60_000)
        for child in runs_in():
            expect(page.get_by_text(child.info.run_name)).to_be_visible()
            expect(page.get_by_text(str(child.data.metrics["test/rmse"])[:5]).first).to_be_visible()


def test_a_served_model_gives_the_open_loop_estimates(example_run):
    port, rows = free_port(), pd.read_csv(EXAMPLE / "new_tags.csv")[:40]
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    serve = ["models", "serve", "-m", example_run / "model", "--env-manager", "local", "--port", port]
    with started(sys.executable, "-m", "mlflow", *serve, env=environment, cwd=example_run.parent):
        wait_for(lambda: answering(port, "ping"))
        good, bad = (
            requests.post(
                f"http://127.0.0.1:{port}/invocations", json={"dataframe_split": table.to_dict("split")}, timeout=60
            )
            for table in (rows, rows.drop(columns="FI-104.PV"))
        )
    np.testing.assert_allclose(
        pd.DataFrame(good.json()["predictions"])["estimate"], load(example_run).predict(rows)["open_loop"]
    )
    assert bad.status_code == 400
    assert "FI-104.PV" in bad.text


def test_a_server_that_goes_down_midway_costs_no_sensor_and_no_password(here, monkeypatch):
    port = free_port()
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
    monkeypatch.setenv("MLFLOW_SERVER_ENABLE_JOB_EXECUTION", "false")
    store = ["--backend-store-uri", f"sqlite:///{here}/outputs/mlflow.db", "--workers", 1, "--port", port]
    with started(sys.executable, "-m", "mlflow", "server", *store) as server:
        wait_for(lambda: answering(port))
        monkeypatch.setenv("MLFLOW_TRACKING_URI", "")  # restored afterwards
        job = Job.build(composed([*EXAMPLE_DATA, "model=ridge", f"tracking.uri=http://me:s3cret@127.0.0.1:{port}"]))
        assert run(job).metrics["test/r2"] > 0.8

        def fail(stage, done, total):
            for process in [*psutil.Process(server.pid).children(recursive=True), server]:
                process.kill()

        with pytest.raises(UserError, match="the fitted sensor is kept in") as raised:
            run(job, progress=fail)
    assert load(str(raised.value).split("kept in ")[1].rstrip(".")).tags
    assert "s3cret" not in str(raised.value)
    assert not [file for file in here.rglob("*") if file.is_file() and b"s3cret" in file.read_bytes()]
