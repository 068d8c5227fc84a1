"""`softsensor inspect`."""

from pathlib import Path

import click

from softsensor_cli.cli.options import FILE, FOLDER, refuse_to_overwrite
from softsensor_cli.errors import UserError


@click.command("inspect")
@click.argument("overrides", nargs=-1)
@click.option("--out", type=FILE, help="Also write a page with plots (.html), or the plots alone (.png).")
@click.option("--config-dir", type=FOLDER, help="A folder of your own configs.")
def command(overrides: tuple[str, ...], out: Path | None, config_dir: Path | None) -> None:
    """Show what was read, its defects, and which tags lead the target.

    \b
      softsensor inspect data=file data.path=tags.csv data.lab.path=lab.csv data.target="C4 (wt%)"
    """
    from softsensor_cli.runner.compose import composed
    from softsensor_cli.runner.job import data_source, typed_settings

    if out and out.suffix.lower() not in (".html", ".png"):
        raise UserError(f"--out {out} must end in .html or .png.")
    config = composed(overrides, config_dir)
    refuse_to_overwrite(out, config["data"].get("path"), config["data"].get("lab", {}).get("path"))
    settings, data = typed_settings(config), data_source(config)[0]()

    from softsensor_cli.cli.terminal import console, table
    from softsensor_cli.data.durations import span
    from softsensor_cli.data.inspection import COLUMNS, Inspection
    from softsensor_cli.data.labels import with_arrivals
    from softsensor_cli.recipes.study import prepare

    found = Inspection.of(data, with_arrivals(data, settings.labels.delay))
    try:
        advice = f"Suggested window: {span(prepare(data, settings, None).data_window, data.period)}."
    except UserError as error:
        advice = f"This cannot be trained on yet: {error}"
    heading, screen = data.target + " (simulated)" * data.simulated, console()
    screen.print(heading, style="bold")
    for line in [*found.facts, *(f"- {note}" for note in found.notes)]:
        screen.print(line)
    screen.print(table(COLUMNS, found.lines, texts=("tag", "remarks")))
    screen.print("A tag leads by its dead time. Strength is the highest correlation of its changes with the target's.")
    screen.print(advice, style="bold")
    if out:
        from softsensor_cli.evaluation.data_plots import write_inspection

        write_inspection(out, found, heading, advice)
        screen.print(f"Plots: {out}")
