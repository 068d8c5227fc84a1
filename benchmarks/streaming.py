"""One streamed row, from the line of text to the estimate with its status, against the bare forward pass."""

import numpy as np
import torch

from benchmarks.harness import Row, in_turns, scored
from softsensor_cli.data.export.lines import LineReader
from softsensor_cli.models.network import Network
from softsensor_cli.sensor.live import Live

ROWS, LATER = 500, 50_000
NETWORKS = {"ssddfnn": "debutanizer_sim", "hnn": "propylene_sim", "tscnn": "kiln_sim"}


def compare(model: str, data: str) -> list[Row]:
    evaluation = scored(f"model={model} data={data} train.epochs=2")
    sensor, values = evaluation.trained.sensor, evaluation.study.data.values
    window, none = torch.rand(1, sensor.window, len(sensor.tags)), torch.zeros(1, 0)
    lines = [",".join(map(str, [*row, 1.0 if at % 10 == 0 else ""])) for at, row in enumerate(values[:ROWS].round(4))]

    def opened(rows_before: int):
        live = Live(sensor)
        reader = LineReader(sensor.tags, sensor.target, live.options)
        reader.read([",".join(f'"{name}"' for name in [*sensor.tags, sensor.target])])
        for _ in range(rows_before // ROWS):
            live.feed(reader.read(lines))
        return lambda: [live.feed(reader.read([line])) for line in lines]

    @torch.no_grad()
    def bare() -> None:
        for _ in range(ROWS):
            sensor.predictor.run(Network.__call__, window, none)

    bare_s, early_s, late_s = np.array(in_turns(bare, opened(0), opened(LATER))) / ROWS
    rows = [Row(f"one streamed row, {model}", "its forward pass", bare_s, early_s, 0.5)]
    return rows + [Row(f"the same after {LATER:,} rows", "at the start", early_s, late_s, 0.9)] * (model == "ssddfnn")


def measure() -> list[Row]:
    return [row for model, data in NETWORKS.items() for row in compare(model, data)]
