"""`softsensor compare`."""

from pathlib import Path

import click

from softsensor_cli.cli.options import FILE, named_store, refuse_to_overwrite
from softsensor_cli.errors import UserError


@click.command("compare")
@click.argument("overrides", nargs=-1, metavar="[output_dir=DIR]")
@click.option("--by", metavar="KEYS", default="", help="Pool runs by these settings, such as model,window.")
@click.option("--out", type=FILE, help="Also write .csv, .md, .tex, or .html with plots.")
def command(overrides: tuple[str, ...], by: str, out: Path | None) -> None:
    """Rank the finished runs, with seeds pooled.

    Runs whose data, split or label rule differ get separate tables. tracking.uri= and tracking.experiment=
    name another store or experiment.
    """
    if out and out.suffix.lower() not in (".csv", ".md", ".tex", ".html"):
        raise UserError(f"--out {out} must end in .csv, .md, .tex or .html.")
    refuse_to_overwrite(out)
    store = named_store(overrides)

    from softsensor_cli.cli.terminal import show_boards
    from softsensor_cli.runner.comparing import boards_of, write_leaderboard

    if not (boards := boards_of(store, by=by.replace(",", " ").split())):
        raise UserError("the store holds no finished run. Train first, or name the right output_dir.")
    show_boards(boards)
    if out:
        write_leaderboard(out, boards, store)
        click.echo(f"Written: {out}")
