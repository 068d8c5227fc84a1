"""Our gradient loop against the plain script: the same layers, rows, batch size and number of steps."""

from dataclasses import replace

import torch

from benchmarks import plain
from benchmarks.harness import Row, in_turns, studied
from softsensor_cli.models.network import build_members
from softsensor_cli.recipes.contract import shaped
from softsensor_cli.recipes.gradient import regression
from softsensor_cli.training.context import Context
from softsensor_cli.training.loop import Stage

WORK = (
    ("one small network, batch 20", "model=ssddfnn data=debutanizer_sim", plain.Stack, 1, 20, 2.5),
    ("32 seeds of it", "model=ssddfnn data=debutanizer_sim", plain.Stack, 32, 20, 30.0),
    ("TS-CNN, batch 80", "model=tscnn data=kiln_sim", plain.tscnn, 1, 20, 2.0),
    ("HNN, batch 32", "model=hnn data=propylene_sim", plain.Hybrid, 1, 10, 1.5),
    ("GRU, batch 32", "model=gru data=propylene_sim", plain.Recurrent, 1, 10, 1.5),
)


def compare(name: str, overrides: str, peer: type, members: int, epochs: int, target: float) -> Row:
    job, study = studied(overrides)
    options, task = replace(job.settings.train, epoch_steps=10**6), study.task
    task = replace(task, train=task.train[: len(task.train) // options.batch_size * options.batch_size])
    windows, y = torch.tensor(task.frame.windows(task.train.row)), torch.tensor(task.train.value, dtype=torch.float32)

    def theirs() -> None:
        for _ in range(members):
            plain.train(peer(len(task.tags), task.frame.window), windows, y, options.batch_size, epochs)

    def ours() -> None:
        network = build_members(shaped(job.model, task), 0, range(members))
        Stage(network, range(members), regression(network), task, Context(options, members)).run([epochs] * members)

    return Row(name, "plain PyTorch", *in_turns(theirs, ours, turns=2 if members > 1 else 5), target)


def measure() -> list[Row]:
    return [compare(*work) for work in WORK]
