"""From the runs in a store to a leaderboard and its files."""

import tempfile
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import pandas as pd

from softsensor_cli.errors import UserError
from softsensor_cli.evaluation.comparison.board import Board, Entry, leaderboard
from softsensor_cli.evaluation.comparison.tables import FORMATS
from softsensor_cli.paths import write_text
from softsensor_cli.tracking.run import TrackedRun
from softsensor_cli.tracking.store import TAG, Store


def boards_of(store: Store, run_ids: Collection[str] | None = None, by: Sequence[str] = ()) -> list[Board]:
    """Of all finished runs, or of those among `run_ids`."""
    entries = [
        Entry(run_id, parameters, metrics, {key.removeprefix(TAG): value for key, value in tags.items()})
        for run_id, parameters, metrics, tags in store.finished(run_ids)
        if f"{TAG}task" in tags
    ]
    return leaderboard(entries, by) if entries else []


def write_leaderboard(path: Path, boards: Sequence[Board], store: Store) -> None:
    if path.suffix.lower() in FORMATS:
        write_text(path, FORMATS[path.suffix.lower()](boards))
        return
    from softsensor_cli.evaluation.comparison.plots import write_comparison

    def predictions(entry: Entry) -> pd.DataFrame | None:
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(entry.tags["folder"]) / "predictions.csv"
            try:
                file = file if file.exists() else store.download(entry.run_id, file.name, Path(scratch))
            except (UserError, OSError):
                return None  # its files are gone; its scores still count
            return pd.read_csv(file, usecols=lambda name: name in ("split", "measured", "estimate"), low_memory=False)

    def curve(entry: Entry) -> list[float]:
        kept = f"round_{entry.metrics['rounds/kept']:.0f}/" if "rounds/kept" in entry.metrics else ""
        key = f"curve/{kept}fit/val_loss"
        return store.history(entry.run_id, key) if key in entry.metrics else []

    write_comparison(path, boards, predictions, curve)


def log_leaderboard(parent: TrackedRun, boards: Sequence[Board], counts: Mapping[str, int], folder: Path) -> None:
    files = [folder / "leaderboard.csv", folder / "leaderboard.md"]
    for file in files:
        write_leaderboard(file, boards, parent.store)
    parent.sum_up({f"jobs/{status}": count for status, count in counts.items()}, files)
