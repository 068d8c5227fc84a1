from dataclasses import replace

import numpy as np
import pytest

from benchmarks.harness import scored
from tests.support import fitted, plant, quick


@pytest.fixture(scope="module")
def trained():
    return fitted(quick("ridge", "feedback.gain=0.3"))


def with_results(trained, change):
    study, sensor = trained[0], trained[1].sensor
    return sensor.replay(study.data, replace(study.visible, value=study.visible.value + change(study.visible.row)))


def test_a_typing_error_is_counted_and_kept_out_of_the_bias(trained):
    table, clean = with_results(trained, lambda row: 90 * (row == 250)), with_results(trained, lambda row: 0)
    assert table.attrs["results"]["rejected"] == 1
    np.testing.assert_allclose(table["estimate"], clean["estimate"], atol=0.1)


def test_a_lasting_shift_of_the_same_size_is_followed(trained):
    table = with_results(trained, lambda row: 90 * (row >= 230))
    assert (table["estimate"] - table["open_loop"]).iloc[-1] == pytest.approx(90, abs=0.5)


def test_intervals_cover_nine_in_ten_also_when_the_noise_triples():
    data = plant(rows=4000, noise=0.2)
    louder = np.random.default_rng(5).normal(0, 0.6, len(data.results)) * (data.results.row > 3000)
    run = scored(quick("ridge"), replace(data, results=replace(data.results, value=data.results.value + louder)))
    assert 0.87 < run.metrics["test/coverage"] < 0.93


@pytest.mark.parametrize(
    ("rows", "value", "status", "reason"),
    [
        (slice(100, 102), np.nan, "uncertain", "held over a short gap: T1"),
        (slice(100, 110), np.nan, "bad", "missing tag: T1"),
        (slice(100, 110), 50.0, "uncertain", "stale tag: T1"),
        (slice(100, 101), 99.0, "uncertain", "outside the training range: T1"),
    ],
)
def test_each_status_names_its_reason_and_passes(trained, rows, value, status, reason):
    data = plant()
    data.values[rows, 1] = value
    table = trained[1].sensor.replay(data, data.results[:0])
    assert table.loc[rows.stop - 1, ["status", "reason"]].tolist() == [status, reason]
    assert table["reason"][:7].eq("warming up").all()
    assert table["status"][[7, 99, 125]].eq("good").all()


def test_statuses_are_the_same_however_the_rows_are_cut_into_calls(trained):
    monitor, rng, values = trained[1].sensor.monitor, np.random.default_rng(0), plant().values
    for start, value in zip(range(20, 300, 35), [np.nan, 50.0, 99.0] * 3, strict=False):
        values[start : start + rng.integers(1, 12), rng.integers(3)] = value
    starts, state = np.isin(np.arange(300), [0, 150]), monitor.start()
    whole = monitor.check(monitor.start(), values, starts, 8)
    cuts = np.split(np.arange(300), np.unique(rng.integers(1, 300, 200)))
    parts = [monitor.check(state, values[rows], starts[rows], 8) for rows in cuts]
    for expected, pieces in zip(whole, zip(*parts, strict=True), strict=True):
        np.testing.assert_array_equal(np.concatenate(pieces), expected)
    assert len(set(whole[3])) > 6
