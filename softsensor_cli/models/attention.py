"""Attention of the current row over its window (Guo et al. 2024, eq. 5-9)."""

import torch
from torch import Tensor, nn


def position_code(window: int, tags: int) -> Tensor:
    """Eq. 8 and 9 as (lag, tag), without their term in absolute time."""
    column = torch.arange(tags)
    angle = torch.arange(1.0, window + 1)[:, None] / 10000 ** (2 * (column // 2) / tags)
    return torch.where(column % 2 == 0, angle.sin(), angle.cos())


class PaperAttention(nn.Module):
    """One set of weights over the window, from dot products with the current row."""

    code: Tensor

    def __init__(self, window: int, tags: int) -> None:
        super().__init__()
        self.width = tags
        self.register_buffer("code", position_code(window, tags), persistent=False)

    def forward(self, windows: Tensor) -> Tensor:
        """Map (member, row, lag, tag) windows to x_v as (member, row, tag)."""
        coded = windows + self.code
        weights = (coded * coded[:, :, -1:]).sum(-1).softmax(-1)
        return (weights.unsqueeze(-1) * coded).sum(2)


class LagAttention(nn.Module):
    """Attention whose scores are a smooth, learned function of the lag, for each tag and head.

    One set of weights for all tags cannot give each its own dead time. The scores are a sum of Gaussian
    bumps over the lags, and each head starts on its own part of the window.
    """

    bumps: Tensor

    def __init__(self, window: int, tags: int, heads: int, knots: int, sharpness: float = 4.0) -> None:
        super().__init__()
        self.width = tags * heads
        centres = torch.linspace(0, 1, knots)
        bumps = torch.exp(-0.5 * ((torch.linspace(0, 1, window) - centres[:, None]) * (knots - 1)) ** 2)
        self.register_buffer("bumps", sharpness * bumps / bumps.sum(0), persistent=False)
        homes = (torch.arange(heads)[:, None] + 0.5) / heads
        start = -((centres - homes) * heads).abs()
        self.scores = nn.Parameter(start + 0.1 * torch.randn(1, tags, heads, knots))

    def forward(self, windows: Tensor) -> Tensor:
        """Map (member, row, lag, tag) windows to x_v as (member, row, tag * head)."""
        weights = (self.scores @ self.bumps).softmax(-1)
        series = windows.permute(0, 3, 1, 2).flatten(0, 1)
        return torch.bmm(weights.flatten(0, 1), series.mT).view(len(windows), self.width, -1).mT
