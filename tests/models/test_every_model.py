"""One suite of checks that runs on every model."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from softsensor_cli import UserError, load
from softsensor_cli.sensor.stream import Stream
from tests.support import MODELS, fitted, plant, quick


@pytest.mark.parametrize("model", MODELS)
def test_saved_repeated_and_streamed_estimates_are_the_scored_ones(model, tmp_path):
    study, trained = fitted(quick(model))
    data, results = study.data, study.visible
    expected = trained.sensor.replay(data, results)
    trained.sensor.save(tmp_path)
    pd.testing.assert_frame_equal(load(tmp_path).replay(data, results), expected, check_exact=True)
    pd.testing.assert_frame_equal(fitted(quick(model))[1].sensor.replay(data, results), expected, check_exact=True)

    stream, rows = Stream(load(tmp_path)), []
    for row in range(len(data)):
        due = results[results.known == row]
        arrivals = list(zip(due.known.tolist(), due.row.tolist(), due.value.tolist(), strict=True))
        rows.append(
            pd.DataFrame(stream.advance(data.values[[row]], data.seconds[[row]], np.array([row == 0]), arrivals))
        )
    pd.testing.assert_frame_equal(
        pd.concat(rows, ignore_index=True), expected.drop(columns="time"), atol=1e-4, check_dtype=False
    )


@pytest.mark.parametrize("model", MODELS)
def test_constant_and_duplicate_tags_and_more_tags_than_results(model):
    data = plant(rows=150, tags=40, every=3)
    data.values[:, 5], data.values[:, 6] = 7.0, data.values[:, 0]
    study, trained = fitted(quick(model), data)
    estimates = trained.sensor.replay(data, study.visible)["estimate"]
    assert estimates.between(data.results.value.min() - 30, data.results.value.max() + 30).all()


@pytest.mark.parametrize("model", ["ridge", "ssddfnn", "gpfir", "lwpls"])
@pytest.mark.parametrize("unit", [1e12, 1e-12])
def test_units_do_not_matter(model, unit):
    data = plant()
    other = replace(data, values=data.values * unit, results=replace(data.results, value=data.results.value * unit))
    (study, trained), (other_study, other_trained) = fitted(quick(model), data), fitted(quick(model), other)
    expected = trained.sensor.replay(data, study.visible)["estimate"]
    np.testing.assert_allclose(
        other_trained.sensor.replay(other, other_study.visible)["estimate"] / unit, expected, rtol=1e-3
    )


@pytest.mark.parametrize(
    ("overrides", "data", "message"),
    [
        (quick("gscopls"), plant(tags=1), "at least 2 tags"),
        (quick("gscopls"), plant(every=20), "each of its 10 folds, and there are 9"),
        (quick("tscnn", "window=4"), plant(), "window=4 is too short"),
        (quick("isdae", "window=2880"), plant(), "111,983,040 weights or more, and the limit"),
        (quick("tscnn", "window=2880"), plant(tags=100), "the limit is 100,000,000"),
        (quick("narx", "window=2880 model.width=100 members=256"), plant(), "Lower window or members"),
        (quick("isdae", "grades.limits=[10,1000]"), plant(), r"a grade has no training rows \(.*: 0\)"),
        (quick("isdae", "grades.limits=[11,10]"), plant(), r"must rise. Try \[10.0, 11.0\]"),
        (quick("isdae", "recipe.fewest_optimal=50"), plant(), r"only \d+ of 84 training results"),
        (quick("narx", "train.learning_rate=1e30"), plant(), "training diverged"),
        (quick("ridge", "feedback=bias labels.delay=null"), plant(), "needs to know when results arrive"),
    ],
)
def test_what_a_model_cannot_do_is_refused_with_what_it_needs(overrides, data, message):
    with pytest.raises(UserError, match=message):
        fitted(overrides, data)
