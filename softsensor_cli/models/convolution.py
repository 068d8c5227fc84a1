"""TS-CNN (Zhao et al.) and its baseline, a CNN whose kernels also span neighbouring tags."""

from typing import Annotated

import torch
from annotated_types import Len
from torch import Tensor, nn

from softsensor_cli.bounds import Count, Rate
from softsensor_cli.errors import UserError
from softsensor_cli.models.network import check_weights, with_lags
from softsensor_cli.models.spectral import AlongTime
from softsensor_cli.models.tape import recording

PAPER_WINDOW = 60
Pair = Annotated[list[Count], Len(2, 2)]


class ConvolutionalSensor(nn.Module):
    """Two rounds of convolution, ReLU and mean pooling over the (lag, tag) plane, then a dense layer.

    With `kernel_tags` and `pool_tags` all 1 this is TS-CNN: kernels run along time only and are shared by the
    tags, so that no two tags mix before the dense layer. `kernel_rows` are lengths for a window of 60.
    """

    def __init__(
        self,
        tags: int,
        window: int,
        lags: int,
        channels: Pair,
        kernel_rows: Pair,
        kernel_tags: Pair,
        pool_tags: Pair,
        dense: Count,
        dropout: Rate,
    ) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList()
        self.pools = []
        rows, below, lengths = window, 1, [max(2, round(length * window / PAPER_WINDOW)) for length in kernel_rows]
        for width, length, span, pool in zip(channels, lengths, kernel_tags, pool_tags, strict=True):
            kernel = (length, min(span, tags))
            self.convolutions.append(nn.Conv2d(below, width, kernel))
            rows, tags, below = (rows - kernel[0] + 1) // 2, tags - kernel[1] + 1, width
            self.pools.append((2, min(pool, tags)))
            tags //= self.pools[-1][1]
        if rows < 1:
            raise UserError(
                f"window={window} is too short for two rounds of convolution and pooling. "
                "Set window to at least 7, or shorten model.kernel_rows."
            )
        check_weights(below * rows * tags * dense)
        self.along_time = AlongTime(window, *lengths) if max(*kernel_tags, *pool_tags) == 1 else None
        self.replayable = self.along_time is not None  # the library's convolutions gain nothing from a tape
        self.dense = nn.Linear(below * rows * tags + lags, dense)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(dense, 1)

    def features(self, windows: Tensor) -> Tensor:
        """Map (row, lag, tag) windows to (row, channel, lag, tag) features."""
        if self.along_time and recording():
            return self.along_time(windows, self.convolutions)
        x = windows.unsqueeze(-1).permute(0, 3, 1, 2)
        for convolution, pool in zip(self.convolutions, self.pools, strict=True):
            x = nn.functional.avg_pool2d(convolution(x).relu_(), pool)
        return x

    def forward(self, windows: Tensor, lags: Tensor) -> Tensor:
        x = with_lags(self.features(windows).permute(0, 2, 3, 1).flatten(1), lags)
        return self.output(self.dropout(torch.relu(self.dense(x))))
