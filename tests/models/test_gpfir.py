from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.stats import yeojohnson

from softsensor_cli.evaluation.influence import influence
from softsensor_cli.models.drift import Drift
from softsensor_cli.models.evidence import Evidence
from softsensor_cli.models.gaussian import Warp
from tests.support import fitted, plant, quick

RNG = np.random.default_rng(0)


def test_the_filter_equals_conditioning_on_the_full_covariance():
    drift, clock, y = Drift(0.5, 4.0, 0.3, 30.0, 0.1), np.sort(RNG.uniform(0, 50, 12)), RNG.normal(size=12)

    def covariance(a, b):
        apart = np.abs(a[:, None] - b)
        return 0.5 * (1 + apart / 4) * np.exp(-apart / 4) + 0.3 * np.exp(-apart / 30)

    state, full = drift.start(1), covariance(clock, clock) + 0.1 * np.eye(12)
    innovations = [drift.absorb(state, time, np.array([value]))[0] for time, value in zip(clock, y, strict=True)]
    np.testing.assert_allclose(innovations, np.linalg.solve(np.linalg.cholesky(full), y))
    later = np.array([51.0, 60.0])
    np.testing.assert_allclose(
        drift.ahead(state, state["mean"][:, 0], later), covariance(later, clock) @ np.linalg.solve(full, y)
    )


def test_the_evidences_gradient_equals_finite_differences():
    evidence = Evidence(RNG.normal(size=(25, 3, 2)), RNG.normal(size=25), np.arange(25.0), warp=True)
    at = 0.3 * RNG.normal(size=sum(evidence.sizes))
    np.testing.assert_allclose(
        evidence.loss(at)[1], approx_fprime(at, lambda values: evidence.loss(values)[0], 1e-6), atol=1e-3
    )


@pytest.mark.parametrize("power", [0.05, 1.0, 1.7])
def test_the_warp_is_yeo_johnson_and_inverts_everywhere(power):
    warp, y = Warp(power, highest=3.0), np.linspace(-9, 9, 37)
    np.testing.assert_allclose(warp.forward(y[abs(y) <= 3]), yeojohnson(y[abs(y) <= 3], power))
    np.testing.assert_allclose(warp.inverse(warp.forward(y)), y, atol=1e-9)


def test_the_impulse_response_of_each_tag_is_found():
    study, trained = fitted(quick("gpfir", "model.steps=40"))
    found = influence(trained.sensor.predictor, trained.task)
    in_units = found.response * study.scaling.target_spread / study.scaling.spread[:, None]
    expected = np.zeros((3, 8))
    expected[0, 2], expected[1, 0] = 2, -1
    np.testing.assert_allclose(in_units, expected, atol=0.1)
    assert found.delay[:2].tolist() == [2, 0]


@pytest.mark.parametrize("model", ["gpfir", "auto"])
def test_a_lasting_shift_is_followed(model):
    data = plant(rows=500)
    data = replace(data, results=replace(data.results, value=data.results.value + 1.5 * (data.results.row >= 360)))
    study, trained = fitted(quick(model), data)
    last = data.results[-15:]
    errors = trained.sensor.replay(data, study.visible)["estimate"].to_numpy()[last.row] - last.value
    assert abs(errors.mean()) < 0.3
