"""The member axis: many seeds of one network in a single pass of batched matrix products."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn

from softsensor_cli.errors import UserError
from softsensor_cli.models.contract import Blueprint

MOST_WEIGHTS = 100_000_000


def check_weights(count: int) -> None:
    if count > MOST_WEIGHTS:
        raise UserError(
            f"the network would have {count:,} weights or more, and the limit is {MOST_WEIGHTS:,}. Lower window or "
            "members, choose tags with data.inputs, or use model=auto."
        )


class Network(nn.Module):
    """A network whose every parameter has a leading member axis.

    A constructor builds one member; `build_members` stacks several. `forward` maps (member, row, lag, tag)
    windows and (member, row, lag) results to (member, row) estimates.
    """

    replayable = False
    """Whether it runs the same operations whatever its inputs hold, so that a `Tape` may stand in for it."""


class MemberLinear(nn.Module):
    """`nn.Linear` for (member, row, input) values."""

    def __init__(self, inputs: int, outputs: int, gain: float = 1.0) -> None:
        super().__init__()
        check_weights(inputs * outputs)
        bound = gain * math.sqrt(6 / (inputs + outputs))
        self.weight = nn.Parameter(torch.empty(1, inputs, outputs).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(1, 1, outputs))

    def forward(self, x: Tensor) -> Tensor:
        return torch.baddbmm(self.bias, x, self.weight)


class Single(Network):
    """A plain `nn.Module`, which maps (row, lag, tag) windows to estimates, as a network of one member."""

    def __init__(self, module: nn.Module, takes_lags: bool) -> None:
        super().__init__()
        self.module = module
        self.takes_lags = takes_lags
        self.replayable = getattr(module, "replayable", False)

    def forward(self, windows: Tensor, lags: Tensor) -> Tensor:
        estimates = self.module(windows[0], lags[0]) if self.takes_lags else self.module(windows[0])
        return estimates.reshape(1, windows.shape[1])


def member_seed(*keys: int) -> int:
    return int(np.random.SeedSequence(keys).generate_state(1)[0])


def build_members(blueprint: Blueprint, seed: int, members: Sequence[int]) -> Network:
    """One network that holds the numbered members, each initialised from `(seed, number)` alone."""
    built = []
    with torch.random.fork_rng(devices=[]):
        for member in members:
            torch.default_generator.manual_seed(member_seed(seed, member))
            built.append(blueprint.build())
            if len(built) == 1:
                check_weights(len(members) * sum(parameter.numel() for parameter in built[0].parameters()))
    if not isinstance(built[0], Network):
        return Single(built[0], "lags" in blueprint.arguments)
    for same in zip(*(network.parameters() for network in built), strict=True):
        same[0].data = torch.cat([parameter.data for parameter in same])
    return built[0]


def member_groups(blueprint: Blueprint, members: int) -> list[list[int]]:
    """The members that share one network: all of them, or one each for a plain module."""
    numbers = list(range(members))
    return [numbers] if issubclass(blueprint.kind, Network) else [[number] for number in numbers]


def with_lags(x: Tensor, lags: Tensor) -> Tensor:
    return torch.cat([x, lags], dim=-1) if lags.shape[-1] else x


class Noise:
    """Random numbers from a separate stream for each member, so that no member depends on the others."""

    def __init__(self, members: int, device: torch.device) -> None:
        self.generators = [torch.Generator(device) for _ in range(members)]

    def seeded(self, seeds: Sequence[int]) -> "Noise":
        for generator, seed in zip(self.generators, seeds, strict=True):
            generator.manual_seed(seed)
        return self

    def _draw(self, draw: Callable[..., Tensor], like: Tensor) -> Tensor:
        return torch.stack([draw(like.shape[1:], generator=g, device=like.device) for g in self.generators])

    def uniform(self, like: Tensor) -> Tensor:
        return self._draw(torch.rand, like)

    def normal(self, like: Tensor) -> Tensor:
        return self._draw(torch.randn, like)


@dataclass(slots=True)
class Batch:
    """(member, row, ...) inputs. `y` belongs to the first rows; any after those are unlabelled."""

    windows: Tensor
    lags: Tensor
    y: Tensor
    noise: Noise


@dataclass(frozen=True)
class Objective:
    """One thing to minimise: a loss for each member, over some parameters, on some rows."""

    name: str
    parameters: list[nn.Parameter]
    loss: Callable[[Batch], Tensor]
    rows: Literal["labelled", "all", "both"] = "labelled"
    """`all` ignores the results; `both` fills each batch with as many unlabelled rows as labelled ones."""


class Pretrained(Network):
    """A network for the `layerwise` recipe."""

    def pretraining(self) -> list[Objective]:
        raise NotImplementedError


def squared_error(estimates: Tensor, y: Tensor) -> Tensor:
    """Each member's mean squared error."""
    return nn.functional.mse_loss(estimates, y, reduction="none").mean(-1)
