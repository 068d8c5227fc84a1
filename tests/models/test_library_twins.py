"""Models that we keep as plain arrays, against the library that defines them."""

import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import LinearRegression
from sklearn.linear_model import Ridge as LibraryRidge
from sklearn.svm import SVR

from softsensor_cli.models.kernel import SupportVectors
from softsensor_cli.models.linear import Ridge
from softsensor_cli.models.lwpls import local_path
from softsensor_cli.models.trees import Forest, Trees

RNG = np.random.default_rng(0)
X, NEW = RNG.normal(size=(40, 4)), RNG.normal(size=(6, 4))
Y = np.sin(X[:, 0]) + X[:, 1] + 0.1 * RNG.normal(size=40)


@pytest.mark.parametrize("rows", [3, 40])
def test_ridge(rows):
    expected = LibraryRidge(2.0).fit(X[:rows], Y[:rows]).predict(NEW)
    np.testing.assert_allclose(Ridge(2.0).solve(X[:rows], Y[:rows]).apply(NEW), expected)


def test_support_vectors():
    expected = SVR(C=3.0, gamma=0.2).fit(X, Y).predict(NEW)
    np.testing.assert_allclose(SupportVectors(3.0, 0.2).solve(X, Y).apply(NEW), expected, atol=1e-6)


def test_trees():
    expected = ExtraTreesRegressor(7, min_samples_leaf=3, max_features=0.5, random_state=4).fit(X, Y).predict(NEW)
    np.testing.assert_allclose(Trees(seed=4, trees=7, share=0.5)._grown(X, Y).apply(NEW), expected)


def test_trees_that_point_outside_themselves_are_refused():
    with pytest.raises(ValueError, match="not trees"):
        Forest(np.array([0]), np.array([[0, 1, 7], [-2, -1, -1]]), np.zeros(2))


def test_local_pls_with_equal_weights_is_pls():
    expected = PLSRegression(2, scale=False).fit(X, Y).predict(NEW)
    np.testing.assert_allclose(local_path(NEW, X, Y, 1e12, 2)[-1], expected, atol=1e-9)


def test_local_pls_with_all_components_is_weighted_least_squares():
    distances = np.linalg.norm(X - NEW[0], axis=1)
    expected = LinearRegression().fit(X, Y, np.exp(-distances / (0.5 * distances.std()))).predict(NEW[:1])
    np.testing.assert_allclose(local_path(NEW[:1], X, Y, 0.5, 4)[-1], expected, atol=1e-8)
