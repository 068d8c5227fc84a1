"""Extra trees (Geurts et al. 2006). scikit-learn grows them; they are kept and run as plain arrays."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np
from numba import njit

from softsensor_cli.bounds import Count, Fraction
from softsensor_cli.data.process import Floats, Rows
from softsensor_cli.data.task import Task, spread_over
from softsensor_cli.data.windows import arrival_order
from softsensor_cli.models.contract import Feedback, Method, Predictor, State, Stored
from softsensor_cli.models.lags import averaged, averaged_rows, lag_basis
from softsensor_cli.models.threads import thread_count

MOST_INPUTS = 400
MOST_VALUES = 2_000_000
MOST_TESTED = 64
MOST_LEAVES = 1024
LAST_RESULTS = 4
_OPEN_LOOP: "WeakKeyDictionary[Task, dict[Trees, Forest]]" = WeakKeyDictionary()
"""Trees that differ only in `anchored`, as two of `auto`'s do, share the forest that uses no results."""


@njit(cache=True)
def _descend(x: Floats, roots: Rows, nodes: Rows, numbers: Floats) -> Floats:
    total = np.zeros(len(x))
    for root in roots:
        for row in range(len(x)):
            node = root
            while nodes[node, 0] >= 0:
                node = root + nodes[node, 1 if x[row, nodes[node, 0]] <= numbers[node] else 2]
            total[row] += numbers[node]
    return total / len(roots)


@dataclass(frozen=True)
class Forest(Stored):
    roots: Rows
    nodes: Rows
    """(node, 3): the input that is tested, negative in a leaf, and the two children counted from the root."""
    numbers: Floats
    """The threshold, or a leaf's estimate."""

    def __post_init__(self) -> None:
        """Compiled code checks no index, so trees from a file must be sound."""
        sizes = np.diff(self.roots, append=len(self.nodes))
        place = np.arange(len(self.nodes)) - np.repeat(self.roots, sizes)
        inside = (self.nodes[:, 1:] > place[:, None]) & (self.nodes[:, 1:] < np.repeat(sizes, sizes)[:, None])
        if len(self.numbers) != len(self.nodes) or not inside[self.nodes[:, 0] >= 0].all():
            raise ValueError("its trees are not trees")
        object.__setattr__(self, "inputs", int(self.nodes[:, 0].max()) + 1)

    def apply(self, x: Floats) -> Floats:
        assert x.shape[1] >= self.__dict__["inputs"]
        return _descend(np.ascontiguousarray(x, dtype=np.float32), self.roots, self.nodes, self.numbers)


@dataclass(frozen=True)
class FittedTrees(Predictor):
    basis: Floats
    forest: Forest
    changes: Forest | None
    """Estimates from `change_inputs`."""
    anchored: bool
    """Whether that estimate is of the change since the last result, which extrapolates, or of the target itself."""

    def estimate(self, windows: Floats, lags: Floats) -> Floats:
        return self.forest.apply(np.concatenate([averaged(windows, self.basis), lags], axis=1))

    def learner(self) -> "FromLastResult | None":
        return FromLastResult(self) if self.changes else None


def change_inputs(x: Floats, then: Floats, results: Floats, age: Floats) -> Floats:
    """The tags, their change since the last result was sampled, its age, and the last results, newest first."""
    return np.concatenate([x, x - then, age[:, None], results, results[:, :1] - results[:, 1:]], axis=1)


@dataclass(frozen=True)
class FromLastResult(Feedback):
    """Estimates from the last results and what has changed since. A digest is (open loop, clock, inputs)."""

    fitted: FittedTrees

    def start(self) -> State:
        return {"results": None, "then": None}

    def digest(self, state: State, windows: Floats, clock: Floats) -> Floats:
        x = averaged(windows, self.fitted.basis)
        return np.concatenate([self.fitted.forest.apply(x)[:, None], clock[:, None], x], axis=1)

    def estimate(self, state: State, digest: Floats, windows: Floats) -> Floats:
        if (then := state["then"]) is None or self.fitted.changes is None:
            return digest[:, 0]
        results = np.broadcast_to(state["results"], (len(digest), LAST_RESULTS))
        inputs = change_inputs(digest[:, 2:], then[2:], results, digest[:, 1] - then[1])
        return self.fitted.anchored * results[:, 0] + self.fitted.changes.apply(inputs)

    def observe(self, state: State, digest: Floats, value: float, fitted: bool) -> None:
        earlier = np.full(LAST_RESULTS, value) if state["results"] is None else state["results"]
        state.update(results=np.append(value, earlier[:-1]), then=digest.copy())


@dataclass(frozen=True)
class Trees(Method):
    seed: int = 0
    trees: Count = 100
    leaf: Count = 3
    share: Fraction = 0.33
    averages: Count = 6
    anchored: bool = True

    def fit(self, task: Task) -> FittedTrees:
        frame, train = task.frame, task.train
        basis = lag_basis(frame.window, len(task.tags), self.averages, MOST_INPUTS)
        some = train[spread_over(len(train), min(10_000, MOST_VALUES // (len(basis) * len(task.tags))))]
        x = averaged_rows(frame, some.row, basis)
        grown, settings = _OPEN_LOOP.setdefault(task, {}), replace(self, anchored=True)
        if settings not in grown:
            grown[settings] = self._grown(np.concatenate([x, frame.lags[some.row]], axis=1), some.value)
        forest = grown[settings]
        order, known = arrival_order(train, some.row)
        if train.known is None or frame.lags.shape[1] or not known.any():
            return FittedTrees(basis, forest, None, False)
        x, some, known = x[known > 0], some[known > 0], known[known > 0]
        last = order[np.maximum(known[:, None] - 1 - np.arange(LAST_RESULTS), 0)]
        rows, results = train.row[last[:, 0]], train.value[last]
        inputs = change_inputs(x, averaged_rows(frame, rows, basis), results, frame.clock[some.row] - frame.clock[rows])
        changes = self._grown(inputs, some.value - self.anchored * results[:, 0])
        return FittedTrees(basis, forest, changes, self.anchored)

    def _grown(self, x: Floats, y: Floats) -> Forest:
        from sklearn.ensemble import ExtraTreesRegressor

        leaf = max(self.leaf, len(y) // (2 * MOST_LEAVES))
        tested = int(np.clip(self.share * x.shape[1], 1, MOST_TESTED))
        threads = thread_count() if x.size > 50_000 else 1
        grown = ExtraTreesRegressor(
            self.trees, min_samples_leaf=leaf, max_features=tested, random_state=self.seed, n_jobs=threads
        )
        trees = [estimator.tree_ for estimator in grown.fit(x, y)]
        return Forest(
            np.cumsum([0, *(tree.node_count for tree in trees[:-1])]),
            np.concatenate([np.c_[t.feature, t.children_left, t.children_right] for t in trees]).astype(np.int32),
            np.concatenate([np.where(tree.feature < 0, tree.value[:, 0, 0], tree.threshold) for tree in trees]),
        )
