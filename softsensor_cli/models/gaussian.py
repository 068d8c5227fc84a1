"""A fitted Gaussian process in weight space: a result costs the same, however many came before it."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas

from softsensor_cli.data.process import Floats
from softsensor_cli.models.contract import Feedback, Predictor, State, Stored
from softsensor_cli.models.drift import Drift
from softsensor_cli.models.kernel import squared_distances
from softsensor_cli.models.lags import averaged

SURPRISE = 2.0
"""Past this many usual errors a result pulls only logarithmically, so that a lone outlier does little harm."""
ERROR_GAIN = 0.05
WANDER_EVERY = 8
"""Widening the covariance takes longer than all the rest of a result, so it is done for several at once."""


def rbf(a: Floats, b: Floats) -> Floats:
    return np.exp(-0.5 * squared_distances(a, b))


@dataclass(frozen=True)
class Warp(Stored):
    """The Yeo-Johnson transform of the target; a power of 1 leaves it as it is."""

    power: float
    highest: float
    """Past this distance from the mean the inverse goes on straight, where it would grow exponentially."""

    def forward(self, y: Floats) -> Floats:
        power = np.where(y >= 0, self.power, 2 - self.power)
        inside = np.minimum(np.abs(y), self.highest)
        return np.sign(y) * (((1 + inside) ** power - 1) / power + (np.abs(y) - inside) * (1 + inside) ** (power - 1))

    def inverse(self, z: Floats) -> Floats:
        power = np.where(z >= 0, self.power, 2 - self.power)
        inside = np.minimum(np.abs(z), ((1 + self.highest) ** power - 1) / power)
        y = (1 + power * inside) ** (1 / power)
        return np.sign(z) * (y - 1 + (np.abs(z) - inside) * y ** (1 - power))

    def mean(self, z: Floats, deviation: float) -> Floats:
        """The target's mean where its transform is Gaussian, by two-point quadrature."""
        return self.inverse(z + np.array([[deviation], [-deviation]])).sum(axis=0) / 2


@dataclass(frozen=True)
class Features(Stored):
    """A constant, each tag's averages over the lags, and the RBF kernel to a few rows (Nyström)."""

    basis: Floats
    to_kernel: Floats
    """Maps the averages to the space in which the kernel has unit length."""
    centres: Floats

    def of(self, windows: Floats) -> Floats:
        x = averaged(windows, self.basis)
        kernel = rbf(x @ self.to_kernel, self.centres)
        return np.concatenate([np.ones((len(x), 1)), x, kernel], axis=1)


@dataclass(frozen=True)
class Posterior(Predictor):
    features: Features
    weights: Floats
    covariance: Floats
    drift: Drift
    warp: Warp
    deviation: float
    """Of an estimate's error, in the transformed target."""
    wander: float
    """The share of the fitted covariance by which the weights may move from one result to the next."""

    def estimate(self, windows: Floats, lags: Floats) -> Floats:
        return self.warp.mean(self.features.of(windows) @ self.weights, self.deviation)

    def learner(self) -> "Conditioning":
        return Conditioning(self)


@dataclass(frozen=True)
class Conditioning(Feedback):
    """Each result updates the offset, and each new one the weights too. A digest is (open loop, clock, features)."""

    fitted: Posterior

    def start(self) -> State:
        fitted = self.fitted
        state = {"weights": fitted.weights, "covariance": np.array(fitted.covariance, order="F"), "offset": np.zeros(3)}
        return state | {
            "drift": fitted.drift.start(len(fitted.weights) + 1),
            "square": fitted.deviation**2,
            "results": 0,
        }

    def digest(self, state: State, windows: Floats, clock: Floats) -> Floats:
        features = self.fitted.features.of(windows)
        open_loop = self.fitted.warp.mean(features @ self.fitted.weights, self.fitted.deviation)
        return np.concatenate([open_loop[:, None], clock[:, None], features], axis=1)

    def estimate(self, state: State, digest: Floats, windows: Floats) -> Floats:
        return self.fitted.warp.mean(self._transformed(state, digest), self.fitted.deviation)

    def _transformed(self, state: State, digest: Floats) -> Floats:
        return digest[:, 2:] @ state["weights"] + self.fitted.drift.ahead(state["drift"], state["offset"], digest[:, 1])

    def observe(self, state: State, digest: Floats, value: float, fitted: bool) -> None:
        line = np.append(digest[2:], self._tempered(state, digest, value, fitted))
        innovation = self.fitted.drift.absorb(state["drift"], float(digest[1]), line)
        if not fitted:  # recursive least squares, in place on the upper triangle
            x = innovation[:-1]
            state["results"] += 1
            if state["results"] % WANDER_EVERY == 0:
                state["covariance"] += WANDER_EVERY * self.fitted.wander * self.fitted.covariance.T
            direction = blas.dsymv(1.0, state["covariance"], x)
            variance = 1 + max(direction @ x, 0)
            state["weights"] = state["weights"] + direction * ((innovation[-1] - x @ state["weights"]) / variance)
            state["covariance"] = blas.dsyr(-1 / variance, direction, a=state["covariance"], overwrite_a=True)
        mean = state["drift"]["mean"]
        state["offset"] = mean[:, -1] - mean[:, :-1] @ state["weights"]

    def _tempered(self, state: State, digest: Floats, value: float, fitted: bool) -> float:
        """The transformed result, drawn in if it is far off. A run of such results widens what is usual."""
        expected = float(self._transformed(state, digest[None])[0])
        error = float(self.fitted.warp.forward(np.array(value))) - expected
        limit = SURPRISE * math.sqrt(state["square"])
        if not fitted:
            state["square"] += ERROR_GAIN * (min(error**2, 4 * limit**2) + 1e-12 - state["square"])
        if abs(error) > limit:
            error = math.copysign(limit * (1 + math.log(abs(error) / limit)), error)
        return expected + error
