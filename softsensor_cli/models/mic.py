"""The maximal information coefficient, in the original approximation (Reshef et al., Science 334, 2011).

A partition of sorted points is held as its edges: part i has the points from `edges[i]` up to `edges[i + 1]`.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numba import njit

from softsensor_cli.data.process import Floats, Rows
from softsensor_cli.models.threads import thread_count

ALPHA, CLUMPS_A_COLUMN = 0.6, 15
# Entropies are summed in fixed point, because the compiler vectorises a running maximum only over integers.
# The step is 1e-12, and k log k fits for up to 300,000 rows.
UNIT = 2.0**40


def mic_matrix(x: Floats, most_rows: int = 2000, seed: int = 0) -> Floats:
    """MIC of every pair of columns of a finite (row, tag) array. A constant tag scores 0, even with itself.

    The work grows almost with the square of the rows, so past `most_rows` a seeded subset stands in.
    """
    if len(x) > most_rows:
        x = x[np.random.default_rng(seed).choice(len(x), most_rows, replace=False)]
    rows, tags = x.shape
    order = np.ascontiguousarray(np.argsort(x, axis=0).T)
    ties = np.zeros((tags, rows + 1), dtype=np.int64)
    groups = np.zeros(tags, dtype=np.int64)
    for tag in range(tags):
        sizes = np.unique(x[:, tag], return_counts=True)[1]
        groups[tag], ties[tag, 1 : len(sizes) + 1] = len(sizes), np.cumsum(sizes)
    k = np.arange(rows + 1)
    k_log_k = np.rint(UNIT * k * np.log(np.maximum(k, 1))).astype(np.int64)

    scores = np.zeros((tags, tags))
    with ThreadPoolExecutor(thread_count()) as pool:
        list(pool.map(lambda tag: _score_tag(tag, order, ties, groups, k_log_k, scores[tag]), range(tags)))
    return np.clip(np.maximum(scores, scores.T), 0, 1)


@njit(cache=True, nogil=True)
def _score_tag(binned: int, order: Rows, ties: Rows, groups: Rows, k_log_k: Rows, scores: Floats) -> None:
    """Raise `scores` to each tag's best grid in which the tag `binned` is cut into bins of equal count."""
    tags, rows = order.shape
    cells = max(rows**ALPHA, 4.0)
    edges = np.zeros(rows + 1, dtype=np.int64)
    bin_of, labels = np.zeros(rows, dtype=np.int64), np.zeros(rows, dtype=np.int64)
    for wanted in range(2, int(cells / 2) + 1):
        bins = _even_out(ties[binned], groups[binned], wanted, edges)
        if bins < 2:
            continue
        entropy = k_log_k[rows]  # all entropies are times `rows * UNIT`
        for part in range(bins):
            entropy -= k_log_k[edges[part + 1] - edges[part]]
            for point in range(edges[part], edges[part + 1]):
                bin_of[order[binned, point]] = part

        columns = int(cells / wanted)
        most = CLUMPS_A_COLUMN * columns
        counts = np.zeros((bins, most + 1), dtype=np.int64)
        best = np.zeros((columns, most + 1), dtype=np.int64)
        for tag in range(tags):
            for point in range(rows):
                labels[point] = bin_of[order[tag, point]]
            clumps = _clump(labels, ties[tag], groups[tag], edges)
            if clumps > most:
                clumps = _even_out(edges, clumps, most, edges)
            _count(labels, edges, clumps, counts)
            _best_columns(counts, edges, clumps, k_log_k, best)
            for used in range(2, columns + 1):
                information = (entropy - best[used - 1, clumps]) / (rows * UNIT)
                scores[tag] = max(scores[tag], information / np.log(min(used, bins)))


@njit(cache=True, nogil=True)
def _even_out(edges: Rows, parts: int, wanted: int, merged: Rows) -> int:
    """Merge parts into at most `wanted` of near-equal count, and return how many. `merged` may be `edges`."""
    total, done, start = edges[parts], 0, 0
    fair = total / wanted
    for part in range(1, parts):
        if abs(edges[part + 1] - start - fair) >= abs(edges[part] - start - fair):
            done += 1
            merged[done] = start = edges[part]
            fair = (total - start) / (wanted - done)
    merged[done + 1] = total
    return done + 1


@njit(cache=True, nogil=True)
def _clump(labels: Rows, ties: Rows, groups: int, edges: Rows) -> int:
    """Find the runs of points that share a bin, and return how many. Ties that span bins stand alone."""
    clumps, last = 0, -1
    for group in range(groups):
        label = labels[ties[group]]
        for point in range(ties[group] + 1, ties[group + 1]):
            if labels[point] != label:
                label = -2 - group
                break
        clumps += label != last
        edges[clumps], last = ties[group + 1], label
    return clumps


@njit(cache=True, nogil=True)
def _count(labels: Rows, edges: Rows, clumps: int, counts: Rows) -> None:
    """Set `counts[b, t]` to the points of bin b in the first t clumps."""
    for clump in range(clumps):
        for part in range(len(counts)):
            counts[part, clump + 1] = counts[part, clump]
        for point in range(edges[clump], edges[clump + 1]):
            counts[labels[point], clump + 1] += 1


@njit(cache=True, nogil=True)
def _best_columns(counts: Rows, edges: Rows, clumps: int, k_log_k: Rows, best: Rows) -> None:
    """Set `best[c, t]` to the least entropy of the bins given at most c + 1 columns of the first t clumps."""
    last_column = np.empty(clumps, dtype=np.int64)  # its entropy, for each clump at which it may start
    for end in range(1, clumps + 1):
        # Only the answer needs the most columns; with two, that spares the whole quadratic table.
        layers = len(best) if end == clumps else len(best) - 1
        starts = end if layers > 1 else 1
        # Unsigned indices spare the check for negative ones, which would stop vectorisation.
        upto = edges[end]
        for start in range(starts):
            last_column[start] = k_log_k[np.uint64(upto - edges[start])]
        for part in range(len(counts)):
            upto = counts[part, end]
            for start in range(starts):
                last_column[start] -= k_log_k[np.uint64(upto - counts[part, start])]
        best[0, end] = last_column[0]
        for layer in range(1, layers):
            least = last_column[0]
            for start in range(starts):
                least = min(least, best[layer - 1, start] + last_column[start])
            best[layer, end] = least
