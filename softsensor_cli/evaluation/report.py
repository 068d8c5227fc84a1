"""`report.html`, and its plots as images."""

from pathlib import Path
from typing import Any

import numpy as np

from softsensor_cli.data.durations import span
from softsensor_cli.evaluation.figures import house_style, png
from softsensor_cli.evaluation.influence import Influence, influence
from softsensor_cli.evaluation.page import write_page
from softsensor_cli.evaluation.plots import run_figures
from softsensor_cli.evaluation.scores import Evaluation
from softsensor_cli.evaluation.summary import summarise


def _influence_rows(evaluation: Evaluation, found: Influence) -> list[tuple[str, str, str]]:
    sensor = evaluation.trained.sensor
    return [
        (sensor.tags[tag], f"{found.strength[tag]:+.2f}", span(found.delay[tag], sensor.timing.period))
        for tag in np.argsort(-np.abs(found.strength))
    ]


def write_report(folder: Path, evaluation: Evaluation, parameters: dict[str, Any]) -> None:
    trained = evaluation.trained
    found = influence(trained.sensor.predictor, trained.task) if trained.task.numeric else None
    with house_style():
        images = {name: png(figure) for name, figure in run_figures(evaluation, found)}
    (folder / "plots").mkdir(exist_ok=True)
    for name, image in images.items():
        (folder / "plots" / f"{name}.png").write_bytes(image)
    write_page(
        folder / "report.html",
        "report.html",
        summary=summarise(evaluation),
        images=images,
        influences=_influence_rows(evaluation, found) if found else [],
        statuses=evaluation.table.groupby(["status", "reason"]).size().sort_values(ascending=False).head(30).items(),
        metrics=evaluation.metrics,
        parameters=parameters,
    )
