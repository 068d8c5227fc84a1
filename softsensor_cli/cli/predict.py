"""`softsensor predict`."""

import math
import sys
from io import BufferedIOBase
from pathlib import Path
from typing import TYPE_CHECKING, cast

import click

from softsensor_cli import load
from softsensor_cli.cli.options import FILE, refuse_to_overwrite, sensor_argument
from softsensor_cli.errors import UserError, many

if TYPE_CHECKING:
    import pandas as pd

    from softsensor_cli.data.process import Results
    from softsensor_cli.sensor.soft_sensor import SoftSensor


def _tell(text: str) -> None:
    click.echo(text, err=True)


def _tell_scores(
    sensor: "SoftSensor", table: "pd.DataFrame", results: "Results", fitted_on: int, counts: dict[str, int]
) -> None:
    from softsensor_cli.data.labels import typing_errors
    from softsensor_cli.evaluation.metrics import NAMES, sensor_scores

    if (wrong := typing_errors(results) & sensor.trust.screen).any():
        _tell(f"- {many(wrong.sum(), 'implausible result')} left out of the score")
    if fitted_on:
        _tell(f"- the sensor was fitted on {fitted_on:,} of these results, which flatters the score")
    if len(results := results[~wrong]):
        scores = sensor_scores(table, results, sensor.grading)
        figures = ", ".join(
            f"{name} {scores[key]:.4g}" for key, name in NAMES.items() if math.isfinite(scores.get(key, math.nan))
        )
        covered = f"; {scores['coverage']:.0%} inside the interval" if "coverage" in scores else ""
        _tell(f"On {many(len(results), 'result')}: {figures}{covered}")
    if any(counts.values()) and sensor.feedback_kind != "none":
        _tell(
            f"Fed back: {counts['used']:,} used, {counts['rejected']} rejected as implausible, "
            f"{counts['too late']} too late"
        )


def _predict_file(sensor: "SoftSensor", file: str, lab: str | None, out: Path | None) -> None:
    from softsensor_cli.sensor.tables import print_csv, write_csv

    data = sensor.read(file, lab)
    table = sensor.replay(data, data.results)
    if out:
        write_csv(table, out)
    else:
        print_csv(table, sys.stdout)
    for note in data.notes:
        _tell(f"- {note}")
    statuses = ", ".join(f"{count:,} {status}" for status, count in table["status"].value_counts().items())
    _tell(f"{len(table):,} estimates{f' in {out}' if out else ''}: {statuses}")
    if lab and not len(data.results):
        _tell(f"- {lab} holds no result for these rows, so none is fed back")
    _tell_scores(sensor, table, data.results, sum(sensor.was_fitted_on(data)), table.attrs["results"])


def _predict_stream(sensor: "SoftSensor", state: Path | None) -> None:
    import numpy as np
    import pandas as pd

    from softsensor_cli.data.process import Results
    from softsensor_cli.sensor.piping import run_stream

    live = run_stream(sensor, cast(BufferedIOBase, sys.stdin.buffer), sys.stdout, state, _tell)
    measured = Results.from_column(np.array([value for _, value in live.scored], dtype=float))
    _tell_scores(sensor, pd.DataFrame([output for output, _ in live.scored]), measured, live.fitted_on, live.counts)
    if waiting := len(live.state["waiting"]):
        _tell(f"{many(waiting, 'result')} still waiting for a later row, by sampling time, report time or delay")


@click.command("predict")
@sensor_argument
@click.argument("file")
@click.argument("overrides", nargs=-1, metavar="[data.KEY=VALUE]...")
@click.option("--lab", metavar="FILE", help="Lab results, to feed back and to score against.")
@click.option("--out", type=FILE, help="Write the estimates to this CSV file, not to standard output.")
@click.option("--state", type=FILE, help="For a stream: keep its state in this file, and go on from it.")
def command(
    sensor: str, file: str, overrides: tuple[str, ...], lab: str | None, out: Path | None, state: Path | None,
    allow: tuple[str, ...], output_dir: Path,
) -> None:  # fmt: skip
    """Estimate new data with a trained sensor.

    SENSOR is a sensor folder, a run folder or an MLflow run id. FILE is read as the training data was, unless
    keys such as data.dayfirst=true say otherwise. With - for FILE, each CSV or JSON line on standard input is
    answered at once.
    """
    if file == "-" and lab:
        raise UserError(
            "--lab goes with a file. In a stream, send each result as a line, with the time it was sampled."
        )
    if file != "-" and state:
        raise UserError(f"--state goes with a stream. Use: softsensor predict SENSOR - --state {state} < {file}")
    if file == "-" and out:
        raise UserError("a stream is answered on standard output, a line at a time. Redirect it in place of --out.")
    if out and out.suffix.lower() in (".xlsx", ".xls", ".ods", ".parquet", ".json", ".html"):
        raise UserError(f"--out writes CSV. Name it {out.with_suffix('.csv')}.")
    refuse_to_overwrite(out, file, lab)
    refuse_to_overwrite(state)
    opened = load(sensor, allow, output_dir)
    if overrides:
        from softsensor_cli.runner.overrides import reading_options

        opened = opened.reading_with(**reading_options(overrides))
    if file == "-":
        _predict_stream(opened, state)
    else:
        _predict_file(opened, file, lab, out)
