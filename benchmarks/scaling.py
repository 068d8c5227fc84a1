"""Time and peak memory of each command as inputs grow: `python -m benchmarks.scaling [SIZE ...] [MODEL ...]`."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import COMMAND

SIZES = {  # rows, tags, rows between results, window
    "tiny": (200, 5, 2, 10),
    "usual": (5_000, 10, 10, 30),
    "tenfold": (50_000, 10, 10, 30),
    "wide": (5_000, 500, 10, 30),
    "year": (525_600, 50, 60, 60),
}
MODELS = ("auto", "ridge", "ssddfnn")


def cost(folder: str, *arguments: object, source: Path | None = None) -> str:
    with (source or Path(os.devnull)).open("rb") as lines, tempfile.TemporaryFile() as errors:
        began = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, arguments)), cwd=folder, stdin=lines, stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        errors.seek(0)
        if status:
            return f"failed: {errors.read().decode()[-300:].strip()}"
    return f"{time.perf_counter() - began:.1f} s, {usage.ru_maxrss / 1e6:.2f} GB"


def main(names: list[str]) -> None:
    print("\n| input | model | train | predict a file | predict a stream |\n| --- | --- | --: | --: | --: |")
    for size in [name for name in names if name in SIZES] or SIZES:
        rows, tags, every, window = SIZES[size]
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "export.csv"
            # In a process of its own: a child's peak memory starts from its parent's.
            code = f"from benchmarks.exports import write_export; write_export({str(file)!r}, {rows}, {tags}, {every})"
            subprocess.run([sys.executable, "-c", code], check=True)
            data = ["data=file", f"data.path={file}", "data.target=y", f"data.window={window}", "labels.delay=10"]
            print(f"| {rows:,} x {tags} | `inspect` | {cost(folder, COMMAND, 'inspect', *data)} | | |", flush=True)
            for model in [name for name in names if name not in SIZES] or MODELS:
                cells = [
                    cost(folder, COMMAND, "train", *data, f"model={model}"),
                    cost(folder, COMMAND, "predict", "outputs/latest", file, "--out", "estimates.csv"),
                    cost(folder, COMMAND, "predict", "outputs/latest", "-", source=file),
                ]
                print(f"| {rows:,} x {tags} | `{model}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
