"""Several fitted models as one, with weights that follow their errors as results arrive."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import nnls

from softsensor_cli.data.process import Floats, Rows
from softsensor_cli.models.contract import Feedback, Predictor, State, Stored


@dataclass(frozen=True)
class Weighing(Stored):
    """Weights that are non-negative, add up to one, and minimise the recent squared error."""

    memory: float
    """The number of results after which an error counts 1/e as much."""
    caution: float
    """How far weights are drawn towards equal ones."""
    cap: float = 9.0

    def record(self, products: Floats, count: float, errors: Floats) -> tuple[Floats, float]:
        """Add one result's errors to their summed products. A wild result counts no more than a few usual ones."""
        keep, usual = 1 - 1 / self.memory, products.trace() / max(count, 1)
        damping = min(1.0, self.cap * usual / max(errors @ errors, 1e-300)) if count > 5 else 1.0
        return keep * products + damping * np.outer(errors, errors), keep * count + 1

    def weights(self, products: Floats, count: float) -> Floats:
        size = len(products)
        scaled = products / max(products.diagonal().min(), 1e-300) * max(count, 1)
        root = np.linalg.cholesky(scaled + (self.caution + 1e-12 * scaled.trace()) * np.eye(size)).T
        # Minimising |root w|² + (1 - sum w)² gives the constrained minimum up to its scale.
        weights = nnls(np.vstack([root / np.sqrt(max(count, 1)), np.ones(size)]), np.append(np.zeros(size), 1))[0]
        return weights / weights.sum()


@dataclass(frozen=True)
class Blend(Predictor):
    """An expert is a candidate's estimate, with that candidate's residuals filtered by one gain added to it."""

    predictors: list[Predictor]
    open_weights: Floats
    feedbacks: list[Feedback]
    widths: list[int]
    """Of each feedback's digest."""
    owners: Rows
    gains: Floats
    """Each expert's candidate and gain."""
    weighing: Weighing
    products: Floats
    count: float
    """The experts' errors in blocked validation; see `Weighing.record`."""

    def estimate(self, windows: Floats, lags: Floats) -> Floats:
        parts = zip(self.open_weights, self.predictors, strict=True)
        return np.sum([weight * predictor.estimate(windows, lags) for weight, predictor in parts if weight], axis=0)

    def learner(self) -> "Reweighing":
        return Reweighing(self)


@dataclass(frozen=True)
class Reweighing(Feedback):
    """A digest is (open loop, the experts' estimates, each candidate's own digest)."""

    blend: Blend

    @cached_property
    def layout(self) -> tuple[slice, list[slice]]:
        """Where a digest holds the experts' estimates, and each candidate's own digest."""
        ends = np.cumsum([1, len(self.blend.gains), *self.blend.widths]).tolist()
        experts, *own = map(slice, ends[:-1], ends[1:])
        return experts, own

    def start(self) -> State:
        blend = self.blend
        return {
            "candidates": [feedback.start() for feedback in blend.feedbacks],
            "biases": np.zeros(len(blend.gains)),
            "products": blend.products,
            "count": blend.count,
            "weights": blend.weighing.weights(blend.products, blend.count),
        }

    def digest(self, state: State, windows: Floats, clock: Floats) -> Floats:
        pairs = zip(self.blend.feedbacks, state["candidates"], strict=True)
        digests = [feedback.digest(own, windows, clock) for feedback, own in pairs]
        open_loop = self.blend.open_weights @ np.stack([digest[:, 0] for digest in digests])
        return np.concatenate([open_loop[:, None], np.zeros((len(clock), len(self.blend.gains))), *digests], axis=1)

    def estimate(self, state: State, digest: Floats, windows: Floats) -> Floats:
        experts, own = self.layout
        parts = zip(self.blend.feedbacks, state["candidates"], own, strict=True)
        estimates = np.array(
            [feedback.estimate(kept, digest[:, columns], windows) for feedback, kept, columns in parts]
        )
        digest[:, experts] = estimates[self.blend.owners].T + state["biases"]
        return digest[:, experts] @ state["weights"]

    def observe(self, state: State, digest: Floats, value: float, fitted: bool) -> None:
        blend, (experts, own) = self.blend, self.layout
        for feedback, kept, columns in zip(blend.feedbacks, state["candidates"], own, strict=True):
            feedback.observe(kept, digest[columns], value, fitted)
        open_loop = digest[[columns.start for columns in own]]
        state["biases"] = state["biases"] + blend.gains * (value - open_loop[blend.owners] - state["biases"])
        if not fitted:
            products, count = blend.weighing.record(state["products"], state["count"], digest[experts] - value)
            state.update(products=products, count=count, weights=blend.weighing.weights(products, count))
