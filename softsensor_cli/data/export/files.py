"""Files, globs and DataFrames to one table, in which every column that holds numbers is numeric."""

import csv
import glob
import re
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd
import pyarrow.parquet
from charset_normalizer import from_bytes
from python_calamine import CalamineError

from softsensor_cli.data.export.layout import check_columns, read_delimited
from softsensor_cli.data.export.numbers import is_numeric, to_numbers, with_values
from softsensor_cli.data.export.options import Options, find, plain, require
from softsensor_cli.data.process import Floats
from softsensor_cli.errors import UserError

MAX_BYTES, MAX_WORKBOOK_BYTES, MAX_CELLS, MAX_SHEET_CELLS = 4 * 10**9, 10**9, 500_000_000, 50_000_000
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
DAMAGE = (
    ValueError,
    LookupError,
    OSError,
    EOFError,
    RuntimeError,
    csv.Error,
    zlib.error,
    zipfile.BadZipFile,
    CalamineError,
)
Source: TypeAlias = pd.DataFrame | str | PathLike[str]


@dataclass
class Table:
    source: str
    """What messages call it."""
    frame: pd.DataFrame
    decimal: str | None = None


def check_size(size: int, most: int, unit: str, source: str) -> None:
    if size > most:
        raise UserError(
            f"{source} comes to {size:,} {unit}, and the limit is {most:,}. Export a shorter period or fewer tags."
        )


def _paths(pattern: str) -> list[Path]:
    path = Path(pattern).expanduser()
    if path.is_dir():
        raise UserError(f'{pattern} is a folder. Name a file, or several with a pattern like "{path / "*.csv"}".')
    paths = [path] if path.exists() else [Path(name) for name in sorted(glob.glob(str(path)))]  # noqa: PTH207
    if not paths:
        raise UserError(f"there is no file {pattern}.")
    check_size(sum(path.stat().st_size for path in paths), MAX_BYTES, "bytes", pattern)
    return paths


def _utf8(path: Path, encoding: str | None) -> bytes:
    content = path.read_bytes()
    if encoding is None:
        telling = content[: 2**16] if content.isascii() else content
        if (found := from_bytes(telling, preemptive_behaviour=False).best()) is None:
            raise ValueError("it is not text in a known encoding")
        encoding = found.encoding
    return content if encoding == "ascii" else content.decode(encoding).removeprefix("\ufeff").encode()


