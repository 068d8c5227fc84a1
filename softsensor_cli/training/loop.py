"""The one gradient loop: members, early stopping, checkpoints."""

import math
import time
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor

from softsensor_cli.data.process import Rows
from softsensor_cli.data.task import Task, joined, spread_over
from softsensor_cli.errors import UserError
from softsensor_cli.models.network import Batch, Network, Noise, Objective, member_seed
from softsensor_cli.models.tape import Tape
from softsensor_cli.training.checkpoints import read_checkpoint, write_checkpoint
from softsensor_cli.training.context import Context
from softsensor_cli.training.device import DeviceFrame, pick_device
from softsensor_cli.training.optimiser import FlatAdam

CHECKPOINT_SECONDS = 2.0
VALIDATION_ROWS = (1000, 4000)
"""Validation reads as many results as an epoch may, within these bounds, so that it never takes most of the time."""


def _step(
    objective: Objective, optimiser: FlatAdam, noise: Noise, total: Tensor, windows: Tensor, lags: Tensor, y: Tensor
) -> Tensor:
    loss = objective.loss(Batch(windows, lags, y, noise))
    optimiser.step(loss)
    return total.add_(loss.detach())


@dataclass
class Stage:
    """Training of one network, which holds the numbered members, on one objective."""

    network: Network
    members: Sequence[int]
    objective: Objective
    task: Task
    context: Context

    def __post_init__(self) -> None:
        task, options = self.task, self.context.train
        self.name = self.context.scope + self.objective.name
        self.device = pick_device(self.context.device)
        self.network.to(self.device)
        self.data = DeviceFrame(task.frame, joined(task.train, task.val), self.device)
        self.optimiser = FlatAdam(self.objective.parameters, options.learning_rate, options.weight_decay)
        pools = {"labelled": [task.train.row], "all": [task.train_rows], "both": [task.train.row, task.unlabelled]}
        self.pools = [pool for pool in pools[self.objective.rows] if len(pool)]
        self.noise = Noise(len(self.members), torch.device("cpu") if self.device.type == "meta" else self.device)
        self.total = torch.zeros(len(self.members), device=self.device)
        # No method of ours, since the cycle would keep a finished stage's buffers until the next collection.
        step = partial(_step, self.objective, self.optimiser, self.noise, self.total)
        self.step = Tape(step) if self.network.replayable and self.device.type == "cpu" else step

    def run(self, epochs: Sequence[int] | None = None) -> list[int]:
        """Leave each member with its best weights, and return the epoch that gave them.

        Without `epochs`, each member stops early on the validation loss; with them, at its given epoch.
        """
        folder, journal = self.context.checkpoints, self.context.journal
        finished = read_checkpoint(folder, "best.pt")
        if self.name not in finished:
            finished[self.name] = self._train(epochs)
            write_checkpoint(folder, "best.pt", finished)
        done = finished[self.name]
        self.network.load_state_dict(done["network"])
        self.network.eval()
        journal.curves |= done["curves"]
        return list(done["epochs"])

    def _train(self, epochs: Sequence[int] | None) -> dict[str, object]:
        options, count = self.context.train, len(self.members)
        best = self.optimiser.weights.clone()
        lowest, best_epoch = torch.full((count,), math.inf), torch.zeros(count, dtype=torch.int64)
        tensors = self.optimiser.tensors() | {"best": best, "lowest": lowest, "best_epoch": best_epoch}
        curves: dict[str, list[float]] = {f"{self.name}/train_loss": []}
        if last := read_checkpoint(self.context.checkpoints, "last.pt").get(self.name):
            curves = last["curves"]
            self.network.load_state_dict(last["network"])
            for key, tensor in tensors.items():
                tensor.copy_(last[key])
        self.context.journal.curves |= curves

        def save() -> float:
            """Returns when to save next, so that even a large network spends little of its time here."""
            began, state = time.monotonic(), tensors | {"curves": curves, "network": self.network.state_dict()}
            write_checkpoint(self.context.checkpoints, "last.pt", {self.name: state})
            return began + CHECKPOINT_SECONDS * max(1, 20 * (time.monotonic() - began))

        due, total = time.monotonic() + CHECKPOINT_SECONDS, max(epochs or [options.epochs])
        for epoch in range(len(curves[f"{self.name}/train_loss"]) + 1, total + 1):
            active = epoch <= (best_epoch + options.patience if epochs is None else torch.tensor(epochs))
            if not active.any():
                break
            losses = {"train_loss": self.epoch(epoch).cpu()}
            improved = active
            if epochs is None:
                losses["val_loss"] = self.validation_loss().cpu()
                improved = active & (losses["val_loss"] < lowest)
                lowest[improved] = losses["val_loss"][improved]
            for kind, loss in losses.items():
                self._check_finite(loss[active], epoch)
                curve = curves.setdefault(f"{self.name}/{kind}", [])
                curve.append(float(loss[active].mean()))
            best_epoch[improved] = epoch
            if improved.any():
                self.optimiser.keep(improved, best)
            if time.monotonic() > due:
                due = save()
            self.context.journal.curves |= curves
            self.context.journal.progress(self.name, epoch, total)
        save()
        self.optimiser.weights.copy_(best)
        self._check_finite(best, total)
        weights = {key: value.cpu().clone() for key, value in self.network.state_dict().items()}
        return {"network": weights, "epochs": best_epoch.tolist(), "curves": curves}

    def epoch(self, number: int) -> Tensor:
        """One pass; each member's mean loss. All its randomness comes from (seed, member, objective, number)."""
        name = zlib.crc32(self.objective.name.encode())
        seeds = [member_seed(self.task.seed, member, name, number) for member in self.members]
        schedule = np.stack([self._schedule(np.random.default_rng(seed)) for seed in seeds], axis=1)
        labelled = 0 if self.objective.rows == "all" else min(self.context.train.batch_size, len(self.pools[0]))
        self.total.zero_()
        self.noise.seeded(seeds)
        self.network.train()
        with torch.random.fork_rng(devices=[self.device] if self.device.type == "cuda" else []):
            torch.manual_seed(seeds[0])  # dropout in plain modules, which train one member at a time
            for inputs in self.data.batches(schedule, labelled):
                self.step(*inputs)
        return self.total / len(schedule)

    def _schedule(self, rng: np.random.Generator) -> Rows:
        """(step, row): a shuffled pass through the largest pool, with the smaller one repeated beside it."""
        options = self.context.train
        steps = min(math.ceil(max(map(len, self.pools)) / options.batch_size), options.epoch_steps)
        parts = []
        for pool in self.pools:
            size = min(options.batch_size, len(pool))
            drawn = rng.choice(pool, min(len(pool), steps * size), replace=False)
            parts.append(np.resize(drawn, (steps, size)))
        return np.concatenate(parts, axis=1)

    @torch.no_grad()
    def validation_loss(self) -> Tensor:
        self.network.eval()
        most = int(np.clip(self.context.train.epoch_steps * self.context.train.batch_size, *VALIDATION_ROWS))
        rows = self.task.val.row[spread_over(len(self.task.val), most)]
        noise = self.noise.seeded([member_seed(self.task.seed, member) for member in self.members])
        batches = self.data.shared_batches(rows, len(self.members), noise)
        return torch.stack([self.objective.loss(batch) * batch.y.shape[1] for batch in batches]).sum(0) / len(rows)

    def _check_finite(self, values: Tensor, epoch: int) -> None:
        if not values.isfinite().all():
            raise UserError(
                f"training diverged: the loss of {self.name} is not finite in epoch {epoch}. "
                f"Lower train.learning_rate (now {self.context.train.learning_rate})."
            )
