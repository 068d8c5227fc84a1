"""`softsensor train -m`: check every job, run them with progress, and end with the leaderboard."""

import shlex
from collections import Counter

from hydra.types import HydraContext
from omegaconf import DictConfig

from softsensor_cli.cli.terminal import console, progress_bar, show_boards
from softsensor_cli.errors import UserError
from softsensor_cli.runner.compose import Config
from softsensor_cli.runner.sweep import grid, search
from softsensor_cli.runner.sweep.ticket import Receipt


def _outcome(receipt: Receipt) -> str:
    if receipt.score is None:
        return f"{receipt.status}: {receipt.reason}"
    score = f"val/rmse {receipt.score:.4g}" if receipt.score >= 0 else f"val/f1 {-receipt.score:.4g}"
    return f"skipped, already finished ({score})" if receipt.status == "skipped" else score


def run_sweep(context: HydraContext, top: DictConfig, arguments: list[str]) -> None:
    overrides = grid.parsed(arguments)
    trials = (top.get("sweep") or {}).get("trials")
    if trials is not None and not (isinstance(trials, int) and trials > 0):
        raise UserError(f"sweep.trials={trials} is not allowed: it should be a whole number from 1.")
    space = [override for override in overrides if trials and search.is_searched(override)]
    swept = [override.get_key_element() for override in overrides if override.is_sweep_override()]
    points = grid.points([override for override in overrides if override not in space])
    jobs: list[tuple[str, Config]] = []
    with progress_bar() as progress:
        for point in points:
            progress("checking", len(jobs), len(points))
            jobs.append(grid.checked_job(context, top, point, swept))
    spaces = [space or search.default_space(config, overrides) for _, config in jobs if trials]

    from softsensor_cli.runner.comparing import boards_of, log_leaderboard
    from softsensor_cli.runner.sweep.launch import check_cluster, launching, on_slurm

    if on_slurm(top):
        check_cluster(jobs[0][1])
    screen, total, receipts, best = console(), len(jobs) * (trials or 1), [], []

    with progress_bar() as progress:

        def told(name: str, receipt: Receipt) -> None:
            receipts.append(receipt)
            screen.print(f"[{len(receipts)}/{total}] {name}: {_outcome(receipt)}")
            progress("jobs", len(receipts), total)

        progress("jobs", 0, total)
        title = (
            jobs[0][1]["names"]["experiment"]
            or f"{'search' if trials else 'sweep'} over {', '.join(swept) or 'settings'}"
        )
        with launching(context, top, jobs[0][1], title, told) as launch:
            for (name, config), point, own in zip(jobs, points, spaces, strict=False):
                keys = [*swept, *(override.get_key_element() for override in own)]

                def score(more: list[str], point: list[str] = point, keys: list[str] = keys) -> float | None:
                    return launch.run([grid.checked_job(context, top, [*point, *more], keys)])[0].score

                if (found := search.search(own, trials or 1, config["seed"], score)) is not None:
                    best.append(f"Best for {name}: {shlex.join(found) or 'the default settings'}")
            if not trials:
                launch.run(jobs)
            counts = Counter[str](receipt.status for receipt in receipts)
            boards = boards_of(launch.store, {receipt.run_id for receipt in receipts if receipt.run_id})
            log_leaderboard(launch.parent, boards, counts, launch.folder)
            progress("", 0, 0)
            show_boards(boards)
            for line in best:
                screen.print(line, style="bold")
            tally = ", ".join(f"{count} {status}" for status, count in counts.items())
            if counts["failed"] or counts["killed"]:
                raise UserError(f"not every job finished: {tally}. Run the sweep again to retry the others.")
            screen.print(f"{total} jobs: {tally}." + " rerun=true runs skipped jobs again." * bool(counts["skipped"]))
