"""TS-CNN's two rounds of convolution and pooling as a few large matrix products, for a tape.

Signals are (lag, channel, series), where a series is one tag of one window. With that long axis last, no
product needs a copy of its operands.
"""

import math

import torch
from torch import Tensor, nn


def _pooled(halves: Tensor) -> Tensor:
    """ReLU, then the mean of each pair of lags, of values that are already halved."""
    pairs = (halves[:-1] if len(halves) % 2 else halves).unflatten(0, (-1, 2))
    return torch.threshold(pairs, 0, 0).sum(1)


class AlongTime(nn.Module):
    """The second convolution is a product of spectra, which takes half the arithmetic at the paper's sizes.

    The frequencies are the odd multiples of pi / lags. None of them is real, so each is a (cosine, sine) pair,
    and the wrap-around touches only outputs that a convolution without padding leaves out.
    """

    to_spectrum: Tensor
    turns: Tensor
    to_time: Tensor

    def __init__(self, window: int, first_length: int, second_length: int) -> None:
        super().__init__()
        lags = (window - first_length + 1) // 2
        count = math.ceil(lags / 2)
        angles = torch.outer(torch.arange(count, dtype=torch.float64) + 0.5, torch.arange(lags)) * math.pi / count
        cos, sin = angles.cos().float(), angles.sin().float()
        waves = torch.stack([cos, sin], 1)
        turns = torch.stack([waves, torch.stack([-sin, cos], 1)], 1)[..., :second_length]
        waves = waves.flatten(0, 1)
        self.register_buffer("to_spectrum", waves, persistent=False)
        self.register_buffer("turns", turns.contiguous(), persistent=False)
        self.register_buffer("to_time", waves.T[: lags - second_length + 1].contiguous() / count, persistent=False)

    def forward(self, windows: Tensor, layers: nn.ModuleList) -> Tensor:
        """Map (row, lag, tag) windows to (row, channel, lag, tag) features, with the weights of two `nn.Conv2d`."""
        first, first_bias, second, second_bias = (parameter / 2 for parameter in layers.parameters())
        series = windows.transpose(0, 1).flatten(1)
        stretches = series.unfold(0, first.shape[2], 1).mT
        x = _pooled(torch.baddbmm(first_bias[:, None], first.flatten(1).expand(len(stretches), -1, -1), stretches))

        kernels = torch.einsum("fabk,oik->faobi", self.turns, second[..., 0]).flatten(3).flatten(1, 2)
        spectra = kernels @ (self.to_spectrum @ x.flatten(1)).view(len(kernels), -1, series.shape[1])
        x = (self.to_time @ spectra.view(2 * len(kernels), -1)).unflatten(1, (len(second), -1))
        return _pooled(x + second_bias[:, None]).unflatten(2, (len(windows), -1)).permute(2, 1, 0, 3)
