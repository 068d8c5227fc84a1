import tracemalloc

import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression

from softsensor_cli.models import pls_scan
from softsensor_cli.models.pls_scan import pls_path, scan


def problem(rows, inputs, awkward=False):
    rng = np.random.default_rng(rows)
    x = 3 + rng.normal(size=(rows, inputs)) @ rng.normal(size=(inputs, inputs))
    if awkward:
        x[:, 0], x[:, 1] = 0.1, x[:, 2]
    return x, x @ rng.normal(size=inputs) + 3 * rng.normal(size=rows)


def reference(x, y, components):
    return PLSRegression(components, scale=False).fit(x, y)


@pytest.mark.parametrize(
    ("rows", "inputs", "awkward", "rank"), [(200, 33, False, 33), (60, 10, True, 8), (12, 40, True, 11)]
)
def test_path_equals_scikit_learn_and_then_stays_at_least_squares(rows, inputs, awkward, rank):
    x, y = problem(rows, inputs, awkward)
    coefficients, intercepts = pls_path(x, y, rank + 5)
    for a in range(rank):
        model = reference(x, y, a + 1)
        np.testing.assert_allclose(coefficients[a], model.coef_[0], atol=1e-7)
        np.testing.assert_allclose(x @ coefficients[a] + intercepts[a], model.predict(x), atol=1e-7)
    least_squares = np.linalg.lstsq(x - x.mean(axis=0), y - y.mean(), rcond=1e-10)[0]
    np.testing.assert_allclose(coefficients[-1], least_squares, atol=1e-7)


def test_with_nothing_to_learn_the_estimate_is_the_mean():
    x, y = problem(21, 3)
    for inputs, labels in ((np.full_like(x, 0.1), y), (x, np.full(21, 2.0)), (x[:1], y[:1])):
        coefficients, intercepts = pls_path(inputs, labels, 3)
        assert not coefficients.any()
        assert intercepts == pytest.approx(labels.mean())


@pytest.mark.parametrize(
    ("rows", "inputs", "components", "awkward"),
    [(40, 8, 1, False), (40, 8, 3, True), (60, 25, 14, False), (15, 40, 4, True)],
)
def test_scan_equals_scikit_learn_refits(monkeypatch, rows, inputs, components, awkward):
    monkeypatch.setattr(pls_scan, "CHUNK_VALUES", 1)
    everything, labels = problem(rows + 40, inputs, awkward)
    x, candidates, y = everything[:rows], everything[rows:], labels[:rows]
    x_true, y_true = x[:-5], y[:-5]

    def error(model):
        return np.mean((model.predict(x_true) - y_true) ** 2)

    current = reference(x, y, components)
    expected = [
        error(current) - error(reference(np.vstack([x, row]), np.append(y, label), components))
        for row, label in zip(candidates, current.predict(candidates), strict=True)
    ]
    drops = scan(x, y, candidates, components, x_true, y_true)
    np.testing.assert_allclose(drops, expected, atol=1e-8)
    assert drops.argmax() == np.argmax(expected)


def test_least_squares_learns_nothing_from_its_own_estimates():
    x, y = problem(80, 6, awkward=True)
    assert scan(x[:30], y[:30], x[30:], 9, x[:20], y[:20]) == pytest.approx(0, abs=1e-9)


def test_no_candidates_give_no_drops():
    x, y = problem(20, 3)
    assert scan(x, y, x[:0], 2, x, y).shape == (0,)


def test_scan_needs_less_memory_than_the_candidates_take():
    x, y = problem(100_000, 20)
    tracemalloc.start()
    scan(x[:200], y[:200], x, 6, x[:200], y[:200])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes
