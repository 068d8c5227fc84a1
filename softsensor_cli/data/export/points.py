"""A lab sheet may hold one analysis for several sample points, of which a sensor wants one."""

import re
from dataclasses import replace

from softsensor_cli.data.export.files import Table
from softsensor_cli.data.export.numbers import as_text
from softsensor_cli.data.export.options import Lab, as_list, find, plain, require
from softsensor_cli.errors import UserError, listed, many

POINT = re.compile(r"(?i)^(sampl\w*)?[\W_]*(point|location|stream|source|messstelle|取样点|采样点)[\W_]*(name|id)?$")


def chosen_rows(table: Table, target: str, lab: Lab, lenient: bool, notes: list[str]) -> Table:
    """The lines that `data.lab.where` selects. Without it, results from several points are refused."""
    frame = table.frame
    for key, value in dict(lab.where or {}).items():
        if lenient and not find(key, frame):
            continue
        cells = as_text(frame[require(key, frame, table.source, "the name in data.lab.where")]).str.removesuffix(".0")
        kept = cells.map(plain).isin([plain(each) for each in as_list(value)])
        if not (kept.any() or lenient):
            raise UserError(f'no line of {table.source} has {key} "{value}". It has: {listed(cells.unique())}.')
        notes.append(f"{table.source}: {many((~kept).sum(), 'line')} with another {key} left out (data.lab.where)")
        frame = frame[kept].reset_index(drop=True)
    for name in () if lab.where else filter(POINT.match, frame):
        wide = find(target, frame)
        own = frame[wide].notna() if wide else frame.isin([target]).any(axis=1)
        if len(points := as_text(frame[name][own].dropna()).unique()) > 1 and len(points) < own.sum():
            raise UserError(
                f'{table.source} has results of "{target}" for several values of "{name}": {listed(points, 6)}. '
                f'Choose with data.lab.where="{{{name}: {points[0]}}}", or list several in brackets.'
            )
    return replace(table, frame=frame)
