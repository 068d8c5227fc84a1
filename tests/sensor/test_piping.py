import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from softsensor_cli import UserError, load
from softsensor_cli.data.export import read_export
from softsensor_cli.sensor.piping import run_stream
from tests.support import EXAMPLE, TARGET, as_frame, fitted, plant, quick

FRAME = as_frame(plant(rows=80, seed=3)).assign(time=lambda frame: frame["time"] + pd.Timedelta("30D"))
HEADER, *LINES = FRAME.to_csv(index=False).splitlines()


def answer(sensor, lines, state=None):
    content = lines if isinstance(lines, bytes) else "\n".join(lines).encode()
    run_stream(sensor, io.BytesIO(content), sink := io.StringIO(), state)
    return sink.getvalue()


def streamed(sensor, lines, state=None):
    text = answer(sensor, lines, state)
    if text.startswith("{"):
        return pd.DataFrame(map(json.loads, text.splitlines()))
    return pd.read_csv(io.StringIO(text), dtype={"reason": "str", "cause": "str"}).fillna({"reason": "", "cause": ""})


def assert_same(stream, batch):
    batch = batch.assign(time=batch["time"].astype(str)) if batch["time"].dtype.kind == "M" else batch
    pd.testing.assert_frame_equal(stream.reset_index(drop=True), batch, check_dtype=False, atol=1e-4)


@pytest.fixture(scope="module")
def sensor():
    return fitted(quick("ridge", "feedback.gain=0.5"))[1].sensor


@pytest.mark.parametrize("model", ["ridge", "narx", "isdae", "auto"])
def test_a_stream_that_is_restarted_twice_equals_the_batch(model, tmp_path):
    sensor = fitted(quick(model))[1].sensor
    parts = [
        streamed(sensor, [HEADER, *LINES[rows]], tmp_path / "state")
        for rows in (slice(3), slice(3, 41), slice(41, None))
    ]
    assert_same(pd.concat(parts), sensor.predict(FRAME))


@pytest.mark.parametrize(
    "write",
    [
        lambda frame: frame.to_json(orient="records", lines=True, date_format="iso"),
        lambda frame: frame.assign(time=frame["time"].dt.as_unit("s").astype("int64")).to_json(
            orient="records", lines=True
        ),
        lambda frame: "\ufeffAn export\n\n" + frame.iloc[:, ::-1].to_csv(index=False, sep="\t", lineterminator="\r\n"),
        lambda frame: frame.assign(time=frame["time"].dt.as_unit("ms").astype("int64")).to_csv(index=False),
        lambda frame: frame.rename(columns={"time": "Sample time"}).to_csv(index=False),
        lambda frame: frame.rename(columns={"time": "Reported"}).assign(sample_id=7).to_csv(index=False),
        lambda frame: frame.to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y %H:%M"),
    ],
)
def test_other_spellings_give_the_same(sensor, write):
    assert_same(streamed(sensor, write(FRAME).encode()), sensor.predict(FRAME))


def test_rows_with_no_times_and_results_by_row_number(sensor):
    frame = FRAME.drop(columns="time")
    lines = []
    for row, cells in enumerate(frame.drop(columns="y").to_dict("records")):
        lines += [{"sampled": row - 3, "y": frame["y"][row - 3]}] if row >= 3 and row % 2 else []
        lines.append(cells)
    assert_same(streamed(sensor, map(json.dumps, lines)).drop_duplicates("time"), sensor.predict(frame))


def test_late_results_in_the_stream_equal_a_lab_file_and_the_runs_predictions(example_run):
    tags, lab = pd.read_csv(EXAMPLE / "tags.csv"), pd.read_csv(EXAMPLE / "lab.csv")
    events = [
        (line["Reported"], 0, {"sampled": line["Sampled"], TARGET: line[TARGET]}) for line in lab.to_dict("records")
    ]
    events += [(line["Timestamp"], 1, line) for line in tags.to_dict("records")]
    sensor = load(example_run)
    out = streamed(sensor, [json.dumps(line) for *_, line in sorted(events, key=lambda event: event[:2])])
    assert len(out) == len(events)
    batch = sensor.predict(EXAMPLE / "tags.csv", EXAMPLE / "lab.csv")
    assert_same(out.drop_duplicates("time"), batch)
    np.testing.assert_allclose(
        pd.read_csv(example_run / "predictions.csv")[["estimate", "lower"]], batch[["estimate", "lower"]]
    )


@pytest.mark.parametrize("zone", [None, "Europe/Berlin"])
def test_a_stream_goes_through_the_autumn_clock_change(sensor, zone):
    frame = as_frame(plant(rows=200, seed=3))
    frame["time"] = pd.date_range("2026-10-25 01:30", periods=200, freq="min", tz="Europe/Berlin").tz_localize(None)
    sensor = sensor.reading_with(timezone=zone)
    assert_same(streamed(sensor, frame.to_csv(index=False).encode()), sensor.predict(frame))


