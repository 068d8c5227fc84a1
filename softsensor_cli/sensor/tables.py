"""Writing estimates as CSV."""

from pathlib import Path
from typing import IO

import pandas as pd

from softsensor_cli.paths import replacing

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
USERS_TEXT = ("measured", "grade", "cause")
"""The columns whose cells can begin with a name from a user's file."""


def as_text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running a name as a formula."""
    return f"'{cell}" if cell.startswith(FORMULA_STARTS) else cell


def print_csv(table: pd.DataFrame, file: Path | IO[str]) -> None:
    texts = [name for name in USERS_TEXT if name in table and not pd.api.types.is_numeric_dtype(table[name])]
    safe = {name: table[name].astype("category").cat.rename_categories(as_text) for name in texts}
    table.assign(**safe).to_csv(file, index=False, lineterminator="\n")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    with replacing(path) as temporary:
        print_csv(table, temporary)
