"""A leaderboard: one board for each task, since runs on other data, splits or label rules cannot be pooled."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from math import isfinite, nan, sqrt
from statistics import fmean, stdev
from typing import TypeVar

from scipy.special import stdtrit

from softsensor_cli.errors import UserError, did_you_mean
from softsensor_cli.evaluation.metrics import BASELINES, ranked_by

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)
TASK_KEYS = ("labels.fraction", "labels.every", "labels.delay", "split.test_start")
UNSHOWN = ("seed", "labels.seed", "model", "experiment", "feedback.required")


@dataclass(frozen=True)
class Entry:
    """A finished run. The tags are those of `Job.identity`."""

    run_id: str
    parameters: dict[str, str]
    metrics: dict[str, float]
    tags: dict[str, str]


@dataclass(frozen=True)
class Spread:
    mean: float
    deviation: float
    """NaN for a single value."""

    @classmethod
    def of(cls, values: Iterable[float]) -> "Spread":
        finite = [value for value in values if isfinite(value)]
        return cls(fmean(finite) if finite else nan, stdev(finite) if len(finite) > 1 else nan)


@dataclass(frozen=True)
class Contender:
    """The runs of one setting, or with a `baseline` that baseline's scores in them."""

    name: str
    entries: list[Entry]
    baseline: str | None = None

    def value(self, entry: Entry, key: str) -> float:
        if self.baseline:
            period, _, metric = key.partition("/")
            prefix = {"val": "val/baseline", "test": "baseline", "open_loop": "baseline"}.get(period)
            name = f"{self.baseline}_open_loop" if period == "open_loop" else self.baseline
            key = f"{prefix}/{name}/{metric}"
        return entry.metrics.get(key, nan)

    def spread(self, key: str) -> Spread:
        return Spread.of(self.value(entry, key) for entry in self.entries)


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


@dataclass(frozen=True)
class Board:
    title: str
    metric: str
    """rmse, or f1 for classifiers."""
    contenders: list[Contender]
    """Ranked by validation score."""
    baselines: list[Contender]

    def behind(self, other: Contender) -> tuple[float, float]:
        """The mean paired difference to the leader's test score, and half its 95% interval.

        Runs are paired by label draw, or by seed where all saw the same results.
        """
        leader = self.contenders[0]
        period = "test" if isfinite(leader.spread(f"test/{self.metric}").mean) else "val"
        one_draw = len({entry.tags["draw"] for entry in leader.entries + other.entries}) == 1

        def scores(contender: Contender) -> dict[str, float]:
            draws = grouped(
                contender.entries, lambda entry: entry.parameters["seed"] if one_draw else entry.tags["draw"]
            )
            return {
                draw: fmean(contender.value(entry, f"{period}/{self.metric}") for entry in same)
                for draw, same in draws.items()
            }

        ours, theirs = scores(other), scores(leader)
        differences = [ours[draw] - theirs[draw] for draw in ours if draw in theirs]
        if not differences and one_draw:
            return fmean(ours.values()) - fmean(theirs.values()), nan
        found, count = Spread.of(differences), len(differences)
        return found.mean, float(stdtrit(count - 1, 0.975)) * found.deviation / sqrt(count) if count > 1 else nan


def _differing(entries: Sequence[Entry]) -> list[str]:
    keys = dict.fromkeys(key for entry in entries for key in entry.parameters if key not in UNSHOWN)
    return sorted(key for key in keys if len({entry.parameters.get(key) for entry in entries}) > 1)


def _settings(entry: Entry, keys: Iterable[str]) -> list[str]:
    return [f"{key}={entry.parameters[key]}" for key in keys if key in entry.parameters]


def _contenders(entries: list[Entry], by: Sequence[str]) -> list[Contender]:
    if by:
        named = grouped(entries, lambda entry: " ".join(_settings(entry, by)) or "(not set)")
        return [Contender(name, same) for name, same in named.items()]
    by_model = grouped(entries, lambda entry: entry.parameters["model"])
    return [contender for model, runs in by_model.items() for contender in _settings_of(model, runs)]


