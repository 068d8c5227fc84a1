import runpy
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from softsensor_cli.data.simulators import coal, column, debutanizer, kiln, lfsr, propylene

ROOT = Path(__file__).parents[2]
COLUMNS = {
    "debutanizer": (debutanizer.COLUMN, (10, 0.35, 8.5, 3.5, 0.25, 2.3)),
    "propylene": (propylene.COLUMN, (10, 0.75, 105, 7.4, 0.93, 1.15)),
}
KILN = (88.9, 4.85, 880, 2.78, 62, 3.8, 1, 1)
STEP = 2000


def config(name):
    return yaml.safe_load((ROOT / "conf" / "data" / f"{name}_sim.yaml").read_text())


def simulate(name, **overrides):
    keys = config(name)["data"] | overrides
    del keys["window"]
    return resolve_name(keys.pop("_target_"))(**keys)


def operate(kind, design, **factors):
    """Steady inputs, of which the named ones change by a factor at row STEP."""
    after = np.arange(STEP + 400) >= STEP
    levels = zip(kind._fields, design, strict=True)
    return kind(*(level * np.where(after, factors.get(name, 1.0), 1.0) for name, level in levels))


def dead_time_and_sign(steady, stepped):
    change = (stepped - steady)[STEP:]
    return np.argmax(np.abs(change) > 1e-3 * np.abs(change).max()), np.sign(change[-1])


@pytest.mark.parametrize("name", ["debutanizer", "propylene", "lfsr", "kiln", "coal"])
@pytest.mark.parametrize("rows", [13, 500])
def test_is_seeded_and_of_any_length(name, rows):
    data, again, other = (simulate(name, rows=rows, seed=seed) for seed in (0, 0, 1))
    assert data.checksum() == again.checksum() != other.checksum()
    assert data.simulated and data.values.shape == (len(data.times), len(data.tags)) and len(data) == rows
    assert np.isfinite(data.values).all() and (data.results.value > 0).all()


@pytest.mark.parametrize("name", ["debutanizer", "propylene", "lfsr", "kiln"])
def test_the_window_explains_most_of_the_target_and_more_than_the_current_row(name):
    data = simulate(name)
    rows, y = data.results.row, data.results.value
    train = rows < 0.7 * len(data)

    def r2(window):
        x = data.values[np.maximum(rows[:, None] - np.arange(window), 0)].reshape(len(rows), -1)
        model = make_pipeline(StandardScaler(), Ridge(100)).fit(x[train], y[train])
        return model.score(x[~train], y[~train])

    assert r2(config(name)["data"]["window"]) > max(0.8, r2(1) + 0.05)


@pytest.mark.parametrize("name", COLUMNS)
def test_a_column_accounts_for_all_it_is_fed_during_an_upset(name):
    design, levels = COLUMNS[name]
    run = operate(column.Operation, levels, feed=1.05, feed_light=1.03, reflux=0.95)
    response, upset = column.distil(design, run), slice(STEP, STEP + 10)
    for amount, net_flow in (
        (response.holdup, run.feed - response.distillate - response.bottoms),
        (response.holdup * response.light, run.feed * run.feed_light - response.light_out),
    ):
        gained = amount[STEP + 9].sum() - amount[STEP - 1].sum()
        assert gained == pytest.approx(net_flow[upset].sum() * design.row_minutes, abs=1e-8)


def test_at_total_reflux_the_separation_is_fenskes():
    design = debutanizer.COLUMN._replace(control_gain=0.0)
    x = column.distil(design, operate(column.Operation, (0, 0.5, 10, 0, 0, 1.5))).light[-1]
    assert x[-1] / (1 - x[-1]) / (x[0] / (1 - x[0])) == pytest.approx(1.5 ** (design.stages - 1))


def test_pentane_boils_where_the_tables_say():
    assert column.bubble_point(0, np.array([1.013, 5.93]), 2.3, 36.1) == pytest.approx([36.1, 100], abs=1.5)


@pytest.mark.parametrize(
    ("name", "target", "moved", "rows", "sign"),
    [
        ("debutanizer", debutanizer.butane, "feed_light", debutanizer.RUNDOWN_ROWS, 1),
        ("debutanizer", debutanizer.butane, "draw", debutanizer.RUNDOWN_ROWS, -1),
        ("propylene", propylene.propane, "reflux", propylene.SAMPLE_LINE_ROWS, -1),
        ("propylene", propylene.propane, "draw", propylene.SAMPLE_LINE_ROWS, 1),
    ],
)
def test_column_steps(name, target, moved, rows, sign):
    design, levels = COLUMNS[name]
    runs = (operate(column.Operation, levels, **{moved: factor}) for factor in (1, 1.03))
    delay, direction = dead_time_and_sign(*(target(column.distil(design, run)) for run in runs))
    assert rows <= delay <= rows + 3 and direction == sign


def test_a_shift_register_runs_through_every_state_but_zero():
    bits = lfsr.shift_register(7, 6, state=1, count=127 + 6)
    states = {tuple(bits[start : start + 7]) for start in range(127)}
    assert len(states) == 127 and (0,) * 7 not in states


