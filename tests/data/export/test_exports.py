"""One made-up plant, saved in the ways that plants save it."""

import shlex

import numpy as np
import pandas as pd
import pytest

from benchmarks.harness import scored
from softsensor_cli.data.export import read_export
from softsensor_cli.data.export.options import Lab
from softsensor_cli.data.inspection import Inspection
from tests.support import TARGET

SAME = [
    "newest_first.csv",
    "overlapping.csv",
    "us_dates.csv",
    "unicode_text.txt",
    "european.csv",
    "chinese.csv",
    "long.csv",
    "report.xlsx",
    "clock_change.csv",
]


def run(shared, name, more=""):
    target = "丁烷含量" if name == "chinese.csv" else TARGET
    return scored(
        shlex.join(["data=file", f"data.path={shared / 'exports' / name}", f"data.target={target}", "model=ridge"])
        + more
    )


@pytest.mark.parametrize("name", SAME)
def test_the_estimates_are_those_of_the_clean_file(shared, name):
    np.testing.assert_allclose(run(shared, name).table["estimate"], run(shared, "clean.csv").table["estimate"])


def test_a_lab_files_results_belong_to_the_row_before_and_count_from_their_report(shared):
    data = read_export(str(shared / "exports" / "tags.csv"), TARGET, lab=Lab(str(shared / "exports" / "lab.csv")))
    lab = pd.read_csv(shared / "exports" / "lab.csv", parse_dates=["Sampled", "Reported"])
    assert data.times[data.results.row].tolist() == lab["Sampled"].dt.floor("5min").tolist()
    inside = data.results.known < len(data)
    assert data.times[data.results.known[inside]].tolist() == lab["Reported"][inside].dt.ceil("5min").tolist()
    assert len(data.tags) == 4


def test_each_fault_is_named_and_bends_nothing(shared):
    faulty, clean = (run(shared, name, " labels.delay=1h data.window=12") for name in ("faults.csv", "clean.csv"))
    notes = "\n".join(faulty.study.notes)
    for named in ("Bad Input", "30 cells of text", "No Good Data", "05:05:00", "LIC-104.OP for 51 rows", "25.1 at"):
        assert named in notes
    assert faulty.table["status"][np.isnan(faulty.study.data.values).any(axis=1)].ne("good").all()
    good = faulty.table[faulty.table["status"] == "good"].merge(clean.table, on="time")
    assert (good["estimate_x"] - good["estimate_y"]).abs().max() < 0.4


def test_inspect_finds_the_true_dead_times(shared):
    data = read_export(str(shared / "exports" / "clean.csv"), TARGET)
    leads = {line[0]: line[4] for line in Inspection.of(data, data.results).lines}
    assert (leads["TI-101.PV"], leads["FIC-102.PV"], leads["LIC-104.OP"]) == (
        "3 rows (15 min)",
        "7 rows (35 min)",
        "unclear",
    )
