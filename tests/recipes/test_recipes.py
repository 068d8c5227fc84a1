import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize

from benchmarks.harness import scored, studied
from softsensor_cli.data.process import Results
from softsensor_cli.models.blend import Weighing
from softsensor_cli.recipes.pseudo_label import pseudo_labels, spacings
from softsensor_cli.training.context import Journal
from tests.support import fitted, plant, quick


def test_spacings_shrink_without_repeats():
    assert spacings(8, 10) == [8, 4, 2, 1]
    assert spacings(5, 1) == [5, 2]


@pytest.mark.parametrize(("sigma", "far"), [(0.5, math.exp(-(0.75**2 - 0.25**2) / 0.5)), (1e-6, 0.0)])
def test_a_pseudo_label_is_the_gaussian_mean_of_its_neighbours_and_never_underflows(sigma, far):
    task = studied(quick("ridge"), plant())[1].task.with_frame(values=np.array([[0.0], [1], [4]]))
    task = replace(task, train=Results(np.array([0, 2]), np.array([10.0, 20])), train_rows=np.arange(3))
    labels = pseudo_labels(task, spacing=1, neighbours=2, sigma=sigma)
    assert labels.row.tolist() == [1]
    assert labels.value[0] == pytest.approx((10 + 20 * far) / (1 + far))


def test_pseudo_labelling_keeps_its_best_round_even_the_one_without_pseudo_labels():
    fitted(quick("ridge", "recipe=pseudo_label"), plant(every=4), journal=(journal := Journal()))
    errors = journal.curves["rounds/val_rmse"]
    assert journal.figures["rounds/kept"] == np.argmin(errors) == 0
    assert [journal.figures[f"rounds/spacing_{number}"] for number in range(2)] == [4, 2]


def test_co_training_separates_tags_that_say_the_same_from_the_others():
    data = plant(tags=4)
    data.values[:, 2], data.values[:, 3] = data.values[:, 0] ** 3, -data.values[:, 1]
    fitted(quick("gscopls"), data, journal=(journal := Journal()))
    assert {journal.findings["view 1"], journal.findings["view 2"]} == {"T0, T2", "T1, T3"}
    assert journal.figures["views/cut_weight"] == pytest.approx(journal.matrices["MIC"][np.ix_([0, 2], [1, 3])].sum())


def test_blend_weights_are_the_constrained_least_squares():
    errors = np.random.default_rng(0).normal(size=(50, 4)) @ np.array(
        [[1, 0.9, 0, 2], [0, 1, 0.2, 2], [0, 0, 1, 1], [0, 0, 0, 1]]
    )
    products = errors.T @ errors
    expected = minimize(
        lambda w: w @ products @ w / 50,
        np.full(4, 0.25),
        bounds=[(0, 1)] * 4,
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
        tol=1e-12,
    ).x
    np.testing.assert_allclose(Weighing(100, 1e-9).weights(products, 50), expected, atol=1e-4)


def test_auto_leans_on_the_tags_where_they_tell_and_says_what_it_chose():
    run = scored(quick("auto"), plant())
    assert run.metrics["auto/weight/results_alone"] < 0.02
    assert run.metrics["test/rmse"] < 0.08
    assert "%" in run.journal.findings["auto chose"]


def test_auto_chooses_a_classifier_for_a_column_of_grades():
    data = plant(every=1)
    graded = replace(
        data, results=replace(data.results, value=1.0 * (data.results.value > 10)), grade_names=("low", "high")
    )
    run = scored(quick("auto"), graded)
    assert run.metrics["test/f1"] > 0.8
    assert "test/rmse" not in run.metrics
