"""Hands a Hydra multirun to softsensor. Hydra takes sweepers only from this namespace."""

from collections.abc import Mapping
from typing import Any

from hydra.core.config_store import ConfigStore
from hydra.plugins.sweeper import Sweeper
from hydra.types import HydraContext, TaskFunction
from omegaconf import DictConfig


class TrackedSweeper(Sweeper):
    def __init__(self, params: Mapping[str, Any] | None) -> None:
        self.params = [f"{key}={value}" for key, value in (params or {}).items()]

    def setup(self, *, hydra_context: HydraContext, task_function: TaskFunction, config: DictConfig) -> None:
        self.hydra_context, self.config = hydra_context, config

    def sweep(self, arguments: list[str]) -> None:
        from softsensor_cli.cli.sweep import run_sweep

        assert self.hydra_context is not None
        assert self.config is not None
        run_sweep(self.hydra_context, self.config, [*self.params, *arguments])


ConfigStore.instance().store("tracked", {"_target_": f"{__name__}.TrackedSweeper", "params": None}, "hydra/sweeper")
