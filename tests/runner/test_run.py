import json

import numpy as np
import pandas as pd
import pytest
import torch

import softsensor_cli
from softsensor_cli.runner.comparing import boards_of
from softsensor_cli.tracking.store import Store
from tests.support import EXAMPLE, TARGET, as_frame, plant, runs_in, softsensor

HOSTILE = {"T0": "=1+1", "T1": "<script>alert(1)</script>", "T2": r"$\frac{$ [bold]"}


def test_what_a_run_leaves_and_running_its_config_again(here):
    as_frame(plant()).to_csv("rows.csv", index=False)
    sensor, metrics = softsensor_cli.train(
        ["data=file", "data.path=rows.csv", "data.target=y", "labels.delay=3", "model=ssddfnn", "train.epochs=3"]
    )
    folder, [run] = (here / "outputs" / "latest").resolve(), runs_in()

    assert json.loads((folder / "metrics.json").read_text()) == metrics
    assert {key: run.data.metrics[key] for key in metrics} == metrics
    five = [
        f"{period}/{name}" for period in ("test", "val", "open_loop") for name in ("rmse", "mae", "mape", "r2", "f1")
    ]
    assert {
        *five,
        "baseline/mean/rmse",
        "baseline/last_lab/rmse",
        "baseline/linear/rmse",
        "members/rmse_std",
    } <= metrics.keys()
    assert (run.info.status, run.data.params["model"], run.data.params["train.epochs"]) == ("FINISHED", "ssddfnn", "3")
    store = Store.existing(here / "outputs")
    assert len(store.history(run.info.run_id, "curve/fit/val_loss")) == 3
    assert {file.path for file in store.client.list_artifacts(run.info.run_id)} == {
        path.name for path in folder.iterdir()
    }
    assert "fit" in torch.load(folder / "checkpoints" / "best.pt", weights_only=True)

    table = pd.read_csv(folder / "predictions.csv")
    test = table[table["split"] == "test"].dropna(subset="measured")
    assert np.sqrt(np.mean((test["estimate"] - test["measured"]) ** 2)) == pytest.approx(metrics["test/rmse"])
    for opened in (sensor, softsensor_cli.load(folder), softsensor_cli.load(run.info.run_id)):
        np.testing.assert_allclose(opened.predict(pd.read_csv("rows.csv"))["estimate"], table["estimate"], rtol=1e-6)

    softsensor("train", "--config-path", folder, "--config-name", "config")
    assert json.loads((here / "outputs" / "latest" / "metrics.json").read_text())["test/rmse"] == metrics["test/rmse"]
    [board] = boards_of(store)
    assert [(each.name, len(each.entries)) for each in board.contenders] == [("ssddfnn", 1)]


def test_dataframes_and_a_fit_for_service(here):
    tags, lab = (pd.read_csv(EXAMPLE / name) for name in ("tags.csv", "lab.csv"))
    sensor, metrics = softsensor_cli.train(
        {"model": "ridge", "data.target": TARGET, "split.test_start": "end"}, tags, lab
    )
    assert "test/rmse" not in metrics
    assert len(sensor.fitted[0]) == len(lab)
    shuffled = pd.read_csv(EXAMPLE / "new_tags.csv").iloc[:, ::-1].rename(columns=str.lower)
    pd.testing.assert_frame_equal(sensor.predict(shuffled), sensor.predict(EXAMPLE / "new_tags.csv"))


def test_names_from_a_file_stay_text_in_the_report_and_the_csv(here):
    frame = as_frame(plant(every=1)).rename(columns=HOSTILE | {"y": "<b>y</b>"})
    quick = ["model=isdae", "members=1", "train.epochs=3", "recipe.autoencoder_epochs=1", "recipe.optimal_epochs=1"]
    softsensor_cli.train(["data.target=<b>y</b>", "grades.names=[+fine,=poor]", *quick], frame)
    page = (here / "outputs" / "latest" / "report.html").read_text()
    assert "<script>" not in page
    assert "&lt;script&gt;" in page
    table = pd.read_csv(here / "outputs" / "latest" / "predictions.csv")
    assert set(table["grade"]) == {"'+fine", "'=poor"}
    assert "'=1+1" in set(table["cause"])
