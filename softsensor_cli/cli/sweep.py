"""`softsensor train -m`: check every job, run them with progress, and end with the leaderboard."""

import shlex
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from hydra.types import HydraContext
from omegaconf import DictConfig

from softsensor_cli.cli.terminal import console, progress_bar, show_boards
from softsensor_cli.errors import UserError
from softsensor_cli.runner.sweep.plan import Plan
from softsensor_cli.runner.sweep.supervisor import start_worker
from softsensor_cli.runner.sweep.ticket import Receipt


@dataclass
class Tally:
    """Prints each job's outcome as it comes."""

    total: int
    progress: Callable[[str, int, int], None]
    receipts: list[Receipt] = field(default_factory=list)

    def add(self, name: str, receipt: Receipt) -> None:
        self.receipts.append(receipt)
        console().print(f"[{len(self.receipts)}/{self.total}] {name}: {_outcome(receipt)}")
        self.progress("jobs", len(self.receipts), self.total)

    @property
    def counts(self) -> Counter[str]:
        return Counter(receipt.status for receipt in self.receipts)

    def conclude(self, best: Sequence[tuple[str, list[str]]]) -> None:
        screen, counts = console(), self.counts
        for name, overrides in best:
            screen.print(f"Best for {name}: {shlex.join(overrides) or 'the default settings'}", style="bold")
        tally = ", ".join(f"{count} {status}" for status, count in counts.items())
        if counts["failed"] or counts["killed"]:
            raise UserError(f"not every job finished: {tally}. Run the sweep again to retry the others.")
        screen.print(f"{self.total} jobs: {tally}." + " rerun=true runs skipped jobs again." * bool(counts["skipped"]))


def _outcome(receipt: Receipt) -> str:
    if receipt.score is None:
        return f"{receipt.status}: {receipt.reason}"
    score = f"val/rmse {receipt.score:.4g}" if receipt.score >= 0 else f"val/f1 {-receipt.score:.4g}"
    return f"skipped, already finished ({score})" if receipt.status == "skipped" else score


def run_sweep(context: HydraContext, top: DictConfig, arguments: list[str]) -> None:
    with progress_bar() as progress:
        plan = Plan(context, top, arguments, progress)
        if top.hydra.launcher._target_.endswith("BasicLauncher"):
            start_worker()  # it does its imports while we do ours

        from softsensor_cli.runner.comparing import boards_of, log_leaderboard
        from softsensor_cli.runner.sweep.launch import launching

        tally = Tally(plan.total, progress)
        progress("jobs", 0, plan.total)
        with launching(context, top, plan.first, plan.title, tally.add) as launch:
            best = plan.carry_out(launch.run)
            boards = boards_of(launch.store, {receipt.run_id for receipt in tally.receipts if receipt.run_id})
            log_leaderboard(launch.parent, boards, tally.counts, launch.folder)
            progress("", 0, 0)
            show_boards(boards)
            tally.conclude(best)
