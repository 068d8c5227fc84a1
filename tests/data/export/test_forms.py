"""Any table, written in any supported form, reads back equal; and no damage ends in anything but a message."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from softsensor_cli import UserError
from softsensor_cli.data.export import layout, read_export
from tests.support import as_frame, plant

DATES = [
    "%Y-%m-%d %H:%M:%S",
    "%Y-%m-%dT%H:%M",
    "%d.%m.%Y %H:%M",
    "%m/%d/%Y %I:%M %p",
    "%d/%m/%y %H:%M",
    "%d-%b-%y %H:%M:%S",
    "%Y/%m/%d %H:%M",
]
NAMES = ["TI-101.PV", "Flow, t/h", "=SUM(A1)", "塔顶温度", "Druck (°C)", "1.10", "NO", 'a "b"', "x;y"]


@st.composite
def tables(draw):
    rng, rows = np.random.default_rng(draw(st.integers(0, 99))), draw(st.integers(15, 40))
    names = draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=4, unique=True))
    values = (rng.normal(size=(rows, len(names) + 1)) * 10.0 ** draw(st.integers(-1, 5))).round(4)
    values[1:, 1:][rng.random((rows - 1, len(names))) < 0.1] = np.nan
    frame = pd.DataFrame(values, columns=[*names, "quality y"])
    frame.insert(
        0, "Time", pd.date_range("2026-03-14 20:00", periods=rows, freq=draw(st.sampled_from(["1min", "5min", "7h"])))
    )
    return frame


def assert_reads_back(path, frame, **options):
    data, tags = read_export(str(path), "quality y", **options), list(frame.columns[1:-1])
    assert data.times.tolist() == frame["Time"].tolist()
    np.testing.assert_allclose(pd.DataFrame(data.values, columns=data.tags)[tags], frame[tags], rtol=1e-12)
    np.testing.assert_allclose(data.results.value, frame["quality y"].dropna(), rtol=1e-12)


@settings(max_examples=80)
@given(
    frame=tables(),
    marks=st.sampled_from([",.", ";,", ";.", "\t.", "\t,", "|.", ",,"]),
    dates=st.sampled_from(DATES),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    title=st.sampled_from(["", "Plant 3 export\n", "Report\n\nmade on Monday\n"]),
    end=st.sampled_from(["\n", "\r\n", "\n\n"]),
    order=st.sampled_from([1, -1]),
    long=st.booleans(),
)
def test_delimited_text(tmp_path_factory, frame, marks, dates, encoding, title, end, order, long):
    written = frame.melt("Time", var_name="Tag", value_name="Value") if long else frame
    text = title + written[::order].to_csv(
        index=False, sep=marks[0], decimal=marks[1], date_format=dates, lineterminator=end
    )
    (path := tmp_path_factory.mktemp("forms") / "export.csv").write_bytes(text.encode(encoding))
    assert_reads_back(path, frame)


@pytest.mark.parametrize("late", ["5", "5.5", "Shutdown"])
def test_a_large_files_last_lines_may_differ_from_its_start(tmp_path, monkeypatch, late):
    frame = as_frame(plant()).assign(T1=lambda f: f["T1"].round().astype(int).astype(object), T3=None)
    frame.loc[290, ["T0", "T1", "T3"]] = np.nan, late, 1.5
    text = frame.to_csv(index=False, na_rep="").replace(f",,{late}", f",{late},{late}")
    (path := tmp_path / "export.csv").write_text(text)
    whole = read_export(str(path), "y", inputs=["T0", "T1", "T3"])
    monkeypatch.setattr(layout, "HEAD_BYTES", 2000)
    np.testing.assert_array_equal(read_export(str(path), "y", inputs=["T0", "T1", "T3"]).values, whole.values)
    np.testing.assert_array_equal(whole.values[290], [*[pd.to_numeric(late, errors="coerce")] * 2, 1.5])


@settings(max_examples=10)
@given(frame=tables(), corner=st.integers(0, 3))
def test_workbooks_parquet_and_several_files(tmp_path_factory, frame, corner):
    folder, frame = tmp_path_factory.mktemp("forms"), frame.rename(columns={"=SUM(A1)": "sum"})
    frame.to_excel(folder / "a.xlsx", index=False, startrow=corner, startcol=corner)
    frame.set_index("Time").to_parquet(folder / "a.parquet")
    frame[:10].to_csv(folder / "part 2.csv", index=False)
    frame[7:].iloc[:, ::-1].to_csv(folder / "part 1.csv", index=False)
    for name in ("a.xlsx", "a.parquet", "part *.csv"):
        assert_reads_back(folder / name, frame)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_damaged_files_are_read_or_refused(tmp_path, suffix):
    frame, rng, path = (
        as_frame(plant(rows=25)).round({"T0": 2, "T1": 2}),
        np.random.default_rng(0),
        tmp_path / f"export.{suffix}",
    )
    getattr(frame, {"csv": "to_csv", "xlsx": "to_excel", "parquet": "to_parquet"}[suffix])(path, index=False)
    whole, outcomes = path.read_bytes(), set()
    pieces = [b"", b",", b";", b'"', b"\n", b"\r", b"\0", b"\xff", b"e999", b"-", b":", b"99", b" ", b"y", b"+01:00"]
    for _ in range(100 if suffix == "csv" else 40):
        content = whole
        for at in rng.integers(0, len(whole) // rng.choice([1, 15]), rng.integers(1, 6)):
            content = (
                content[:at]
                + pieces[rng.integers(len(pieces))]
                + content[at + rng.choice([0, 1, 30, 3000], p=[0.4, 0.4, 0.15, 0.05]) :]
            )
        path.write_bytes(content)
        try:
            data = read_export(str(path), "y")
        except UserError:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            assert not np.isinf(data.values).any()
            assert data.seconds is None or (np.diff(data.seconds) > 0).all()
    assert "refused" in outcomes
