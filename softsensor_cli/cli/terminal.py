"""What training shows on a terminal."""

import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table

from softsensor_cli.evaluation.summary import summarise
from softsensor_cli.runner.run import Outcome
from softsensor_cli.runner.run import Progress as Callback


def console(stderr: bool = False) -> Console:
    """Users' text is never read as markup, and paths are never broken over lines."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


@contextmanager
def progress_bar() -> Iterator[Callback]:
    screen = console(stderr=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn())
    with Progress(
        *columns, console=screen, transient=True, disable=not screen.is_terminal, refresh_per_second=4
    ) as bar:
        task = bar.add_task("preparing", total=None)

        def update(stage: str, done: int, total: int) -> None:
            # One short of the total, at which Rich would stop the clock.
            bar.update(task, description=f"{stage} {done}/{total}" if total else stage, completed=done, total=total + 1)

        yield update


def nearby(path: Path) -> str:
    """A path as short as it can be from here, ready for a shell."""
    return shlex.quote(os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path))


def show_outcome(outcome: Outcome) -> None:
    summary, screen = summarise(outcome.evaluation), console()
    screen.print(summary.heading, style="bold")
    screen.print(summary.facts)
    for note in summary.notes:
        screen.print(f"- {note}")
    table = Table(summary.columns[0], box=box.SIMPLE_HEAD)
    for column in summary.columns[1:]:
        table.add_column(column, justify="right")
    for number, row in enumerate(summary.rows):
        table.add_row(*row, style="bold" if number == 0 else None)
    screen.print(table)
    screen.print(summary.verdict, style="green" if summary.beats_baselines else "yellow")
    screen.print(f"Run folder: {nearby(outcome.folder)}")
    screen.print(f"Report:     {nearby(outcome.folder / 'report.html')}")
    screen.print(f"MLflow run: {outcome.run_id}")
