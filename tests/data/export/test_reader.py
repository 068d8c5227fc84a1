import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from softsensor_cli import UserError
from softsensor_cli.data.export import files, read_export
from softsensor_cli.data.export.options import Lab
from tests.support import as_frame, fitted, plant, quick


@pytest.fixture
def read(tmp_path):
    def reading(*lines, lab=None, where=None, **options):
        (tmp_path / "tags.csv").write_text("\n".join(lines))
        (tmp_path / "lab.csv").write_text("\n".join(lab or []))
        return read_export(
            str(tmp_path / "tags.csv"), "y", lab=Lab(lab and str(tmp_path / "lab.csv"), where=where), **options
        )

    return reading


def minutes(*cells, header="time,a,y"):
    return [header, *(f"2026-03-14 10:{minute:02},{line}" for minute, line in enumerate(cells))]


def test_limits_text_markers_and_infinities_are_each_counted(read):
    data = read(
        *minutes("1,<0.05", "Shutdown,>3", "-200,", "inf,0.4", "900,", "2,1", "3,2"),
        inputs=["a"],
        missing=[-200],
        valid_range={"a": (None, 100)},
    )
    np.testing.assert_array_equal(data.values[:, 0], [1, np.nan, np.nan, np.nan, np.nan, 2, 3])
    assert data.results.value.tolist() == [0.025, 3, 0.4, 1, 2]
    for note in ("Shutdown", "1 value marked", "1 value outside", "1 cell below", "1 cell above", "4 missing values"):
        assert note in " ".join(data.notes)


@pytest.mark.parametrize("never", ["0000-01-01 00:00", "1900-01-01 00:00", "9999-12-31 00:00"])
def test_what_databases_write_for_no_time_and_no_value(read, never):
    data = read(*minutes("1,2", "-1.79e308,3", "3.4e38,1", "2,5"), f"{never},7,7", inputs=["a"])
    np.testing.assert_array_equal(data.values[:, 0], [1, np.nan, np.nan, 2])
    assert "1 line with no time dropped" in " ".join(data.notes)


def test_resampling_never_looks_ahead(read):
    data = read(*minutes("1,", "2,", "4,7", "8,", "16,9"), resample="2min")
    assert data.values[:, 0].tolist() == [1, 3, 12]
    assert [time.minute for time in data.times] == [0, 2, 4]


def test_a_retest_replaces_its_result_and_a_holding_analyser_counts_once(read):
    lab = ["Sampled,Reported,y", "2026-03-14 10:01,2026-03-14 10:04,6", "2026-03-14 10:01,2026-03-14 10:02,5"]
    data = read(*minutes("1", "3", "2", "5", "4", header="time,a"), lab=lab)
    assert (data.results.value.tolist(), data.results.known.tolist(), data.superseded.known.tolist()) == ([6], [4], [2])
    assert read(*minutes(*(f"{row**2},{row // 3}" for row in range(12)))).results.row.tolist() == [0, 3, 6, 9]


def test_results_of_several_sample_points_are_never_mixed_unasked(read):
    tags = minutes("1", "3", "2", "5", header="time,a")
    lab = minutes("Top,97", "Bottoms,2", "top,96", "Bottoms,3", header="Sampled,Sample point,y")
    with pytest.raises(UserError, match=r"data.lab.where=.\{Sample point: Top\}"):
        read(*tags, lab=lab)
    assert read(*tags, lab=lab, where={"sample point": "Top"}).results.value.tolist() == [97, 96]


def test_the_best_grade_is_never_guessed_from_the_alphabet():
    def graded(*names):
        frame = as_frame(plant(every=1))
        return read_export(frame.assign(y=np.where(frame["y"] > 10, *names)), "y", "grade")

    assert graded("Off spec", "Prime").grade_names == ("Prime", "Off spec")
    with pytest.raises(UserError, match=r"Set grades\.optimal to one of: cloudy, dark"):
        fitted(quick("isdae"), graded("dark", "cloudy"))
    assert fitted(quick("isdae", "grades.optimal=dark"), graded("dark", "cloudy"))[0].grading.optimal == 1


