"""Fitted networks as a predictor. It runs on the CPU, wherever they were trained."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from threading import get_ident

import numpy as np
import torch
from torch import Tensor

from softsensor_cli.data.process import Floats
from softsensor_cli.models.contract import Blueprint, Predictor
from softsensor_cli.models.network import Network, build_members, member_groups
from softsensor_cli.models.tape import Tape

ROWS_AT_ONCE = 256  # keeps the activations of a convolution in the cache


@lru_cache(maxsize=16)
def _for_one_row(ensemble: "Ensemble", output: Callable[..., Tensor], thread: int) -> Tape:
    """A stream's step. Each thread has its own buffers."""
    return Tape(partial(ensemble.run, output), fixed=True)


@dataclass(frozen=True, eq=False)
class Ensemble(Predictor):
    blueprint: Blueprint
    members: int
    weights: list[dict[str, Floats]]

    @classmethod
    def of(cls, blueprint: Blueprint, members: int, networks: Sequence[Network]) -> "Ensemble":
        states = [network.state_dict() for network in networks]
        weights = [{key: value.cpu().numpy().copy() for key, value in state.items()} for state in states]
        return cls(blueprint, members, weights)

    @cached_property
    def networks(self) -> list[Network]:
        networks = []
        for group, weights in zip(member_groups(self.blueprint, self.members), self.weights, strict=True):
            network = build_members(self.blueprint, 0, group)
            network.load_state_dict({key: torch.tensor(value) for key, value in weights.items()})
            networks.append(network.eval().requires_grad_(False))
        return networks

    def run(self, output: Callable[..., Tensor], *inputs: Tensor) -> Tensor:
        """`output(network, *inputs)` for the same rows in every member, as (member, row, ...)."""
        size = self.members // len(self.networks)
        shared = [x.expand(size, *x.shape) for x in inputs]
        outputs = [output(network, *shared) for network in self.networks]
        return outputs[0] if len(outputs) == 1 else torch.cat(outputs)

    def evaluate(self, output: Callable[..., Tensor], *arrays: Floats) -> Floats:
        """`run` from and to NumPy."""
        inputs = [torch.from_numpy(np.asarray(array, np.float32)) for array in arrays]
        if len(arrays[0]) == 1 and self.networks[0].replayable:
            return _for_one_row(self, output, get_ident())(*inputs).numpy().copy()
        if len(arrays[0]) <= ROWS_AT_ONCE:
            return self.run(output, *inputs).numpy()
        parts = zip(*(x.split(ROWS_AT_ONCE) for x in inputs), strict=True)
        return torch.cat([self.run(output, *part) for part in parts], dim=1).numpy()

    def member_estimates(self, windows: Floats, lags: Floats) -> Floats:
        return self.evaluate(Network.__call__, windows, lags)

    def estimate(self, windows: Floats, lags: Floats) -> Floats:
        return self.member_estimates(windows, lags).sum(axis=0, dtype=float) / self.members
