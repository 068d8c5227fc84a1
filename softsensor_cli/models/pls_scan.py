"""PLS with one target, for every number of components and for many added rows at once.

Such a model depends on the data only through X'X and X'y, and its A components are A steps of conjugate
gradients on the normal equations. An added row changes both by rank one, so no candidate needs a refit.
"""

from collections.abc import Callable, Iterator

import numpy as np

from softsensor_cli.data.process import Floats

Product = Callable[[Floats], Floats]
CHUNK_VALUES = 2**15  # (component, input, candidate) values at a time: few enough to stay in the cache
NEGLIGIBLE = 1e-13


def pls_path(x: Floats, y: Floats, components: int) -> tuple[Floats, Floats]:
    """(component, input) coefficients and (component,) intercepts, for 1, 2, ... `components` components.

    Inputs are centred but not scaled. Past the rank of `x`, further components change nothing.
    """
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    centred = _centre(x)
    xy = centred.T @ (y - y.mean())
    steps = _steps(_gram(centred), xy[:, None], np.square(centred).sum(), components)
    coefficients = np.cumsum([step[:, 0] for step in steps], axis=0)
    return coefficients, y.mean() - coefficients @ x.mean(axis=0)


def scan(x: Floats, y: Floats, candidates: Floats, components: int, x_true: Floats, y_true: Floats) -> Floats:
    """For each candidate row, the drop in mean squared error on the true labels (Chen et al. 2023, eq. 13).

    The candidate is labelled by the model of `x` and `y`, and the model is fitted again with it added.
    """
    x, y, x_true = (np.asarray(array, dtype=float) for array in (x, y, x_true))
    current, intercept = (path[-1] for path in pls_path(x, y, components))
    rows, mean, centred, true_centred = len(x), x.mean(axis=0), _centre(x), _centre(x_true)
    gram, xy, trace = _gram(centred), centred.T @ (y - y.mean()), np.square(centred).sum()
    residuals = y_true - x_true @ current - intercept
    true_gram, true_xr = _gram(true_centred), true_centred.T @ residuals
    to_true_mean = x_true.mean(axis=0) - mean

    def drops(chunk: Floats) -> Floats:
        offset = np.ascontiguousarray((chunk - mean).T)  # (input, candidate)
        weighted = offset * (rows / (rows + 1))
        steps = _steps(
            lambda v: gram(v) + weighted * _dot(offset, v),
            xy[:, None] + weighted * (current @ offset),
            trace,
            components,
        )
        change = sum(steps, -current[:, None])
        # The new means lie on both planes, so the estimates change by `change` times the distance from them.
        shift = to_true_mean @ change - _dot(offset, change) / (rows + 1)
        tilt = (2 * true_xr @ change - _dot(change, true_gram(change))) / len(x_true)
        return tilt + shift * (2 * residuals.mean() - shift)

    size = max(CHUNK_VALUES // (components * x.shape[1]), 32)
    chunks = [drops(candidates[start : start + size]) for start in range(0, len(candidates), size)]
    return np.concatenate([np.empty(0), *chunks])


def _centre(x: Floats) -> Floats:
    """Going by way of the first row makes a constant column exactly zero."""
    shifted = x - x[0]
    return shifted - shifted.mean(axis=0)


def _dot(a: Floats, b: Floats) -> Floats:
    return np.einsum("ic,ic->c", a, b)


def _gram(centred: Floats) -> Product:
    """Multiplication by X'X, which is cheaper in two steps where X is wide."""
    if centred.shape[1] > 2 * len(centred):
        return lambda v: centred.T @ (centred @ v)
    return (centred.T @ centred).__matmul__


def _steps(gram: Product, xy: Floats, trace: float, components: int) -> Iterator[Floats]:
    """What each component adds to the (input, problem) coefficients.

    Each direction is made conjugate to all earlier ones, as in the kernel algorithm of Dayal and MacGregor:
    the two-term recurrence of plain conjugate gradients drifts away from PLS after some ten components.
    """
    directions, loadings = np.empty((2, components, *xy.shape))
    left, solved = xy.copy(), NEGLIGIBLE**2 * _dot(xy, xy)
    for a in range(components):
        overlap = np.einsum("aic,ic->ac", loadings[:a], left)
        direction = np.subtract(left, np.einsum("aic,ac->ic", directions[:a], overlap), out=directions[a])
        image = gram(direction)
        variance, length = _dot(direction, image), _dot(left, left)
        useful = (length > solved) & (variance > NEGLIGIBLE * trace * length)
        inverse = np.divide(1, variance, out=np.zeros_like(variance), where=useful)
        np.multiply(image, inverse, out=loadings[a])
        covariance = _dot(direction, left)
        left -= covariance * loadings[a]
        yield covariance * inverse * direction