def _settings_of(model: str, runs: list[Entry]) -> list[Contender]:
    """Variants with equal settings are one: a saved config that is run again only spells out the chosen window."""
    variants = {tag: same[0] for tag, same in grouped(runs, lambda entry: entry.tags["variant"]).items()}
    # The runs of a board have equal data, wherever its file was.
    keys = shown = [key for key in _differing([*variants.values()]) if not key.endswith(".path")]
    if "recipe" in keys:
        shared = (key for key in keys if all(key in first.parameters for first in variants.values()))
        shown = [key for key in shared if key != "recipe._target_"]
    alike = grouped(runs, lambda entry: tuple(_settings(variants[entry.tags["variant"]], keys)))
    return [Contender(" ".join([model, *_settings(same[0], shown)]), _one_a_draw(same)) for same in alike.values()]


def _one_a_draw(entries: list[Entry]) -> list[Entry]:
    return [same[0] for same in grouped(entries, lambda entry: (entry.tags["draw"], entry.parameters["seed"])).values()]


def _board(entries: list[Entry], by: Sequence[str], extra: Sequence[str]) -> Board:
    first = entries[0]
    metric = "f1" if all(ranked_by(entry.metrics) == "f1" for entry in entries) else "rmse"
    sign = -1 if metric == "f1" else 1
    contenders = sorted(
        _contenders(entries, by), key=lambda each: (sign * each.spread(f"val/{metric}").mean, each.name)
    )
    # The linear baseline has feedback only where the run has, so it is taken from runs like the leader's.
    fed = contenders[0].entries[0].parameters["feedback"] != "none"
    alike = [entry for entry in entries if (entry.parameters["feedback"] != "none") == fed]
    draws = _one_a_draw(alike)
    names = [name for name in BASELINES if metric == "f1" or "grade" not in name]
    baselines = [
        Contender(BASELINES[name], draws, name) for name in names if f"val/baseline/{name}/{metric}" in draws[0].metrics
    ]
    data = first.parameters["data"] + " (simulated)" * (first.tags["simulated"] == "true")
    rule = _settings(first, [key for key in dict.fromkeys([*TASK_KEYS, *extra]) if first.parameters.get(key) != "None"])
    return Board(", ".join([f"{data}: {first.tags['target']}", *rule]), metric, contenders, baselines)


def leaderboard(entries: Sequence[Entry], by: Sequence[str] = ()) -> list[Board]:
    """`entries` are newest first; of repeats of one job only the newest counts."""
    known = {key for entry in entries for key in entry.parameters}
    for key in set(by) - known:
        raise UserError(f"--by {key}: no run has that setting.{did_you_mean(key, known)}")
    repeats = grouped(
        entries, lambda entry: (*map(entry.tags.get, ("task", "variant", "draw")), entry.parameters["seed"])
    )
    tasks = list(grouped((same[0] for same in repeats.values()), lambda entry: entry.tags["task"]).values())
    boards = []
    for runs in tasks:
        rivals = [other[0] for other in tasks if other[0].parameters["data"] == runs[0].parameters["data"]]
        keys = [key for key in _differing(rivals) if key.startswith(("data.", "split.", "labels.", "grades.limits"))]
        boards.append(_board(runs, by, [key for key in keys if key not in ("data.window", "data.target")]))
    titles = Counter(board.title for board in boards)
    boards = [_with_checksum(board) if titles[board.title] > 1 else board for board in boards]
    return sorted(boards, key=lambda board: board.title)


def _with_checksum(board: Board) -> Board:
    """For a file that has changed between runs."""
    return replace(board, title=f"{board.title}, data {board.contenders[0].entries[0].tags['data_checksum'][:8]}")
