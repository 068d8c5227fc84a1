"""The seven accuracy cases: `python -m benchmarks.accuracy [MODEL ...|all]`; by default `auto` alone."""

import sys
from statistics import fmean, geometric_mean

from benchmarks.alternatives import alternatives
from benchmarks.harness import MODELS, scored, studied

# The lowest test RMSE with feedback that an independent search over the same alternatives found.
REFERENCE = {
    "debutanizer": 0.06562,
    "sru_h2s": 0.03796,
    "sru_so2": 0.02622,
    "tep": 0.2524,
    "gas_turbine_nox": 6.024,
    "flotation": 0.8131,
    "polymer_mfr": 2.669,
}


def line(name: str, cells: list[str], last: str = "") -> None:
    print(f"| {' | '.join([name, *cells, last])} |", flush=True)


def main(models: list[str]) -> None:
    found = [alternatives(studied(f"experiment=case_{case} model=ridge")[1]) for case in REFERENCE]
    winners = [min((name for name in scores if "," in name), key=scores.get) for scores in found]
    best = [min(scores[name], known) for scores, name, known in zip(found, winners, REFERENCE.values(), strict=True)]

    def errors(name: str, values: list[float], labels: list[str] | None = None) -> None:
        cells = [f"{value:#.4g} {label}".strip() for value, label in zip(values, labels or [""] * 7, strict=True)]
        line(name, cells, f"{geometric_mean(value / low for value, low in zip(values, best, strict=True)):.2f}")

    line("test RMSE", list(REFERENCE), "to the best")
    line("---", ["--:"] * 7, "--:")
    open_winners = [min((name for name in scores if "," not in name), key=scores.get) for scores in found]
    errors(
        "best alternative, open loop",
        [scores[name] for scores, name in zip(found, open_winners, strict=True)],
        open_winners,
    )
    errors("best alternative, feedback", [scores[name] for scores, name in zip(found, winners, strict=True)], winners)
    errors("the same, reference", list(REFERENCE.values()))
    for model in models:
        runs = [scored(f"experiment=case_{case} model={model}").metrics for case in REFERENCE]
        if model == models[0]:
            errors("training mean", [run["baseline/mean/rmse"] for run in runs])
            errors("last lab result", [run["baseline/last_lab/rmse"] for run in runs])
        errors(f"`{model}`", [run["test/rmse"] for run in runs])
        if model == "auto":
            line("`auto`, to the best", [f"{run['test/rmse'] / low:.2f}" for run, low in zip(runs, best, strict=True)])
            errors("`auto`, open loop", [run["open_loop/rmse"] for run in runs])
            line("`auto`, seconds to fit", [f"{run['time/fit_s']:.0f}" for run in runs])
        if model in ("auto", "ridge"):
            covered = [run["test/coverage"] for run in runs]
            line(f"`{model}`, interval coverage", [f"{share:.0%}" for share in covered], f"mean {fmean(covered):.1%}")


if __name__ == "__main__":
    main(MODELS if sys.argv[1:] == ["all"] else sys.argv[1:] or ["auto", "ridge"])
