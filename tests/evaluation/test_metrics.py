import numpy as np
import pytest
from sklearn import metrics

from softsensor_cli.evaluation.metrics import estimate_scores, grade_scores
from softsensor_cli.sensor.grading import Grading

RNG = np.random.default_rng(0)


def test_scores_equal_scikit_learns_and_mape_leaves_out_zeros():
    measured = np.append(RNG.uniform(1, 5, 50), 0)
    estimates, limits = measured + RNG.normal(size=51), np.array([2.0, 3.0])
    assert estimate_scores(measured, estimates, Grading(limits, ("a", "b", "c"), 0, np.ones(1), True)) == pytest.approx(
        {
            "rmse": metrics.root_mean_squared_error(measured, estimates),
            "mae": metrics.mean_absolute_error(measured, estimates),
            "mape": 100 * metrics.mean_absolute_percentage_error(measured[:50], estimates[:50]),
            "mape_left_out": 1,
            "r2": metrics.r2_score(measured, estimates),
            "f1": metrics.f1_score(np.digitize(measured, limits), np.digitize(estimates, limits), average="macro"),
        }
    )


@pytest.mark.parametrize("average", ["macro", "weighted"])
def test_grade_scores_equal_scikit_learns_where_a_grade_is_never_given(average):
    true, given = RNG.integers(0, 3, 60), RNG.integers(0, 2, 60)
    scores, suffix = grade_scores(true, given, ["a", "b (%)", "c", "unused"]), "_weighted" * (average == "weighted")
    expected = metrics.precision_recall_fscore_support(true, given, average=average, zero_division=0)[:3]
    assert [scores[name + suffix] for name in ("precision", "recall", "f1")] == pytest.approx(expected)
