"""One learner's co-training round: our batched scan against a scikit-learn refit for each candidate."""

import timeit
from functools import partial
from statistics import median

import numpy as np
from sklearn.cross_decomposition import PLSRegression

from softsensor_cli.models.pls_scan import scan

# One of the two views of Tennessee Eastman with a tenth of its 1000 training rows labelled.
LABELLED, CANDIDATES, TAGS, COMPONENTS = 100, 900, 17, 4


def refits(x: np.ndarray, y: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    def fit(inputs: np.ndarray, labels: np.ndarray) -> PLSRegression:
        return PLSRegression(COMPONENTS, scale=False).fit(inputs, labels)

    current = fit(x, y)
    errors = [
        np.mean((fit(np.vstack([x, row]), np.append(y, label)).predict(x) - y) ** 2)
        for row, label in zip(candidates, current.predict(candidates), strict=True)
    ]
    return np.mean((current.predict(x) - y) ** 2) - np.array(errors)


def measure() -> list[tuple[str, str, float, float, float]]:
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(LABELLED + CANDIDATES, TAGS)) @ rng.normal(size=(TAGS, TAGS))
    x, candidates = np.split(rows / rows.std(axis=0), [LABELLED])
    y = x @ rng.normal(size=TAGS) + rng.normal(size=LABELLED)
    peer, ours = partial(refits, x, y, candidates), partial(scan, x, y, candidates, COMPONENTS, x, y)

    expected, drops = peer(), ours()
    np.testing.assert_allclose(drops, expected, rtol=0, atol=1e-10)
    assert drops.argmax() == expected.argmax()
    peer_s = median(timeit.repeat(peer, number=1, repeat=3))
    our_s = median(timeit.repeat(ours, number=20, repeat=3)) / 20
    return [(f"a co-training round, {CANDIDATES} candidates", "scikit-learn refits", peer_s, our_s, 300.0)]