def test_a_dropped_period_ends_a_segment(read):
    data = read(
        *minutes(*(f"{row**2},{row}" for row in range(9))), drop_periods=[("2026-03-14 10:03", "2026-03-14 10:04")]
    )
    assert (len(data), data.starts.tolist(), data.results.value.tolist()) == (7, [0, 3], [0, 1, 2, 5, 6, 7, 8])


def test_date_and_clock_columns_offsets_and_zones(read):
    assert read("Date,Time,a,y", "14/03/2026,23:59,1,2", "15/03/2026,00:00,3,4").times[1] == pd.Timestamp("2026-03-15")
    spring = ["time,a,y", "2026-03-29 01:58,1,2", "2026-03-29 01:59,3,4", "2026-03-29 03:00,2,1"]
    assert np.diff(read(*spring, timezone="Europe/Berlin").seconds).tolist() == [60, 60]
    assert np.diff(read("time,a,y", "2026-10-25T02:59+02:00,1,2", "2026-10-25T02:00+01:00,3,4").seconds).tolist() == [
        60
    ]


@pytest.mark.parametrize("header", ["a,y", "name,a,y"])
def test_a_summary_line_below_a_table_with_no_times_is_no_row(read, header):
    lines = [f"{'x,' * ('name' in header)}{row**2},{row}" for row in range(20)]
    assert len(read(header, *lines, "Average,123.5,9.5" if "name" in header else "Average,9.5")) == 20


def test_columns_that_give_the_target_away_are_left_out_unless_named():
    frame = as_frame(plant()).assign(
        copy=lambda f: (100 * f["y"]).ffill(), other=lambda f: f["y"] ** 2, note="ok", empty=np.nan
    )
    data = read_export(frame, "y")
    assert data.tags == ("T0", "T1", "T2")
    assert all(name in " ".join(data.notes) for name in ("copy", "other", "note", "empty"))
    assert read_export(frame, "y", inputs=["t0", "copy"]).tags == ("T0", "copy")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "is empty"),
        (["time,a,y"], "no rows"),
        (minutes("1,2", header="time,a,yield"), 'no column "y". Did you mean "yield"'),
        (["time,a,y", "01/02/2026 10:00,1,2", "01/02/2026 10:01,2,3"], "data.dayfirst"),
        ([*minutes("1,2", "3,4"), "2026-03-14 10:01,5,4"], "data.duplicates"),
        ([*minutes(*(f"{row**2},{row}" for row in range(30))), "2206-03-14 10:00,1,1"], "2206-03-14 10:00:00 is far"),
        (minutes("1,good", "2,poor"), "data.target_kind=grade"),
        ([",".join(["y", *map("t{}".format, range(5001))]), ",".join(["1"] * 5002)], "limit is 5,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_in_one_way_is_refused_with_its_cause(read, lines, message):
    with pytest.raises(UserError, match=message):
        read(*lines)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda frame: frame[:1], "too few results"),
        (lambda frame: frame.assign(y=np.nan), 'no results for "y"'),
        (lambda frame: frame.assign(y=frame["y"] * 0 + 1), "one value"),
        (lambda frame: frame.assign(T0=1, T1=2, T2=3), "no tag changes"),
    ],
)
def test_data_with_nothing_to_learn_is_refused(change, message):
    with pytest.raises(UserError, match=message):
        fitted(quick("ridge"), read_export(change(as_frame(plant())), "y"))


def test_workbooks_that_unpack_to_a_huge_size_are_refused_unread(tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1000000"] = "y", 1
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(UserError, match="cells, and the limit"):
        read_export(str(tmp_path / "far.xlsx"), "y")
    monkeypatch.setattr(files, "MAX_WORKBOOK_BYTES", 10**6)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("xl/sharedStrings.xml", " " * 2 * 10**6)
    with pytest.raises(UserError, match="bytes unpacked"):
        read_export(str(tmp_path / "packed.xlsx"), "y")
