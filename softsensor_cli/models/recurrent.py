"""HNN (Yang, Wang and Wang) and its baseline, a plain GRU."""

import math

import torch
from torch import Tensor, nn

from softsensor_cli.bounds import Count
from softsensor_cli.models.gru import GRU
from softsensor_cli.models.network import with_lags


class RecurrentSensor(nn.Module):
    """A GRU along the rows of the window, whose last state feeds a dense output."""

    replayable = True

    def __init__(self, tags: int, lags: int, width: Count) -> None:
        super().__init__()
        self.gru = GRU(tags, width)
        self.output = nn.Linear(width + lags, 1)

    def forward(self, windows: Tensor, lags: Tensor) -> Tensor:
        return self.output(with_lags(self.gru(windows)[:, -1], lags))


class HybridNetwork(nn.Module):
    """Cuts the window into groups of T' rows, the spacing of the labels, and reads them along two paths."""

    replayable = True
    rows: Tensor

    def __init__(
        self, tags: int, window: int, lags: int, spacing: int, width: Count, channels: Count, kernel: Count
    ) -> None:
        super().__init__()
        size = min(spacing, window)
        groups, self.kernel = math.ceil(window / size), min(kernel, size)
        # The oldest group is filled up by repeating the earliest row.
        rows = torch.arange(window - groups * size, window).clamp_min(0).view(groups, size)
        self.register_buffer("rows", rows, persistent=False)
        self.gru1 = GRU(size * tags, width)
        self.convolution = nn.Linear(tags * self.kernel, channels)
        self.to_width = nn.Linear((size - self.kernel + 1) * channels, width)
        self.fusion = nn.Linear(2 * width, width)  # eq. 8: W1 y1 + W2 y2 + b
        self.gru2 = GRU(width, width)
        self.output = nn.Linear(width + lags, 1)

    def forward(self, windows: Tensor, lags: Tensor) -> Tensor:
        groups = windows.index_select(1, self.rows.flatten()).unflatten(1, self.rows.shape)  # (row, group, lag, tag)
        along = self.gru1(groups.flatten(2))
        patches = groups.unfold(2, self.kernel, 1).flatten(3)
        within = self.to_width(self.convolution(patches).relu_().flatten(2))
        states = self.gru2(self.fusion(torch.cat([along, within], dim=-1)))
        return self.output(with_lags(states[:, -1], lags))
