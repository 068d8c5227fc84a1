"""A sweep's checked jobs: a grid, or with `sweep.trials` a search at each of the grid's points."""

from collections.abc import Callable, Sequence
from functools import partial

from hydra.types import HydraContext
from omegaconf import DictConfig

from softsensor_cli.errors import UserError
from softsensor_cli.runner.compose import Config
from softsensor_cli.runner.sweep import grid, search
from softsensor_cli.runner.sweep.ticket import Receipt

Runner = Callable[[Sequence[tuple[str, Config]]], list[Receipt]]


class Plan:
    def __init__(
        self, context: HydraContext, top: DictConfig, arguments: list[str], progress: Callable[[str, int, int], None]
    ) -> None:
        trials = (top.get("sweep") or {}).get("trials")
        if trials is not None and not (isinstance(trials, int) and trials > 0):
            raise UserError(f"sweep.trials={trials} is not allowed: it should be a whole number from 1.")
        self.trials: int = trials or 0
        overrides = grid.parsed(arguments)
        space = [override for override in overrides if trials and search.is_searched(override)]
        self.swept = [override.get_key_element() for override in overrides if override.is_sweep_override()]
        self.points = grid.points([override for override in overrides if override not in space])
        self.check = partial(grid.checked_job, context, top)
        self.jobs: list[tuple[str, Config]] = []
        for point in self.points:
            progress("checking", len(self.jobs), len(self.points))
            self.jobs.append(self.check(point, self.swept))
        self.spaces = [space or search.default_space(config, overrides) for _, config in self.jobs if trials]

    @property
    def first(self) -> Config:
        return self.jobs[0][1]

    @property
    def total(self) -> int:
        return len(self.jobs) * (self.trials or 1)

    @property
    def title(self) -> str:
        kind = "search" if self.trials else "sweep"
        return self.first["names"]["experiment"] or f"{kind} over {', '.join(self.swept) or 'settings'}"

    def carry_out(self, run: Runner) -> list[tuple[str, list[str]]]:
        """Run the jobs. Returns each search's name and best overrides."""
        if not self.trials:
            run(self.jobs)
            return []
        found = [(name, self._search(number, run)) for number, (name, _) in enumerate(self.jobs)]
        return [(name, overrides) for name, overrides in found if overrides is not None]

    def _search(self, number: int, run: Runner) -> list[str] | None:
        space = self.spaces[number]
        keys = [*self.swept, *(override.get_key_element() for override in space)]

        def score(more: list[str]) -> float | None:
            return run([self.check([*self.points[number], *more], keys)])[0].score

        return search.search(space, self.trials, self.jobs[number][1]["seed"], score)
