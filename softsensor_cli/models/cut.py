"""Cuts the tags into two views of equal size that share as little as possible (Chen et al. 2023)."""

import numpy as np
from numpy.typing import NDArray

from softsensor_cli.data.process import Floats
from softsensor_cli.errors import UserError

Mask = NDArray[np.bool_]
RESTARTS = 8


def balanced_cut(weights: Floats) -> Mask:
    """Mark the first tag's side of a light cut through a symmetric (tag, tag) matrix of weights.

    The sides differ by at most one tag. METIS often misses that balance, so its cut is evened out and refined
    by swaps, in competition with a few seeded cuts. Where pymetis has no wheel, those compete alone.
    """
    tags = len(weights)
    if tags < 2:
        raise UserError(f"Two views need at least 2 tags, and there is {tags}. Add tags, or use model=pls.")
    # An odd count gets a tag without edges: swapping with it moves a single tag.
    graph = np.pad(np.asarray(weights, dtype=float), (0, tags % 2))
    np.fill_diagonal(graph, 0)
    graph /= graph.max() or 1
    rng = np.random.default_rng(0)
    starts = [*_metis(graph), *(rng.permutation(len(graph)) % 2 == 0 for _ in range(RESTARTS))]
    side = min((_refine(graph, _balance(graph, start)) for start in starts), key=lambda s: cut_weight(graph, s))
    return side[:tags] == side[0]


def cut_weight(weights: Floats, side: Mask) -> float:
    """The summed weight of the edges between the two sides."""
    return float(weights[side][:, ~side].sum())


def _metis(graph: Floats) -> list[Mask]:
    try:
        import pymetis
    except ImportError:
        return []
    size = len(graph)
    others = ~np.eye(size, dtype=bool)
    adjacency = pymetis.CSRAdjacency(np.arange(size + 1) * (size - 1), np.nonzero(others)[1].copy())
    # METIS needs positive integers. Adding one to every edge adds the same to every balanced cut.
    integers = 1 + np.rint(10_000 * graph[others]).astype(np.int64)
    return [np.array(pymetis.part_graph(2, adjacency, eweights=integers)[1]) == 0]


def _gains(graph: Floats, side: Mask) -> Floats:
    """How much lighter the cut gets if each tag alone changes sides."""
    sign = np.where(side, 1.0, -1.0)
    return -sign * (graph @ sign)


def _balance(graph: Floats, side: Mask) -> Mask:
    side = side.copy()
    while excess := 2 * side.sum() - len(side):
        larger = np.flatnonzero(side == (excess > 0))
        side[larger[_gains(graph, side)[larger].argmax()]] ^= True
    return side


def _refine(graph: Floats, side: Mask) -> Mask:
    """Kernighan-Lin: swap every tag once, best pair first, and keep the best cut on the way."""
    while True:
        trial, free = side.copy(), np.ones(len(side), dtype=bool)
        gained, most, best = 0.0, 1e-9, side
        while free.any():
            left, right = np.flatnonzero(free & trial), np.flatnonzero(free & ~trial)
            gains = _gains(graph, trial)
            swaps = gains[left, None] + gains[right] - 2 * graph[left][:, right]
            i, j = divmod(int(swaps.argmax()), len(right))
            pair = [left[i], right[j]]
            trial[pair], free[pair] = [False, True], False
            gained += swaps[i, j]
            if gained > most:
                most, best = gained, trial.copy()
        if best is side:
            return side
        side = best
