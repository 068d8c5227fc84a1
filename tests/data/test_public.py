from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pandas as pd
import pytest
import yaml

from softsensor_cli.data import public, registry

CONF = Path(__file__).parents[2] / "conf"


@pytest.fixture(autouse=True)
def offline(shared, monkeypatch):
    monkeypatch.setenv("SOFTSENSOR_DATA", str(shared / "datasets"))
    monkeypatch.setattr(registry, "_download", lambda file, folder: pytest.fail(f"{file} is missing"))


def load(name, **overrides):
    keys = yaml.safe_load((CONF / "data" / f"{name}.yaml").read_text())["data"] | overrides
    del keys["window"]
    return resolve_name(keys.pop("_target_"))(**keys)


@pytest.mark.parametrize(
    ("name", "shape", "mean", "last_lab"),
    [
        ("debutanizer", (2300, 7), 0.2000, 0.1778),
        ("sru_h2s", (10081, 5), 0.05758, 0.06664),
        ("sru_so2", (10081, 5), 0.05473, 0.05615),
        ("tep", (1460, 33), 0.3006, 0.3421),
        ("gas_turbine_nox", (36733, 9), 13.95, 8.665),
        ("flotation", (3948, 21), 1.004, 0.9254),
        ("polymer_mfr", (2564, 7), 5.011, 3.559),
    ],
)
def test_each_case_has_the_baseline_errors_that_were_measured_independently(name, shape, mean, last_lab):
    case = yaml.safe_load((CONF / "experiment" / f"case_{name}.yaml").read_text())
    data, start = load(name, **case["data"]), case["split"]["test_start"]
    assert (data.values.shape, data.times, list(data.starts)) == (shape, None, [0])
    test = data.results[data.results.row >= start]
    kept = data.results[data.results.row % case["labels"]["every"] == 0]
    known = kept.row + case["labels"]["delay"]
    estimates = (kept.value[known <= start].mean(), kept.value[np.searchsorted(known, test.row, "right") - 1])
    errors = [np.sqrt(np.mean((estimate - test.value) ** 2)) for estimate in estimates]
    assert errors == pytest.approx([mean, last_lab], rel=5e-4)


def test_no_analyser_value_is_an_input():
    assert not {"CO", "NOX", "Unnamed: 0"} & set(load("gas_turbine_nox").tags)
    assert not any("Concentrate" in tag for tag in load("flotation").tags)


def test_the_transposed_tep_run_lines_up_with_the_other():
    data = load("tep")
    first, second = np.split(data.values, data.starts[1:])
    assert len(first) == 960
    assert (np.abs(first.mean(axis=0) - second.mean(axis=0)) < first.std(axis=0)).all()


def test_tep_faults_are_segments_and_the_sticking_valve_shakes_its_three_tags():
    data = load("tep_faults")
    grades = [set(part) for part in np.split(data.results.value, data.starts[1:])]
    assert (list(data.starts), grades) == ([0, 960, 1120, 1920, 2080], [{0}, {0}, {1}, {0}, {1}])
    valve = load("tep_faults", fault=14)
    shaking = valve.values[1120:].std(axis=0) / valve.values[:1120].std(axis=0)
    assert {valve.tags[tag] for tag in shaking.argsort()[-3:]} == {"XMEAS 9", "XMEAS 21", "XMV 10"}


def test_polyethylene_has_a_segment_for_each_product():
    data = load("polyethylene")
    assert (list(data.starts), data.values.shape) == ([0, 83, 173], (313, 12))
    np.testing.assert_array_equal(load("polyethylene", product=7501).values, data.values[83:173])


def test_polymer_keeps_its_month_first_times_its_blanks_and_its_gaps():
    data = load("polymer_mfr")
    assert data.times[0] == pd.Timestamp("2018-04-05 19:45")
    assert data.period == 7200 and (np.diff(data.seconds) > 0).all()
    assert np.diff(data.seconds).argmax() + 1 in data.starts
    assert np.isnan(data.values[:, 0]).sum() == 78


def test_interpolated_values_are_told_from_held_ones():
    values = np.array([1.0, 1.2, 1.4, 1.4, 1.4, 2.125, 1.9100000000000001])
    assert np.flatnonzero(public.interpolated(values)).tolist() == [1, 5]
