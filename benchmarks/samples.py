"""How many lab results a plant needs: `python -m benchmarks.samples [curve] [few]`.

`curve` draws docs/error-by-results.png. `few` sets `auto` beside the best baseline where there is little to learn.
"""

import sys
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.accuracy import REFERENCE
from benchmarks.harness import job_of, scored
from softsensor_cli.evaluation.figures import BLUE, GREY, ORANGE, house_style, new_figure, png

SPACINGS = {
    "debutanizer": (2, 5, 10, 20, 40),
    "sru_so2": (5, 10, 20, 50, 100),
    "gas_turbine_nox": (12, 24, 72, 168, 336),
}
LINES = {
    "test/rmse": ("auto", BLUE),
    "baseline/linear/rmse": ("ridge with bias", ORANGE),
    "baseline/last_lab/rmse": ("last lab result", GREY),
}
SEEDS = range(5)


def curve() -> None:
    with house_style():
        figure = new_figure(3.2)
        for axes, (case, spacings) in zip(figure.subplots(1, 3), SPACINGS.items(), strict=True):
            runs = [scored(f"experiment=case_{case} labels.every={every}") for every in spacings]
            counts = [len(run.study.task.merged().train) for run in runs]
            for key, (name, colour) in LINES.items():
                axes.semilogx(
                    counts, errors := [run.metrics[key] for run in runs], "o-", color=colour, ms=4, label=name
                )
                print(case, name, dict(zip(counts, np.round(errors, 4).tolist(), strict=True)), flush=True)
            axes.set(title=case, xlabel="lab results before the test", ylim=(0, None))
            axes.set_xticks(counts, map(str, counts))
            axes.minorticks_off()
        figure.axes[0].set_ylabel("test RMSE")
        figure.axes[2].legend(loc="lower left", borderaxespad=0.1, labelspacing=0.2)
        (Path(__file__).parents[1] / "docs" / "error-by-results.png").write_bytes(png(figure))


def to_best_baseline(runs: list[dict[str, float]]) -> str:
    best = min(fmean(run[f"baseline/{name}/rmse"] for run in runs) for name in ("mean", "last_lab", "linear"))
    return f"{fmean(run['test/rmse'] for run in runs) / best:.2f}"


def few() -> None:
    cells = {"about 30 results": [], "noise, about 30 results": [], "noise, about 300 results": []}
    for case in REFERENCE:
        job = job_of(f"experiment=case_{case}")
        data = job.load_data()
        before = np.count_nonzero(data.results.row < job.settings.split.test_start)
        for name, count, noise in zip(cells, (30, 30, 300), (False, True, True), strict=True):
            runs = []
            for seed in SEEDS:
                values = np.random.default_rng(seed).normal(size=len(data.results)) if noise else data.results.value
                overrides = f"experiment=case_{case} labels.fraction={min(count / before, 1)} seed={seed}"
                runs.append(scored(overrides, replace(data, results=replace(data.results, value=values))).metrics)
            cells[name].append(to_best_baseline(runs))
    print(f"| | {' | '.join(REFERENCE)} |\n| --- |{' --: |' * len(REFERENCE)}")
    for name, ratios in cells.items():
        print(f"| {name} | {' | '.join(ratios)} |")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["curve", "few"]:
        {"curve": curve, "few": few}[part]()
