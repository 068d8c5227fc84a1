"""The plots of one run."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from softsensor_cli.data.process import Floats, Results, Rows
from softsensor_cli.data.split import TEST, VAL
from softsensor_cli.data.task import spread_over
from softsensor_cli.evaluation.figures import BLUE, GREY, INK, ORANGE, new_figure, short
from softsensor_cli.evaluation.influence import Influence
from softsensor_cli.evaluation.metrics import confusion, given_grades
from softsensor_cli.evaluation.scores import Evaluation

MOST_POINTS = 3000
MOST_TAGS = 20
MOST_CURVES = 4
NAMES_MARGIN = 2.0


def _shown(evaluation: Evaluation) -> tuple[Rows, Results, str]:
    """The rows and results of the test period, or of the last period where there is none."""
    study = evaluation.study
    if len(study.scored):
        return np.flatnonzero(study.parts == TEST), study.scored, "test period"
    results = study.believed[study.parts[study.believed.row] == VAL]
    return np.flatnonzero(study.parts == VAL), results, "validation period, after it joined the training data"


def _thinned(rows: Rows) -> Rows:
    return rows[spread_over(len(rows), MOST_POINTS)]


def _axis(evaluation: Evaluation, shown: Rows, rows: Rows, axes: Axes) -> Floats:
    """Times where the period is one stretch, and otherwise positions among its rows."""
    times = evaluation.study.data.times
    if shown[-1] - shown[0] >= len(shown):
        axes.set_xlabel("rows of the period, end to end")
        return np.searchsorted(shown, rows)
    axes.set_xlabel("row" if times is None else "")
    return rows if times is None else times[rows].tz_localize(None).to_numpy()


def timeline(evaluation: Evaluation) -> Figure:
    shown, results, period = _shown(evaluation)
    rows, results = _thinned(shown), results[spread_over(len(results), MOST_POINTS)]
    table, figure = evaluation.table.iloc[rows], new_figure(3.6)
    axes = figure.subplots()
    x = _axis(evaluation, shown, rows, axes)
    axes.fill_between(x, table["lower"], table["upper"], color=BLUE, alpha=0.15, lw=0, label="90% interval")
    if "open_loop" in table and evaluation.trained.sensor.feedback_kind != "none":
        axes.plot(x, table["open_loop"], color=ORANGE, lw=0.8, label="open loop")
    axes.plot(x, table["estimate"], color=BLUE, lw=1.2, label="estimate")
    size = 5 if len(results) < 200 else 2
    axes.plot(_axis(evaluation, shown, results.row, axes), results.value, ".", color=INK, ms=size, label="measured")
    axes.set(title=period.capitalize(), ylabel=short(evaluation.study.data.target, 40), xmargin=0.005)
    axes.legend(ncols=4, loc="lower right", bbox_to_anchor=(1, 0.98), borderpad=0)
    return figure


def errors(evaluation: Evaluation) -> Figure:
    _, results, _ = _shown(evaluation)
    table, figure = evaluation.table.iloc[results.row], new_figure(3.8)
    parity, box = figure.subplots(1, 2, width_ratios=[2, 3])
    estimates = table["estimate"].to_numpy()
    some = spread_over(len(results), MOST_POINTS)
    parity.plot(results.value[some], estimates[some], ".", color=BLUE, ms=4, alpha=0.5)
    parity.axline((float(results.value[0]),) * 2, slope=1, color=GREY, lw=1)
    parity.set(title="Estimate against measured", xlabel="measured", ylabel="estimate")
    rivals = {"ridge": "linear", "last lab": "last_lab", "mean": "mean"} if len(evaluation.study.scored) else {}
    series = {"sensor": estimates} | ({"open loop": table["open_loop"].to_numpy()} if "open_loop" in table else {})
    series |= {label: evaluation.baselines[name] for label, name in rivals.items() if name in evaluation.baselines}
    spreads = [values - results.value for values in series.values()]
    box.boxplot(spreads, tick_labels=list(series), whis=(5, 95), showfliers=False, medianprops={"color": BLUE})
    box.axhline(0, color=GREY, lw=0.8)
    box.set(title="Errors: quartiles, 5th and 95th percentile", ylabel="estimate − measured")
    return figure


def _tag_bars(axes: Axes, tags: list[str], values: Floats) -> None:
    axes.barh(range(len(tags)), values, color=[BLUE if value >= 0 else ORANGE for value in values])
    axes.set_yticks(range(len(tags)), [short(tag) for tag in tags])
    axes.set_ylim(len(tags) - 0.5, -0.5)


def responses(evaluation: Evaluation, found: Influence) -> Figure:
    top = np.argsort(-np.abs(found.strength))[:MOST_TAGS]
    figure = new_figure(1.3 + 0.24 * len(top), left=NAMES_MARGIN)
    bars, *rest = figure.subplots(1, 1 + (len(found.lags) > 1), squeeze=False)[0]
    _tag_bars(bars, [evaluation.study.data.tags[tag] for tag in top], found.strength[top])
    bars.set(title="Influence of a lasting rise", xlabel="target deviations for one tag deviation")
    for heat in rest:
        reach = np.abs(found.response[top]).max() or 1.0
        edges = (-0.5, evaluation.trained.sensor.window - 0.5, len(top) - 0.5, -0.5)
        image = heat.imshow(found.response[top], "PuOr", aspect="auto", vmin=-reach, vmax=reach, extent=edges)
        heat.plot(found.delay[top], range(len(top)), "o", color=INK, mfc="white", ms=4)
        heat.set(title="Impulse response, and delay (○)", xlabel="lag in rows", yticks=[])
        heat.xaxis.set_major_locator(MaxNLocator(integer=True))
        figure.colorbar(image, ax=heat)
    return figure


def curves(evaluation: Evaluation) -> Figure:
    stages: dict[str, dict[str, list[float]]] = {}
    for name, curve in evaluation.journal.curves.items():
        stage, _, kind = name.rpartition("/")
        stages.setdefault(stage, {})[kind] = curve
    # A recipe's own rounds come first, then the stages that validated, then pre-training.
    ranked = sorted(stages, key=lambda stage: ("train_loss" in stages[stage], -len(stages[stage])))[:MOST_CURVES]
    figure = new_figure(2.8, width=max(5.0, 2.5 * len(ranked)))
    for axes, stage in zip(
        figure.subplots(1, len(ranked), squeeze=False)[0], sorted(ranked, key=list(stages).index), strict=True
    ):
        for (kind, curve), colour in zip(stages[stage].items(), (BLUE, ORANGE, INK), strict=False):
            axes.plot(
                range(1, len(curve) + 1),
                curve,
                ".-" if len(curve) < 15 else "-",
                color=colour,
                label=kind.replace("_", " "),
            )
        axes.set(title=short(stage), xlabel="epoch" if "train_loss" in stages[stage] else "round")
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
        axes.locator_params(axis="y", nbins=4)
        axes.legend(loc="upper right")
    return figure


def tag_matrix(evaluation: Evaluation, name: str) -> Figure:
    tags, figure = evaluation.study.data.tags, new_figure(6.5, left=NAMES_MARGIN, bottom=1.7, width=8.0)
    axes = figure.subplots()
    figure.colorbar(axes.imshow(evaluation.journal.matrices[name], "Blues", vmin=0), ax=axes)
    some = spread_over(len(tags), 40)
    axes.set_xticks(some, [short(tags[tag], 22) for tag in some], rotation=90, fontsize=7)
    axes.set_yticks(some, [short(tags[tag]) for tag in some], fontsize=7)
    axes.set_title(f"{name} of each pair of tags")
    return figure


def confusion_matrix(evaluation: Evaluation) -> Figure:
    _, results, _ = _shown(evaluation)
    grading, figure = evaluation.study.grading, new_figure(4.0, left=1.4, bottom=0.6, width=5.5)
    count, axes = len(grading.names), figure.subplots()
    counts = confusion(grading.of(results.value), given_grades(evaluation.table, results.row, grading), count)
    axes.imshow(counts, "Blues", vmin=0, aspect="auto")
    for (true, given), number in np.ndenumerate(counts):
        axes.text(given, true, str(number), ha="center", va="center", c="w" if number > counts.max() / 2 else INK)
    names = [short(name, 14) for name in grading.names]
    axes.set_xticks(range(count), names)
    axes.set_yticks(range(count), names)
    axes.set(title="Confusion matrix", xlabel="given grade", ylabel="true grade")
    return figure


def probabilities(evaluation: Evaluation) -> Figure:
    shown, results, period = _shown(evaluation)
    rows, grading, figure = _thinned(shown), evaluation.study.grading, new_figure(3.2)
    axes = figure.subplots()
    shares = [evaluation.table[f"probability:{name}"].to_numpy()[rows] for name in grading.names]
    areas = axes.stackplot(_axis(evaluation, shown, rows, axes), shares, lw=0)
    colours = [f"C{grade}" for grade in grading.of(results.value)]
    axes.scatter(_axis(evaluation, shown, results.row, axes), np.full(len(results), 1.05), 30, colours, marker="|")
    axes.set(title=f"Grade probabilities, {period}; true grades on top", ylim=(0, 1.1), xmargin=0)
    axes.legend(
        areas,
        [short(name, 14) for name in grading.names],
        ncols=4,
        loc="lower right",
        bbox_to_anchor=(1, 0.98),
        borderpad=0,
    )
    return figure


def contributions(evaluation: Evaluation) -> Figure:
    shown, _, _ = _shown(evaluation)
    tags, rows = evaluation.study.data.tags, _thinned(shown)
    table = evaluation.table.iloc[rows]
    below = (table["cause"] != "").to_numpy()
    shares = table[[f"contribution:{tag}" for tag in tags]].to_numpy() * below[:, None]
    means = shares.sum(axis=0) / max(below.sum(), 1)
    top = np.argsort(-means)[:MOST_TAGS]
    figure = new_figure(1.3 + 0.24 * len(top), left=NAMES_MARGIN)
    bars, heat = figure.subplots(1, 2, width_ratios=[1, 3])
    _tag_bars(bars, [tags[tag] for tag in top], means[top])
    bars.set(title="Mean share", xlabel="rows below optimal")
    edges = (0, len(shown), len(top) - 0.5, -0.5)
    image = heat.imshow(
        shares[:, top].T, "Oranges", aspect="auto", vmin=0, vmax=1, extent=edges, interpolation="nearest"
    )
    heat.set(title="Each tag's contribution, where the grade is below optimal", xlabel="rows of the period", yticks=[])
    figure.colorbar(image, ax=heat)
    return figure


def run_figures(evaluation: Evaluation, found: Influence | None) -> Iterator[tuple[str, Figure]]:
    if "estimate" in evaluation.table:
        yield "estimate_over_time", timeline(evaluation)
        yield "parity_and_errors", errors(evaluation)
    if evaluation.grades_first:
        yield "confusion_matrix", confusion_matrix(evaluation)
        yield "grade_probabilities", probabilities(evaluation)
    if "cause" in evaluation.table:
        yield "contributions", contributions(evaluation)
    if found:
        yield "influence_and_delay", responses(evaluation, found)
    for name in evaluation.journal.matrices:
        yield f"{name.lower()}_heat_map", tag_matrix(evaluation, name)
    if evaluation.journal.curves:
        yield "loss_curves", curves(evaluation)
