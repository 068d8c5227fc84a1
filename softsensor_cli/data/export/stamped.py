"""A file as a wide table with its times parsed, in the order of its recording."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from softsensor_cli.data.export import shape
from softsensor_cli.data.export.files import Table
from softsensor_cli.data.export.options import Options, find
from softsensor_cli.data.export.times import DateOrder
from softsensor_cli.errors import UserError, listed, many

TIME, SAMPLED, REPORTED = "\0time", "\0sampled", "\0reported"
"""Labels that no column of a user's has."""


@dataclass
class Stamped:
    source: str
    frame: pd.DataFrame
    """All columns but the times."""
    stamps: pd.DataFrame
    """Those of TIME, SAMPLED and REPORTED that the table has."""


def stamp_tags(table: Table, wanted: Sequence[str], options: Options, order: DateOrder, notes: list[str]) -> Stamped:
    """The tags' table. Results in it may have their own sampling or report time."""
    found = shape.time_columns(table)
    time = shape.named_time(table, options.time, "data.time")
    others = [names for names in found if names != time]
    if time is None and found:
        plain = [
            names for names in found if not shape.SAMPLED.search(names[-1]) and not shape.REPORTED.search(names[-1])
        ]
        time, *rivals = plain or found[:1]
        others = [names for names in found if names != time]
        _refuse_rivals(table, time, rivals, order)
    roles = {
        TIME: time,
        SAMPLED: shape.matching(shape.SAMPLED, others),
        REPORTED: shape.matching(shape.REPORTED, others),
    }
    if time is None:
        _refuse_unread_times(table)
        frame = table.frame[shape.rows_of_values(table, notes)].reset_index(drop=True)
        notes.append(f"{table.source} has no times, so its rows are taken as evenly spaced")
        stamps = pd.DataFrame({SAMPLED: frame.pop(name)} if (name := find("sampled", frame)) else {}, frame.index)
        return Stamped(table.source, shape.apply_flags(frame, wanted, notes), stamps)
    return _stamped(table, roles, found, wanted, order, notes)


def _refuse_rivals(table: Table, time: list[str], rivals: list[list[str]], order: DateOrder) -> None:
    for rival in rivals:
        if not shape.times_of(table, rival, order).equals(shape.times_of(table, time, order)):
            raise UserError(
                f'{table.source} has different times in "{time[-1]}" and "{rival[-1]}". Set data.time to the right one.'
            )


def _refuse_unread_times(table: Table) -> None:
    """Taking such a table as evenly spaced would hide its order and its gaps."""
    for name, column in table.frame.select_dtypes(exclude="number").items():
        filled = column.dropna().astype("str")
        if shape.TIME_NAME.search(name) and filled.head(20).str.contains(r"\d\D+\d+\D+\d+\D+\d").any():
            raise UserError(
                f'the times in column "{name}" of {table.source}, such as "{filled.iloc[0][:40]}", are not '
                "understood. Write them like 2026-03-12 14:05."
            )


def stamp_lab(table: Table, target: str, options: Options, order: DateOrder, notes: list[str]) -> Stamped:
    found = shape.time_columns(table)
    reported = shape.named_time(table, options.lab.reported, "data.lab.reported") or shape.matching(
        shape.REPORTED, found
    )
    others = [names for names in found if names != reported]
    sampled = shape.named_time(table, options.lab.sampled, "data.lab.sampled") or shape.matching(shape.SAMPLED, others)
    if sampled is None and len(others) != 1:
        seen = f"Its times are in: {listed(names[-1] for names in found)}." if found else "No column of it holds times."
        raise UserError(
            f"it is not clear when the results in {table.source} were sampled. {seen} "
            "Set data.lab.sampled, and data.lab.reported if it has that."
        )
    return _stamped(table, {TIME: sampled or others[0], REPORTED: reported}, found, [target], order, notes)


def _stamped(
    table: Table,
    roles: dict[str, list[str] | None],
    found: list[list[str]],
    wanted: Sequence[str],
    order: DateOrder,
    notes: list[str],
) -> Stamped:
    stamps = pd.DataFrame({role: shape.times_of(table, names, order) for role, names in roles.items() if names})
    used = list(dict.fromkeys(name for names in [*found, *roles.values()] for name in names or ()))
    if SAMPLED in stamps:  # a line that only brings a late result follows the row before it
        late = stamps[TIME].isna() & stamps[SAMPLED].notna()
        stamps[TIME] = stamps[TIME].mask(late, stamps[TIME].ffill() + pd.Timedelta("1ms"))
    if (timeless := stamps[TIME].isna()).any():
        cells = table.frame[(roles[TIME] or used)[0]][timeless].dropna().astype("str").str[:30].unique()
        notes.append(
            f"{table.source}: {many(timeless.sum(), 'line')} with no time dropped"
            + (f" ({listed(cells, 3)})" if len(cells) else "")
        )
        table, stamps = Table(table.source, table.frame[~timeless]), stamps[~timeless]
    steps = np.sign(stamps[TIME].diff().dt.total_seconds())
    if steps.sum() < 0:
        notes.append(f"{table.source}: the newest row is first, so the order is turned round")
        table, stamps = Table(table.source, table.frame[::-1]), stamps[::-1]
    if long := shape.long_columns(table, used, wanted):
        wide = shape.widen(table, long, stamps, notes)
        return Stamped(table.source, wide.drop(columns=list(stamps)), wide[list(stamps)])
    frame = shape.apply_flags(table.frame.drop(columns=used), wanted, notes)
    return Stamped(table.source, frame.reset_index(drop=True), stamps.reset_index(drop=True))