def test_the_difference_equation_by_hand():
    step, rest = 1.0 * (np.arange(9) >= 3), np.zeros(9)
    assert lfsr.respond(step, rest)[4:8] == pytest.approx([0, 0.6, 0.9, 1.05 + 0.18 / 1.81])
    assert lfsr.respond(rest, step)[5:7] == pytest.approx([0, 0.5 * np.tanh(1)])


def test_the_kiln_lines_heat_balance_closes():
    run = operate(kiln.Operation, KILN, kiln_coal=1.03)
    line = kiln.burn(run)
    fuel = kiln.COAL_HEAT * (line.calciner_coal + run.kiln_coal)
    exhaust = (run.air + run.meal - line.clinker) * kiln.GAS_CP * kiln.EXHAUST_SHARE * line.calciner_c
    unrecovered = line.clinker * kiln.SOLID_CP * line.zone_c - run.air * kiln.GAS_CP * line.air_c
    spent = exhaust + unrecovered + line.clinker * kiln.CALCINATION_HEAT + kiln.SHELL_LOSS * line.zone_c
    assert fuel[-1] == pytest.approx(spent[-1], rel=1e-5)
    assert 3.0 < fuel[-1] / line.clinker[-1] < 3.6  # MJ/kg, as in a modern dry-process plant


def test_a_faster_kiln_gives_up_the_solids_it_no_longer_holds():
    run = operate(kiln.Operation, KILN, rpm=1.25)
    fed = kiln.CLINKER_YIELD * run.meal
    minutes = (kiln.TURNS_TO_ZONE + kiln.TURNS_IN_ZONE) / run.rpm
    assert (kiln.burn(run).clinker - fed).sum() == pytest.approx(fed[0] * (minutes[0] - minutes[-1]))


@pytest.mark.parametrize("rpm", [3.0, 4.5])
@pytest.mark.parametrize(
    ("moved", "turns", "sign"),
    [("kiln_coal", 0, -1), ("meal", kiln.TURNS_TO_ZONE, 1), ("burnability", 100, 1)],
)
def test_kiln_delays_differ_by_tag_and_move_with_speed(rpm, moved, turns, sign):
    design = kiln.Operation(*KILN)._replace(rpm=rpm)
    runs = (operate(kiln.Operation, design, **{moved: factor}) for factor in (1, 1.02))
    delay, direction = dead_time_and_sign(*(kiln.burn(run).free_lime for run in runs))
    assert (delay, direction) == (pytest.approx(kiln.COOLER_ROWS + turns / rpm, abs=2), sign)


def test_the_kiln_has_hourly_results():
    data = simulate("kiln", rows=600)
    assert list(data.times[data.results.row].strftime("%H:%M")) == [f"{h:02}:00" for h in range(1, 11)]


@pytest.mark.parametrize(("moved", "sign"), [(0, 1), (1, 1), (2, -1)])
def test_the_cyclone_conserves_coal_and_ash_and_answers_steps(moved, sign):
    steady = np.outer([255, 1.42, 150], np.ones(STEP + 30))
    stepped = steady.copy()
    stepped[moved, STEP:] *= 1.02
    before, after = coal.separate(*steady), coal.separate(*stepped)
    assert dead_time_and_sign(before.clean_ash, after.clean_ash) == (coal.DRAIN_ROWS, sign)
    assert (after.clean + after.reject)[-1] == pytest.approx(stepped[0, -1])
    ash_out = after.clean * after.clean_ash + after.reject * after.reject_ash
    assert ash_out[-1] == pytest.approx(stepped[0, -1] * coal.MASS @ coal.ASH)


def test_coal_blocks_sit_in_their_grades_and_record_the_tag_that_moved():
    data, limits = simulate("coal"), config("coal")["grades"]["limits"]
    assert list(data.starts) == list(range(0, 2400, 200))
    ash, tags = data.results.value.reshape(12, 200), data.values.reshape(12, 200, -1)
    assert np.digitize(ash.mean(axis=1), limits).tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3]
    moved = np.abs(tags.mean(axis=1) - tags[0].mean(axis=0)) / tags[0].std(axis=0)
    assert data.causes[data.starts].tolist() == [-1, -1, -1, *moved[3:].argmax(axis=1)]


def test_coal_grades_overlap():
    data = simulate("coal")
    grade, train = (
        np.digitize(data.results.value, config("coal")["grades"]["limits"]),
        np.arange(2400) % 200 < 100,
    )
    model = make_pipeline(StandardScaler(), SVC(C=3)).fit(data.values[train], grade[train])
    assert 0.93 < model.score(data.values[~train], grade[~train]) < 0.985


def test_the_example_files_are_what_their_script_writes(tmp_path):
    example = ROOT / "data" / "example"
    runpy.run_path(str(example / "make.py"))["write"](tmp_path)
    for name in ("tags.csv", "lab.csv", "new_tags.csv", "new_lab.csv"):
        written, committed = (pd.read_csv(folder / name) for folder in (tmp_path, example))
        pd.testing.assert_frame_equal(written, committed)
