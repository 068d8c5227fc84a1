"""Every model through the Python calls as inputs grow: `python -m benchmarks.calls [SIZE ...] [MODEL ...]`.

Each line is a process that is forked after the imports, so its times leave them out and its memory includes them.
"""

import importlib
import io
import multiprocessing
import resource
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import softsensor_cli
from benchmarks.harness import MODELS
from benchmarks.sizes import chosen, sized_export
from softsensor_cli.sensor.piping import run_stream
from softsensor_cli.tracking.store import Store

LAZY = ("softsensor_cli.runner.run", "softsensor_cli.recipes.gradient", "mlflow.pyfunc", "sklearn.ensemble", "numba")
STREAMED, MOST_SECONDS = 5000, 300


def line(size: str, model: str, file: Path, data: list[str]) -> None:
    with file.open("rb") as source:
        head = list(islice(source, STREAMED + 1))
    began = time.perf_counter()
    _, metrics = softsensor_cli.train([*data, f"model={model}", f"output_dir={file.parent}"])
    trained = time.perf_counter()
    (sensor := softsensor_cli.load(file.parent / "latest")).predict(file)
    predicted = time.perf_counter()
    run_stream(sensor, io.BytesIO(b"".join(head)), io.StringIO())
    cells = (
        f"{trained - began:.1f} s",
        f"{metrics['time/fit_s']:.1f} s",
        f"{predicted - trained:.2f} s",
        f"{(time.perf_counter() - predicted) / (len(head) - 1) * 1e6:.0f} µs",
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB",
    )
    print(f"| {size} | `{model}` | {' | '.join(cells)} |", flush=True)


def main(names: list[str]) -> None:
    for module in LAZY:
        importlib.import_module(module)
    print("| input | model | `train` | its fit | `load` and `predict` | a piped line | peak |")
    print("| --- | --- | --: | --: | --: | --: | --: |", flush=True)
    sizes, models = chosen(names, MODELS)
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            file, data = sized_export(folder, size)
            Store.open(Path(folder), None, "softsensor")
            for model in models:
                process = multiprocessing.get_context("fork").Process(target=line, args=(size, model, file, data))
                process.start()
                process.join(MOST_SECONDS)
                if process.exitcode != 0:
                    process.kill()
                    outcome = "failed" if process.exitcode else f"over {MOST_SECONDS} s"
                    print(f"| {size} | `{model}` | {outcome} | | | | |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
