import sys
from itertools import combinations

import numpy as np
import pytest

from softsensor_cli.errors import UserError
from softsensor_cli.models.cut import balanced_cut, cut_weight


def random_graph(tags, seed=0):
    weights = np.random.default_rng([tags, seed]).random((tags, tags)) ** 3
    return (weights + weights.T) / 2


def lightest(weights):
    tags = len(weights)
    sides = np.array([np.isin(range(tags), side) for side in combinations(range(tags), tags // 2)])
    return ((sides @ weights) * ~sides).sum(axis=1).min()


@pytest.mark.parametrize("tags", range(2, 14))
def test_finds_the_cut_that_brute_force_finds(tags):
    for seed in range(5):
        weights = random_graph(tags, seed)
        assert cut_weight(weights, balanced_cut(weights)) == pytest.approx(lightest(weights))


@pytest.mark.parametrize("tags", [2, 3, 19, 20, 21, 33, 64, 199, 200])
def test_sides_differ_by_at_most_one_tag(tags):
    outcast = np.ones((tags, tags))
    outcast[0] = outcast[:, 0] = 0
    for weights in (random_graph(tags), np.zeros((tags, tags)), outcast):
        side = balanced_cut(weights)
        assert side.shape == (tags,) and side[0]
        assert abs(side.sum() - (~side).sum()) <= 1


@pytest.mark.parametrize("has_pymetis", [True, False])
def test_separates_two_planted_groups(monkeypatch, has_pymetis):
    if not has_pymetis:
        monkeypatch.setitem(sys.modules, "pymetis", None)
    group = np.random.default_rng(0).permutation(41) < 20
    weights = random_graph(41) + 0.3 * (group[:, None] == group)
    np.testing.assert_array_equal(balanced_cut(weights), group == group[0])


def test_one_tag_is_refused():
    with pytest.raises(UserError, match="at least 2 tags"):
        balanced_cut(np.ones((1, 1)))
