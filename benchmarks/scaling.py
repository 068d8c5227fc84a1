"""Time and peak memory of each command as inputs grow: `python -m benchmarks.scaling [SIZE ...] [MODEL ...]`.

With `compare` alone, it times that command on a large store.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import COMMAND
from benchmarks.sizes import SIZES, chosen, sized_export

MODELS = ["auto", "ridge", "ssddfnn"]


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


def many_runs(count: int = 1000) -> None:
    """`compare` on a store that holds copies of one real run, as 50 settings with 20 seeds each."""
    from softsensor_cli.tracking.store import Store  # first, since it turns the telemetry off

    # isort: split
    from mlflow.entities import Metric, Param

    with tempfile.TemporaryDirectory() as folder:
        cost(folder, COMMAND, "train", "model=ridge")
        store = Store.existing(Path(folder) / "outputs")
        real = store.search()[0].data
        for number in range(count - 1):
            tags = real.tags | {"softsensor.variant": str(number // 20), "softsensor.draw": str(number % 20)}
            settings = real.params | {"model.alpha": str(number // 20), "seed": str(number % 20)}
            run_id = store.client.create_run(store.experiment_id, tags=tags).info.run_id
            metrics = [Metric(key, value * (1 + number / count), 0, 0) for key, value in real.metrics.items()]
            store.client.log_batch(run_id, metrics, [Param(*pair) for pair in settings.items()])
            store.client.set_terminated(run_id)
        print(f"\n`compare` over {count:,} runs: {cost(folder, COMMAND, 'compare').partition(',')[0]}")


def main(names: list[str]) -> None:
    print("\n| input | model | train | predict a file | predict a stream |\n| --- | --- | --: | --: | --: |")
    sizes, models = chosen(names, MODELS)
    for size in sizes:
        rows, tags, *_ = SIZES[size]
        with tempfile.TemporaryDirectory() as folder:
            file, data = sized_export(folder, size)
            print(f"| {rows:,} x {tags} | `inspect` | {cost(folder, COMMAND, 'inspect', *data)} | | |", flush=True)
            for model in models:
                cells = [
                    cost(folder, COMMAND, "train", *data, f"model={model}"),
                    cost(folder, COMMAND, "predict", "outputs/latest", file, "--out", "estimates.csv"),
                    cost(folder, COMMAND, "predict", "outputs/latest", "-", source=file),
                ]
                print(f"| {rows:,} x {tags} | `{model}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:] == ["compare"]:
        many_runs()
    else:
        main(sys.argv[1:])
