"""The sizes of input that are timed. Nothing heavy is imported: a child's peak memory starts from its parent's."""

import subprocess
import sys
from pathlib import Path

SIZES = {  # rows, tags, rows between results, window
    "tiny": (200, 5, 2, 10),
    "usual": (5_000, 10, 10, 30),
    "tenfold": (50_000, 10, 10, 30),
    "wide": (5_000, 500, 10, 30),
    "year": (525_600, 50, 60, 60),
    "dense": (72_000, 10, 1, 10),
}


def sized_export(folder: str, size: str) -> tuple[Path, list[str]]:
    """The file, and the overrides to train on it. Another process writes it, which keeps this one's memory low."""
    file, (rows, tags, every, window) = Path(folder) / "export.csv", SIZES[size]
    code = f"from benchmarks.exports import write_export; write_export({str(file)!r}, {rows}, {tags}, {every})"
    subprocess.run([sys.executable, "-c", code], check=True)
    return file, ["data=file", f"data.path={file}", "data.target=y", f"data.window={window}", "labels.delay=10"]


def chosen(names: list[str], models: list[str]) -> tuple[list[str], list[str]]:
    """The sizes and the models among a command line's words, or else the usual ones."""
    sizes = [name for name in names if name in SIZES] or [name for name in SIZES if name != "dense"]
    return sizes, [name for name in names if name not in SIZES] or models
