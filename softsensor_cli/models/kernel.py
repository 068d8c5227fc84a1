"""Support-vector regression with an RBF kernel, and the kernel expansion that it and KT-PLS estimate with."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from softsensor_cli.bounds import Count, Positive, Weight
from softsensor_cli.data.process import Floats
from softsensor_cli.data.task import spread_over
from softsensor_cli.models.tabular import TablePredictor, Tabular, blocks

TUNING_RESULTS = 1000


def squared_distances(a: Floats, b: Floats) -> Floats:
    a, b = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    distances = a @ b.T
    distances *= -2
    distances += np.einsum("ij,ij->i", a, a)[:, None]
    distances += np.einsum("ij,ij->i", b, b)
    return np.maximum(distances, 0, out=distances)


def usual_gamma(x: Floats) -> float:
    """One over the inputs' total variance."""
    return 1 / max(float(x.var(axis=0).sum()), 1e-12)


@dataclass(frozen=True)
class KernelExpansion(TablePredictor):
    points: Floats
    weights: Floats
    intercept: Floats
    gamma: float

    def apply(self, x: Floats) -> Floats:
        return np.exp(-self.gamma * squared_distances(x, self.points)) @ self.weights + self.intercept


@dataclass(frozen=True)
class SupportVectors(Tabular):
    C: Positive | None = None
    gamma: Positive | None = None
    epsilon: Weight = 0.1
    max_results: Count = 5000

    def most_results(self) -> int:
        return self.max_results

    def tuned(self, x: Floats, y: Floats) -> "SupportVectors":
        from sklearn.svm import SVR

        some = spread_over(len(y), TUNING_RESULTS)
        distances, y = squared_distances(x[some], x[some]), y[some]
        gammas = [self.gamma] if self.gamma else [usual_gamma(x) * factor for factor in (0.01, 0.05, 0.25, 1.0)]

        def error(setting: tuple[float, float]) -> float:
            kernel, total = np.exp(-setting[0] * distances), 0.0
            for kept, held in blocks(len(y), 4):
                fitted = SVR(kernel="precomputed", C=setting[1], epsilon=self.epsilon).fit(
                    kernel[kept][:, kept], y[kept]
                )
                total += np.sum((fitted.predict(kernel[held][:, kept]) - y[held]) ** 2)
            return total

        gamma, penalty = min(product(gammas, [self.C] if self.C else [0.3, 3.0, 30.0]), key=error)
        return replace(self, gamma=gamma, C=penalty)

    def solve(self, x: Floats, y: Floats) -> KernelExpansion:
        from sklearn.svm import SVR

        assert self.gamma is not None
        kernel = np.exp(-self.gamma * squared_distances(x, x))
        fitted = SVR(kernel="precomputed", C=self.C, epsilon=self.epsilon).fit(kernel, y)
        return KernelExpansion(x[fitted.support_].astype(float), fitted.dual_coef_[0], fitted.intercept_, self.gamma)
