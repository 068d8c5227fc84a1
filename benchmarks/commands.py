"""Start-up, and what a run costs besides its fit."""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks import COMMAND
from benchmarks.harness import Row, in_turns, program

QUICK = {
    "`--help`": ["--help"],
    "`list`": ["list"],
    "an unknown model": ["train", "model=rigde"],
    "an unknown key": ["train", "windw=3"],
}


def measure() -> list[Row]:
    works = [program(COMMAND, *arguments, check=False) for arguments in QUICK.values()]
    hydra_s, *times = in_turns(program(sys.executable, "-c", "import hydra"), *works, turns=10)
    rows = [Row(name, "importing Hydra", hydra_s, time, 0.5) for name, time in zip(QUICK, times, strict=True)]
    with tempfile.TemporaryDirectory() as folder:
        train = program(COMMAND, "train", "model=ssddfnn", "data=debutanizer", "train.epochs=3", cwd=folder)
        imports_s, run_s = in_turns(program(sys.executable, "-c", "import torch, sklearn, mlflow"), train)
        fit_s = min(
            json.loads(file.read_text())["time/fit_s"] for file in Path(folder).glob("outputs/runs/*/metrics.json")
        )
    return [
        *rows,
        Row("a run but for its fit", "importing torch, scikit-learn, MLflow", imports_s, run_s - fit_s, 1 / 1.5),
    ]
