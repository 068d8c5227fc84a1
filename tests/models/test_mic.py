import numpy as np
import pandas as pd
import pytest

from softsensor_cli.models.mic import mic_matrix


@pytest.mark.parametrize("file", ["n20.csv", "n100.csv", "n500.csv"])
def test_equals_minepy(shared, file):
    folder = shared / "reference" / "mic"
    table = pd.read_csv(folder / file)
    expected = pd.read_csv(folder / "expected.csv").query("file == @file")
    ours = pd.DataFrame(mic_matrix(table.to_numpy()), table.columns, table.columns)
    assert len(expected) == 66
    assert [ours.loc[pair.x, pair.y] for pair in expected.itertuples()] == pytest.approx(
        expected.mic.tolist(), abs=1e-9, rel=0
    )


def test_a_noiseless_curve_scores_one_noise_little_and_a_constant_nothing():
    x, noise = np.random.default_rng(0).uniform(-1, 1, (2, 400))
    scores = mic_matrix(np.column_stack([x, x**2, np.sin(9 * x), noise, np.ones(400)]))
    assert scores[0, :3] == pytest.approx(1)
    assert 0 < scores[0, 3] < 0.25
    assert not scores[4].any()


def test_two_binary_tags_score_their_mutual_information_in_bits():
    x = np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], [30, 10, 10, 30], axis=0)
    assert mic_matrix(x)[0, 1] == pytest.approx(1 + 0.75 * np.log2(0.75) + 0.25 * np.log2(0.25))


def test_depends_on_neither_row_order_nor_scale_nor_threads(monkeypatch):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(150, 5)).cumsum(axis=1).round(1)
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    expected = mic_matrix(x)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    np.testing.assert_array_equal(mic_matrix(np.exp(rng.permutation(x))), expected)


def test_many_rows_give_way_to_a_seeded_subset():
    x = np.random.default_rng(2).normal(size=(5000, 2))
    first, again, other = (mic_matrix(x, most_rows=100, seed=seed)[0, 1] for seed in (0, 0, 1))
    assert first == again != other


@pytest.mark.parametrize(("rows", "expected"), [(1, 0), (2, 1), (4, 1)])
def test_very_few_rows(rows, expected):
    assert mic_matrix(np.arange(2.0 * rows).reshape(rows, 2))[0, 1] == pytest.approx(expected)
