"""Choosing the device, and gathering batches on it."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor

from softsensor_cli.data.process import Results, Rows
from softsensor_cli.data.windows import Frame, batch_rows
from softsensor_cli.errors import UserError
from softsensor_cli.models.network import Batch, Noise


def pick_device(name: str) -> torch.device:
    present: dict[str, Callable[[], bool]] = {"cuda": torch.cuda.is_available, "mps": torch.backends.mps.is_available}
    if name == "auto":
        name = next((kind for kind, available in present.items() if available()), "cpu")
    if name in present and not present[name]():
        raise UserError(f"device={name}, but PyTorch {torch.__version__} finds no such device. Set device=cpu.")
    return torch.device(name)


class DeviceFrame:
    """A frame and its results, copied to the device once."""

    def __init__(self, frame: Frame, results: Results, device: torch.device) -> None:
        y = np.zeros(len(frame.values), dtype=np.float32)
        y[results.row] = results.value
        self.device = device
        self.values, self.first, self.lags, self.y = (
            torch.as_tensor(array, device=device) for array in (frame.values, frame.first, frame.lags, y)
        )
        self.offsets = torch.arange(1 - frame.window, 1, device=device)
        self.most_rows = batch_rows(frame.window, frame.values.shape[1])

    def batches(self, schedule: Rows, labelled: int) -> Iterator[tuple[Tensor, ...]]:
        """Windows, lags and results for each step of a (step, member, row) schedule, gathered in bulk."""
        steps = max(1, self.most_rows // schedule[0].size)
        for rows in torch.as_tensor(schedule, device=self.device).split(steps):
            gathered = (self._windows(rows), self.lags[rows], self.y[rows[..., :labelled]])
            yield from zip(*(part.unbind() for part in gathered), strict=True)

    def shared_batches(self, rows: Rows, members: int, noise: Noise) -> Iterator[Batch]:
        """The same labelled rows for every member."""
        for part in torch.as_tensor(rows, device=self.device).split(min(self.most_rows, 1024)):
            windows, lags, y = (
                x.expand(members, *x.shape) for x in (self._windows(part), self.lags[part], self.y[part])
            )
            yield Batch(windows, lags, y, noise)

    def _windows(self, rows: Tensor) -> Tensor:
        index = torch.maximum(rows[..., None] + self.offsets, self.first[rows][..., None])
        return self.values.index_select(0, index.flatten()).view(*index.shape, -1)
