"""NARX: a small network on lagged tags and lagged results."""

from torch import Tensor

from softsensor_cli.bounds import Count
from softsensor_cli.models.network import MemberLinear, Network, with_lags


class NARX(Network):
    replayable = True

    def __init__(self, tags: int, window: int, lags: int, width: Count) -> None:
        super().__init__()
        self.hidden = MemberLinear(tags * window + lags, width, gain=0.3)
        self.output = MemberLinear(width, 1)

    def forward(self, windows: Tensor, lags: Tensor) -> Tensor:
        return self.output(self.hidden(with_lags(windows.flatten(2), lags)).tanh()).squeeze(-1)