def test_resampling_gaps_flags_and_markers_equal_the_batch():
    frame = as_frame(plant(rows=900, every=9)).drop(index=range(700, 760))
    frame.loc[[650, 800], "T0"], frame.loc[820:830, "T2"] = -200, 1e6
    frame["T1 Quality"] = np.where(frame.index.isin(range(600, 620)), "Bad", "Good")
    data = read_export(frame, "y", resample="3min", missing=[-200], valid_range={"T2": (0, 100)})
    sensor = fitted(quick("ridge", "feedback.gain=0.5"), data)[1].sensor
    frame = frame[:-2]  # ends with a whole period
    assert_same(streamed(sensor, frame.to_csv(index=False).encode()).drop_duplicates("time"), sensor.predict(frame))


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("1,2", "has 2 cells"),
        ("noon,50,50,50,", "time is not understood"),
        ("01/02/26 10:00,50,50,50,", "data.dayfirst"),
        ("0000-03-01 00:04+01:00,50,50,50,", "time is not understood"),
        ("9999-12-31 00:00,50,50,50,", "time is not understood"),
        (",50,50,50,", "has no time"),
        (LINES[3], "not after the last row"),
        ("2026-03-31 00:19:30+01:00,50,50,50,", "zone"),
        ("x" * 3_000_000, "not valid CSV"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_gets_a_bad_status_and_changes_nothing(sensor, line, reason):
    out = streamed(sensor, [HEADER, *LINES[:20], line, *LINES[20:]])
    assert out["status"][20] == "bad"
    assert reason in out["reason"][20]
    assert_same(out.drop(index=20), sensor.predict(FRAME))


def test_half_a_character_and_a_historians_largest_float_do_not_end_a_stream(sensor):
    frame = FRAME.assign(time=FRAME["time"].astype(str), T1=FRAME["T1"].mask(FRAME.index == 30, 3.4e38))
    lines = frame.to_json(orient="records", lines=True).splitlines()
    out = streamed(sensor, [*lines[:9], lines[9].replace("2026", r"\ud800"), *lines[9:]])
    assert out["reason"][[9, 31]].tolist() == ["the line is not valid JSON", "held over a short gap: T1"]
    assert_same(out.drop(index=9), sensor.predict(frame))


def test_rows_that_change_their_period_midway_are_uncertain_until_the_window_is_whole_again(sensor, tmp_path):
    frame = FRAME.iloc[[*range(30), *range(31, 46, 3), *range(46, 80)]].reset_index(drop=True)
    header, *lines = frame.to_csv(index=False).splitlines()
    out = pd.concat(streamed(sensor, [header, *part], tmp_path / "state") for part in (lines[:31], lines[31:]))
    assert_same(out, batch := sensor.predict(frame))
    assert batch.index[batch["reason"].str.contains("another period")].tolist() == [32, 33, 34, 35]
    assert "good" not in set(batch["status"][32:43])
    assert batch["status"][43] == "good"


@pytest.mark.parametrize("count", [1, 4])
def test_a_mistyped_year_does_not_block_the_stream(sensor, count):
    wrong = [line.replace("2026", "2062") for line in LINES[20 : 20 + count]]
    out = streamed(sensor, [HEADER, *LINES[:20], *wrong, *LINES[20 + count :]])
    assert out["estimate"].notna().all()
    assert out["time"].iloc[-1] == str(FRAME["time"].iloc[-1])


def test_a_missing_tag_another_period_and_anothers_state_are_errors(sensor, tmp_path):
    with pytest.raises(UserError, match="lacks tags that the sensor needs: T1"):
        answer(sensor, [HEADER.replace("T1", "X"), *LINES])
    with pytest.raises(UserError, match=r"120 s apart.* 60 s"):
        answer(sensor, [HEADER, *LINES[::2]])
    answer(sensor, [HEADER, *LINES], tmp_path / "state")
    with pytest.raises(UserError, match="another sensor"):
        answer(replace(sensor, window=3), [HEADER], tmp_path / "state")
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(UserError, match="no state file"):
        answer(sensor, [HEADER, *LINES], tmp_path / "notes.txt")


CELLS = st.one_of(
    st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\n"), max_size=8),
    st.sampled_from(
        [
            "2026-03-31 00:30",
            "0001-01-01",
            "9999-12-31T23:59:59-10:00",
            "31/03/2026 00:40",
            "01/02/26",
            "1e308",
            "<1",
            "inf",
            "1" * 30,
        ]
    ),
    st.floats(),
    st.integers(),
    st.none(),
)


@given(
    st.lists(st.fixed_dictionaries({}, optional=dict.fromkeys([*FRAME, "sampled", "reported"], CELLS)), max_size=6),
    st.booleans(),
)
def test_any_lines_get_an_answer_each_and_the_stream_recovers(sensor, odd, as_json):
    good = [line | {"time": str(line["time"])} for line in FRAME.assign(sampled=None, reported=None).to_dict("records")]
    lines = [*good[:10], *odd, *good[10:]]
    text = "\n".join(map(json.dumps, lines)) if as_json else pd.DataFrame(lines, dtype=object).to_csv(index=False)
    out = streamed(sensor, text.encode())
    assert len(out) == len(lines)
    assert abs(out["estimate"].iloc[-1] - sensor.predict(FRAME)["estimate"].iloc[-1]) < 1
