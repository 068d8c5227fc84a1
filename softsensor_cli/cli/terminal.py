"""The look of the terminal: tables, the progress bar, paths."""

import os
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table

if TYPE_CHECKING:
    from softsensor_cli.evaluation.comparison.board import Board
    from softsensor_cli.runner.run import Outcome


def console(stderr: bool = False) -> Console:
    """Users' text is never read as markup, paths are never broken over lines, and a log file has no margin."""
    width = None if (sys.stderr if stderr else sys.stdout).isatty() else 1000
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True, width=width)


def table(
    columns: Sequence[str], rows: Iterable[Sequence[str]], texts: Sequence[str] = (), leader: bool = False
) -> Table:
    """The first column and `texts` are set left. `leader` makes the first row bold."""
    made = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for number, column in enumerate(columns):
        made.add_column(column, justify="left" if number == 0 or column in texts else "right", overflow="fold")
    for number, row in enumerate(rows):
        made.add_row(*row, style="bold" if leader and number == 0 else None)
    return made


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    screen = console(stderr=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn())
    with Progress(
        *columns, console=screen, transient=True, disable=not screen.is_terminal, refresh_per_second=4,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:  # fmt: skip
        task = bar.add_task("preparing", total=None)

        def update(stage: str, done: int, total: int) -> None:
            # One short of the total, at which Rich would stop the clock.
            bar.update(task, description=f"{stage} {done}/{total}" if total else stage, completed=done, total=total + 1)

        yield update


def nearby(path: Path) -> str:
    """A path as short as it can be from here, ready for a shell."""
    return shlex.quote(os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path))


def show_boards(boards: Sequence["Board"]) -> None:
    from softsensor_cli.evaluation.comparison.tables import FOOTNOTE, cells

    screen = console()
    for board in boards:
        screen.print(f"\n{board.title}", style="bold")
        screen.print(table(*cells(board), leader=True))
    if boards:
        screen.print(FOOTNOTE)


def show_outcome(outcome: "Outcome") -> None:
    from softsensor_cli.evaluation.summary import summarise

    summary, screen = summarise(outcome.evaluation), console()
    screen.print(summary.heading, style="bold")
    screen.print(summary.facts)
    for note in summary.notes:
        screen.print(f"- {note}")
    screen.print(table(summary.columns, summary.rows, leader=True))
    screen.print(summary.verdict, style="green" if summary.beats_baselines else "yellow")
    screen.print(f"Run folder: {nearby(outcome.folder)}")
    screen.print(f"Report:     {nearby(outcome.folder / 'report.html')}")
    screen.print(f"MLflow run: {outcome.run_id}")
