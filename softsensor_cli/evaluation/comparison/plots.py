"""The papers' plots over several runs, and the page that holds them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from softsensor_cli.data.task import spread_over
from softsensor_cli.evaluation.comparison.board import Board, Entry, grouped
from softsensor_cli.evaluation.comparison.tables import FOOTNOTE, cells
from softsensor_cli.evaluation.figures import GREY, INK, house_style, new_figure, png, short
from softsensor_cli.evaluation.page import write_page

MOST_LINES, MOST_POINTS, MOST_PLOTTED = 6, 1500, 20
Predictions = Callable[[Entry], pd.DataFrame | None]
Curve = Callable[[Entry], list[float]]


def overlay(tables: dict[str, pd.DataFrame]) -> Figure:
    figure = new_figure(3.4)
    axes, first = figure.subplots(), next(iter(tables.values()))
    some = spread_over(len(first), MOST_POINTS)
    for name, table in tables.items():
        axes.plot(some, table["estimate"].to_numpy()[some], lw=0.9, label=name)
    axes.plot(some, first["measured"].to_numpy()[some], ".", color=INK, ms=2.5, label="measured")
    axes.set(title="Estimates", xlabel="test results, in order", xmargin=0.005)
    figure.subplots_adjust(right=0.8)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=8)
    return figure


def errors_and_losses(tables: dict[str, pd.DataFrame], curves: dict[str, list[float]]) -> Figure:
    figure = new_figure(3.2, left=2.0)
    box, *rest = figure.subplots(1, 1 + bool(curves), squeeze=False)[0]
    errors = [(table["estimate"] - table["measured"]).to_numpy() for table in tables.values()]
    box.boxplot(errors, tick_labels=list(tables), whis=(5, 95), showfliers=False, orientation="horizontal")
    box.axvline(0, color=GREY, lw=0.8)
    box.invert_yaxis()
    box.set(title="Test errors: quartiles, 5th and 95th percentile", xlabel="estimate − measured")
    for axes in rest:
        for name, curve in curves.items():
            axes.plot(range(1, len(curve) + 1), curve, label=name, color=f"C{list(tables).index(name)}")
        axes.set(title="Validation loss", xlabel="epoch")
        axes.legend(fontsize=8)
    return figure


def _share(board: Board) -> float:
    parameters = board.contenders[0].entries[0].parameters
    every, fraction = parameters["labels.every"], parameters["labels.fraction"]
    return 1 / int(every) if every != "None" else 1.0 if fraction == "None" else float(fraction)


def by_share(boards: Sequence[Board]) -> Figure:
    """Boards that differ only in their label rule."""
    figure, key = new_figure(3.6, width=7.5), f"test/{boards[0].metric}"
    axes = figure.subplots()
    points = [
        (_share(board), each)
        for board in sorted(boards, key=_share)
        for each in [*board.contenders[:10], *board.baselines[:1]]
    ]
    for name, line in grouped(points, lambda point: point[1].name).items():
        means, deviations = np.array([[*vars(each.spread(key)).values()] for _, each in line]).T
        style: dict[str, Any] = {"color": GREY, "ls": "--"} if line[0][1].baseline else {}
        axes.errorbar(
            [100 * share for share, _ in line],
            means,
            np.nan_to_num(deviations),
            marker="o",
            ms=3,
            capsize=2,
            label=short(name, 30),
            **style,
        )
    axes.set(title=short(boards[0].title.partition(", labels")[0], 70), xlabel="labelled share, %", ylabel=key)
    figure.subplots_adjust(right=0.74)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=8)
    return figure


def _board_images(board: Board, predictions: Predictions, curve: Curve) -> list[bytes]:
    """Of the leading settings, each by its run with the lowest seed."""
    runs = {
        f"{rank}. {short(each.name)}": min(each.entries, key=lambda entry: int(entry.parameters["seed"]))
        for rank, each in enumerate(board.contenders[:MOST_LINES], 1)
    }
    found = {name: predictions(entry) for name, entry in runs.items()}
    tables = {
        name: table[table["split"] == "test"].dropna()
        for name, table in found.items()
        if table is not None and "estimate" in table
    }
    if not (tables := {name: table for name, table in tables.items() if len(table)}):
        return []
    same_rows = {name: table for name, table in tables.items() if table.index.equals(next(iter(tables.values())).index)}
    curves = {name: values for name in tables if (values := curve(runs[name]))}
    return [png(overlay(same_rows)), png(errors_and_losses(tables, curves))]


def write_comparison(path: Path, boards: Sequence[Board], predictions: Predictions, curve: Curve) -> None:
    def family(board: Board) -> tuple[str, ...]:
        entry = board.contenders[0].entries[0]
        fixed = (key for key in sorted(entry.parameters) if key.startswith(("split.", "labels.delay", "grades.limits")))
        return board.metric, entry.tags["data_checksum"], *(entry.parameters[key] for key in fixed)

    with house_style():
        shares = [png(by_share(same)) for same in grouped(boards, family).values() if len(set(map(_share, same))) > 1]
        sections = [
            (
                board.title,
                *cells(board, full=True),
                _board_images(board, predictions, curve) if number < MOST_PLOTTED else [],
            )
            for number, board in enumerate(boards)
        ]
    write_page(path, "comparison.html", sections=sections, shares=shares, footnote=FOOTNOTE)
