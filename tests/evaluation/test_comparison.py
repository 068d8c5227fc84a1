import io

import pandas as pd
import pytest
from scipy.stats import ttest_rel

from softsensor_cli import UserError
from softsensor_cli.evaluation.comparison.board import Entry, leaderboard
from softsensor_cli.evaluation.comparison.tables import as_csv, as_latex, as_markdown


def entry(model, seed, val, test, task="t", target="y", **settings):
    parameters = {"model": model, "data": "file", "seed": str(seed), "feedback": "bias"} | settings
    metrics = {
        "val/rmse": val,
        "test/rmse": test,
        "time/fit_s": 1.0,
        "val/baseline/mean/rmse": 9.0,
        "baseline/mean/rmse": 8.0,
    }
    tags = {
        "task": task,
        "variant": model + str(settings),
        "draw": str(seed),
        "target": target,
        "simulated": "false",
        "data_checksum": task,
    }
    return Entry(f"{model}{seed}", parameters, metrics, tags)


def test_the_ranking_is_by_validation_and_the_difference_is_paired_by_draw():
    leader, other = [3.0, 5.0, 9.0], [2.5, 4.7, 8.4]
    entries = [entry("a", seed, 1.0, test) for seed, test in enumerate(leader)]
    entries += [entry("b", seed, 2.0, test) for seed, test in [(7, 100.0), *reversed(list(enumerate(other)))]]
    [board] = leaderboard(entries)
    assert [each.name for each in board.contenders] == ["a", "b"]
    difference, reach = board.behind(board.contenders[1])
    assert (difference - reach, difference + reach) == pytest.approx(
        tuple(ttest_rel(other, leader).confidence_interval())
    )


def test_tasks_are_never_pooled_and_a_repeated_job_counts_once():
    entries = [entry("a", 0, 1, 1), entry("a", 0, 5, 5), entry("a", 1, 3, 3, task="other")]
    boards = leaderboard(entries, by=["model"])
    assert sorted(board.contenders[0].spread("test/rmse").mean for board in boards) == [1, 3]
    assert len({board.title for board in boards}) == 2


def test_settings_that_differ_are_named_unless_pooled():
    entries = [entry("a", 0, 1, 1, window="5"), entry("a", 0, 2, 2, window="9")]
    assert [each.name for each in leaderboard(entries)[0].contenders] == ["a window=5", "a window=9"]
    assert len(leaderboard(entries, by=["model"])[0].contenders) == 1
    with pytest.raises(UserError, match='Did you mean "window"'):
        leaderboard(entries, by=["windw"])


def test_users_text_stays_text_in_every_format():
    boards = leaderboard([entry("=cmd|x", 0, 1, 1, target=r"<b>50%_\input")])
    assert pd.read_csv(io.StringIO(as_csv(boards)))["model"].tolist() == ["'=cmd|x", "training mean"]
    assert r"\<b\>" in as_markdown(boards)
    assert r"=cmd\|x" in as_markdown(boards)
    assert r"50\%\_\textbackslash{}input" in as_latex(boards)
