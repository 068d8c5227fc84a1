"""A Gaussian process: a smooth impulse response for each tag, an RBF term, and an offset that drifts."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import block_diag
from threadpoolctl import threadpool_limits

from softsensor_cli.bounds import Count, Weight
from softsensor_cli.data.process import Floats, Results
from softsensor_cli.data.task import Task, spread_over, stretches
from softsensor_cli.models.contract import Method
from softsensor_cli.models.evidence import Evidence, Prior
from softsensor_cli.models.gaussian import Features, Posterior, Warp, rbf
from softsensor_cli.models.lags import averaged_rows, lag_basis

MOST_INPUTS = 600
KERNEL_FACTORS = 64


def _by_average(blocks: Floats) -> Floats:
    """(tag, average, factor) blocks as one matrix whose rows are in the order of `averaged`."""
    tags, count, _ = blocks.shape
    return block_diag(*blocks).reshape(tags, count, -1).swapaxes(0, 1).reshape(tags * count, -1)


@dataclass(frozen=True)
class ImpulseProcess(Method):
    averages: Count = 12
    centres: Count = 400
    tuning_results: Count = 640
    steps: Count = 50
    warp: bool = True
    wander: Weight = 0.015

    def fit(self, task: Task) -> Posterior:
        frame, train, tags = task.frame, task.train, len(task.tags)
        basis = lag_basis(frame.window, tags, self.averages, MOST_INPUTS)
        some = stretches(train, self.tuning_results)
        x = frame.mapped(some.row, lambda windows: basis @ windows)
        with threadpool_limits(1, "blas"):  # SciPy's idle threads would spin against PyTorch's
            prior = Evidence(x, some.value, frame.clock[some.row], self.warp).best(self.steps)

        rows = train.row[spread_over(len(train), self.centres)]
        x, to_kernel = averaged_rows(frame, rows, basis), _by_average(prior.kernel)
        to_kernel = to_kernel @ np.linalg.svd(x @ to_kernel, full_matrices=False)[2][:KERNEL_FACTORS].T
        return self._conditioned(Features(basis, to_kernel, x @ to_kernel), prior, some, task)

    def _conditioned(self, features: Features, prior: Prior, some: Results, task: Task) -> Posterior:
        frame, train = task.frame, task.train
        values, vectors = np.linalg.eigh(rbf(features.centres, features.centres))
        whitening = vectors[:, values > 1e-6] / np.sqrt(values[values > 1e-6])
        # What the centres cannot express of the kernel term counts as noise.
        kernel = frame.mapped(some.row, features.of)[:, -len(values) :]
        missed = prior.kernel_variance * max(1 - np.square(kernel @ whitening).sum(axis=1).mean(), 0)
        drift = replace(prior.drift, noise_variance=prior.drift.noise_variance + missed)
        root = block_diag(1, _by_average(prior.linear), whitening * np.sqrt(prior.kernel_variance))

        warp = Warp(prior.power, float(np.abs(train.value).max()))
        state, gram, done = drift.start(len(root) + 1), np.zeros((root.shape[1] + 1,) * 2), 0
        for rows in frame.batches(train.row):
            y, done = warp.forward(train.value[done : done + len(rows)]), done + len(rows)
            lines = zip(frame.clock[rows].tolist(), np.column_stack([features.of(frame.windows(rows)), y]), strict=True)
            innovations = np.stack([drift.absorb(state, clock, line) for clock, line in lines])
            innovations = np.column_stack([innovations[:, :-1] @ root, innovations[:, -1]])
            gram += innovations.T @ innovations
        spread = root @ np.linalg.inv(gram[:-1, :-1] + np.eye(root.shape[1]))
        deviation = float(np.sqrt(drift.noise_variance + drift.fast_variance / 2))
        return Posterior(features, spread @ gram[:-1, -1], spread @ root.T, drift, warp, deviation, self.wander)
