"""Deep belief networks: restricted Boltzmann machines, pre-trained by one step of contrastive divergence.

Each `divergence` has the contrastive update as its gradient and the reconstruction error as its value, so
that the one gradient loop can train it and the loss curve means something.
"""

from functools import partial
from itertools import pairwise

import torch
from torch import Tensor, nn

from softsensor_cli.bounds import Weight, Widths
from softsensor_cli.models.network import Batch, MemberLinear, Noise, Objective, Pretrained, with_lags


class Machine(nn.Module):
    """A restricted Boltzmann machine with binary hidden units."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.up = MemberLinear(inputs, width)
        self.visible_bias = nn.Parameter(torch.zeros(1, 1, inputs))

    def forward(self, visible: Tensor) -> Tensor:
        return self.up(visible).sigmoid()

    def down(self, hidden: Tensor) -> Tensor:
        return torch.baddbmm(self.visible_bias, hidden, self.up.weight.mT)

    def chain(self, visible: Tensor, noise: Noise) -> tuple[Tensor, Tensor, Tensor]:
        """The hidden units, the reconstruction, and its hidden units."""
        hidden = self(visible)
        rebuilt = self.down((noise.uniform(hidden) < hidden).to(hidden.dtype)).sigmoid()
        return hidden, rebuilt, self(rebuilt)

    def energy(self, visible: Tensor, hidden: Tensor) -> Tensor:
        return -((self.up(visible) * hidden).sum(-1) + (self.visible_bias * visible).sum(-1)).mean(-1)

    def contrast(self, data: tuple[Tensor, Tensor], rebuilt: tuple[Tensor, Tensor]) -> Tensor:
        return self.energy(*data) - self.energy(*rebuilt)

    def divergence(self, visible: Tensor, noise: Noise) -> Tensor:
        with torch.no_grad():
            hidden, rebuilt, again = self.chain(visible, noise)
        contrast = self.contrast((visible, hidden), (rebuilt, again))
        return contrast - contrast.detach() + (rebuilt - visible).square().mean((1, 2))


class ContinuousMachine(Machine):
    """Units `s = lo + (hi - lo) * sigmoid(a * (W s + b + sigma * noise))` with lo 0, hi 1 and a learned slope a."""

    def __init__(self, inputs: int, width: int, sigma: float) -> None:
        super().__init__(inputs, width)
        self.slope = nn.Parameter(torch.ones(1, 1, width))
        self.visible_slope = nn.Parameter(torch.ones(1, 1, inputs))
        self.sigma = sigma

    def forward(self, visible: Tensor) -> Tensor:
        return (self.slope * self.up(visible)).sigmoid()

    def chain(self, visible: Tensor, noise: Noise) -> tuple[Tensor, Tensor, Tensor]:
        def units(slope: Tensor, x: Tensor) -> Tensor:
            return (slope * (x + self.sigma * noise.normal(x))).sigmoid()

        hidden = units(self.slope, self.up(visible))
        rebuilt = units(self.visible_slope, self.down(hidden))
        return hidden, rebuilt, units(self.slope, self.up(rebuilt))

    def contrast(self, data: tuple[Tensor, Tensor], rebuilt: tuple[Tensor, Tensor]) -> Tensor:
        """Adds the slopes' update, (<s²>_data - <s²>_reconstruction) / a²."""
        total = super().contrast(data, rebuilt)
        for slope, first, second in zip((self.visible_slope, self.slope), data, rebuilt, strict=True):
            update = (first.square() - second.square()).mean(1, keepdim=True) / slope.detach().square().clamp_min(1e-2)
            total = total - (update * slope).sum((1, 2))
        return total


class BeliefNetwork(Pretrained):
    replayable = True

    def __init__(
        self, tags: int, window: int, lags: int, widths: Widths, continuous: bool, sigma: Weight = 0.2
    ) -> None:
        super().__init__()
        machine = partial(ContinuousMachine, sigma=sigma) if continuous else Machine
        self.machines = nn.ModuleList(machine(*sizes) for sizes in pairwise([tags * window, *widths]))
        self.output = MemberLinear(widths[-1] + lags, 1)

    def code(self, windows: Tensor, layers: int) -> Tensor:
        x = windows.flatten(2)
        for layer in range(layers):
            x = self.machines[layer](x)
        return x

    def forward(self, windows: Tensor, lags: Tensor) -> Tensor:
        return self.output(with_lags(self.code(windows, len(self.machines)), lags)).squeeze(-1)

    def pretraining(self) -> list[Objective]:
        def loss(layer: int, machine: Machine, batch: Batch) -> Tensor:
            with torch.no_grad():
                visible = self.code(batch.windows, layer)
            return machine.divergence(visible, batch.noise)

        return [
            Objective(f"layer_{layer + 1}", [*machine.parameters()], partial(loss, layer, machine), "all")
            for layer, machine in enumerate(self.machines)
            if isinstance(machine, Machine)
        ]
