"""The promise behind every score, for every model, recipe and feedback that go together."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import yaml

from benchmarks.harness import scored
from softsensor_cli.data.process import Results
from tests.support import MODELS, ROOT, fitted, plant, quick

ROW, DELAY = 252, 3


def supports(name):
    config = yaml.safe_load((ROOT / "conf" / "model" / f"{name}.yaml").read_text())
    parents = [entry for entry in config.get("defaults", []) if entry in MODELS]
    inherited = (
        supports(parents[0]) if parents else yaml.safe_load((ROOT / "conf" / "train.yaml").read_text())["supports"]
    )
    return inherited | config.get("supports", {})


def tampered(data):
    """Other values for all that the estimate of ROW may not know: hidden and unarrived results, and later rows."""
    rng, results = np.random.default_rng(1), data.results
    unknown = (results.row % 2 != 0) | (results.row + DELAY > ROW)
    values = data.values.copy()
    values[ROW + 1 :] += 5 * rng.normal(size=values[ROW + 1 :].shape)
    return replace(
        data, values=values, results=Results(results.row, results.value + unknown * rng.normal(3, 2, len(results)))
    )


@pytest.mark.parametrize(
    ("model", "recipe", "feedback"),
    [
        (model, recipe, kind)
        for model in MODELS
        for recipe in supports(model)["recipe"]
        for kind in supports(model)["feedback"]
    ],
)
def test_no_estimate_depends_on_what_was_unknown_at_its_time(model, recipe, feedback):
    shorter = {"cotrain": "recipe.rounds=2 recipe.pool=3", "layerwise": "recipe.pretrain_epochs=1"}.get(recipe, "")
    overrides = quick(model, f"recipe={recipe} feedback={feedback} labels.every=2 data.window=null {shorter}")
    overrides += " min_window=8"
    tables = []
    for data in (plant(every=1), tampered(plant(every=1))):
        study, trained = fitted(overrides, data)
        tables.append(trained.sensor.replay(data, study.visible))
    pd.testing.assert_frame_equal(tables[0][: ROW + 1], tables[1][: ROW + 1], rtol=1e-9)
    assert not np.allclose(tables[0]["estimate"][ROW + 1 :], tables[1]["estimate"][ROW + 1 :], rtol=1e-9, atol=0)


def test_a_result_counts_from_the_row_at_which_it_is_known():
    data = plant()
    study, trained = fitted(quick("ridge", "feedback.gain=0.5"), data)
    moved = replace(study.visible, value=study.visible.value + 0.1 * (study.visible.row == ROW))
    difference = trained.sensor.replay(data, moved)["estimate"] - trained.sensor.replay(data, study.visible)["estimate"]
    assert difference[: ROW + DELAY].eq(0).all()
    assert difference[ROW + DELAY] == pytest.approx(0.05)


def test_a_result_that_arrives_during_the_test_is_not_fitted():
    study, _ = fitted(quick("ridge", "split.test_start=200"), plant(every=1))
    assert study.task.val.row[-1] == 200 - DELAY


def test_there_is_no_feedback_unless_it_is_known_when_results_arrive():
    run = scored(quick("ridge", "labels.delay=null"), plant())
    assert run.trained.sensor.feedback_kind == "none"
    assert "baseline/last_lab/rmse" not in run.metrics


def test_ridge_reproduces_the_protocols_reference_figures(shared, monkeypatch):
    monkeypatch.setenv("SOFTSENSOR_DATA", str(shared / "datasets"))
    metrics = scored("model=ridge data=debutanizer").metrics
    expected = {
        "open_loop/rmse": 0.101,
        "test/rmse": 0.055,
        "baseline/mean/rmse": 0.200,
        "baseline/last_lab/rmse": 0.144,
    }
    assert {key: metrics[key] for key in expected} == pytest.approx(expected, rel=0.1)