def _check_workbook(path: Path) -> None:
    """A small file can unpack to a huge one, and one far cell makes a sheet's whole rectangle be allocated."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as book:
        check_size(sum(part.file_size for part in book.infolist()), MAX_WORKBOOK_BYTES, "bytes unpacked", path.name)
        for name in book.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                sheet = book.read(name)
                letters = set(re.findall(rb'c r="([A-Z]{1,3})[0-9]+"[^>/]*>', sheet))
                width = max(
                    (sum((code - 64) * 26**place for place, code in enumerate(column[::-1])) for column in letters),
                    default=0,
                )
                last = re.search(rb'c r="[A-Z]+([0-9]+)"', sheet[max(sheet.rfind(b"c r=", 0, sheet.rfind(b"v>")), 0) :])
                check_size(width * int(last[1] if last else 0), MAX_SHEET_CELLS, "cells", path.name)


def _sheet(path: Path, name: str | None, wanted: Sequence[str], notes: list[str]) -> bytes:
    """The named sheet, or the first that has a wanted name near its top, as delimited text."""
    _check_workbook(path)
    with pd.ExcelFile(path, engine="calamine") as book:
        sheets, sought = [str(sheet) for sheet in book.sheet_names], {plain(name) for name in wanted}

        def cells(sheet: str, rows: int | None = None) -> pd.DataFrame:
            return pd.read_excel(book, sheet, header=None, dtype=object, na_filter=False, nrows=rows)

        if name is not None:
            name = require(name, sheets, f"the list of sheets in {path.name}", "data.sheet (or data.lab.sheet)")
        elif len(sheets) > 1:
            matches = {
                sheet: len(sought & {plain(str(cell)) for cell in cells(sheet, 60).to_numpy().flat}) for sheet in sheets
            }
            name = max(sheets, key=matches.__getitem__)
            notes.append(f'{path.name}: of {len(sheets)} sheets, "{name}" is read (data.sheet)')
        return cells(name or sheets[0]).to_csv(sep="\t", header=False, index=False).encode()


def _read(path: Path, sheet: str | None, wanted: Sequence[str], options: Options, notes: list[str]) -> Table:
    try:
        if path.suffix.lower() in (".parquet", ".pq"):
            about = pyarrow.parquet.read_metadata(path)
            check_size(about.num_rows * about.num_columns, MAX_CELLS, "cells", path.name)
            return _from_frame(pd.read_parquet(path), path.name)
        if path.suffix.lower() in WORKBOOKS:
            return Table(path.name, *read_delimited(_sheet(path, sheet, wanted, notes), path.name, wanted, ".", notes))
        return Table(
            path.name, *read_delimited(_utf8(path, options.encoding), path.name, wanted, options.decimal, notes)
        )
    except DAMAGE as error:
        cause = " ".join(str(error).split())[:200]
        raise UserError(
            f"{path.name} cannot be read as a table: {cause}. Check the file; for text, "
            "data.encoding names its encoding."
        ) from None


def _from_frame(frame: pd.DataFrame, source: str) -> Table:
    if isinstance(frame.index, pd.DatetimeIndex) or (frame.index.name and frame.index.name not in frame):
        return Table(source, frame.reset_index(names=frame.index.name or "time", allow_duplicates=True), ".")
    return Table(source, frame.reset_index(drop=True), ".")


def _lists_tags(column: pd.Series, wanted: Sequence[str]) -> bool:
    """In a long table, tags with names like numbers must not make their column numeric."""
    return column.dtype.kind == "O" and bool(column.isin(wanted).any())


def _typed(
    table: Table, wanted: Sequence[str], options: Options, keep_text: str | None, notes: list[str]
) -> pd.DataFrame:
    check_columns(table.frame.shape[1], table.source)
    columns: dict[str, pd.Series] = {}
    numbers: dict[str, Floats] = {}
    places = []
    mark = options.decimal or table.decimal or options.usual_decimal
    for number, (label, column) in enumerate(table.frame.items(), 1):
        if not (name := " ".join(str(label).split())) and column.isna().all():
            continue
        name = name or f"column {number}"
        numeric = is_numeric(column) and not _lists_tags(column, wanted) and not (keep_text and find(keep_text, [name]))
        if numeric:
            column = pd.Series(to_numbers(column.rename(name), mark, options.missing, notes), copy=False)
        if name in columns and column.equals(columns[name]):
            notes.append(f"{name}: a second, equal column of this name is left out")
        elif name in columns and "f" in (column.dtype.kind, columns[name].dtype.kind):
            raise UserError(f'{table.source} has two different columns named "{name}". Rename or delete one.')
        else:
            columns[name := f"{name} ({number})" if name in columns else name] = column
            places.append(number - 1)
            numbers |= {name: column.to_numpy()} if numeric else {}
    return with_values(table.frame.iloc[:, places].set_axis(list(columns), axis=1), numbers)


def read_table(
    source: Source, sheet: str | None, wanted: Sequence[str], options: Options, keep_text: str | None, notes: list[str]
) -> Table:
    """`wanted` are names that help to find the header. The column `keep_text` is left as it is."""
    if isinstance(source, pd.DataFrame):
        tables = [_from_frame(source, "the DataFrame")]
    elif not isinstance(source, str | PathLike):
        raise UserError(f"the data must be a DataFrame with named columns, or a path, not {type(source).__name__}.")
    else:
        tables = [_read(path, sheet, wanted, options, notes) for path in _paths(str(source))]
    frames = [_typed(table, wanted, options, keep_text, notes) for table in tables]
    if len(frames) == 1:
        return Table(tables[0].source, frames[0], tables[0].decimal)
    spelling = {plain(name): name for frame in frames[::-1] for name in frame}
    frames = [frame.rename(columns=lambda name: spelling[plain(name)]) for frame in frames]
    check_size(sum(map(len, frames)) * len(spelling), MAX_CELLS, "cells", name := Path(str(source)).name)
    notes.append(f"{name}: {len(frames)} files are joined")
    joined = Table(name, pd.concat(frames, ignore_index=True), ".")
    return Table(name, _typed(joined, wanted, Options(), keep_text, notes), tables[0].decimal)
