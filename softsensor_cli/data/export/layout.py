"""Delimited text to a table: the separator, the header below any title, the body below any units."""

import csv
import io
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from softsensor_cli.data.export.numbers import are_numbers, as_text, evident_mark
from softsensor_cli.data.export.options import plain
from softsensor_cli.data.export.times import shapes
from softsensor_cli.errors import UserError, listed, many

SEPARATORS = "\t;|, "
"""In order of preference: a comma or a space may be part of a value."""
HEAD_BYTES, HEAD_LINES, HEAD_CELLS = 2**21, 300, 30_000
CACHED_BYTES = 2**18
MAX_COLUMNS = 5000
UNSETTLED = (pa.null(), pa.int64())
"""Types of a column that is likely to show decimals further down."""
SUMMARY = r"(?i)(average|avg|mean|total|sum|min|max|minimum|maximum|std|stdev|count|mittelwert|summe)\W*"


def split_lines(lines: Sequence[str], separator: str) -> list[tuple[int, list[str]]]:
    """Each row's cells, with the number of lines up to its end."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return [(reader.line_num, row) for row in reader]


def find_separator(lines: Sequence[str]) -> str:
    """The first separator that splits most of the lines, and more of them evenly than the others do."""
    lines = [line for line in lines if line.strip()]

    def fit(separator: str) -> tuple[bool, bool]:
        counts = [len(row) for _, row in split_lines(lines, separator)]
        width, rows = Counter(counts).most_common(1)[0]
        most = np.mean(np.array(counts) > 1) > 0.5
        return bool(most) and separator != " ", bool(most and width > 1 and rows > len(counts) / 2)

    best = max(SEPARATORS, key=fit)
    return best if any(fit(best)) else ","


def check_columns(count: int, source: str) -> None:
    if count > MAX_COLUMNS:
        raise UserError(f"{source} has {count:,} columns, and the limit is {MAX_COLUMNS:,}. Export fewer tags.")


def _header_and_body(cells: pd.DataFrame, wanted: Sequence[str], source: str) -> tuple[int, int]:
    """The row of the names, and the first row of values."""
    text = as_text(pd.Series(cells.to_numpy().ravel()))
    filled = (text != "").to_numpy().reshape(cells.shape)
    dated, numbers = shapes(text)[0].reshape(cells.shape), are_numbers(text).reshape(cells.shape)
    stamps = dated.sum(axis=0) > 0.4 * np.maximum(filled.sum(axis=0), 1)
    if stamps.any():
        is_data = dated[:, stamps].any(axis=1) & (filled.sum(axis=1) > 1)
    else:
        valued = numbers.sum(axis=0) > 0.4 * np.maximum(filled.sum(axis=0), 1)
        is_data = numbers[:, valued].sum(axis=1) > filled[:, valued].sum(axis=1) / 2
    names = np.array([len(set(row[kept])) for row, kept in zip(cells.to_numpy(), filled, strict=True)])
    wide = names >= max(names.max() / 2, min(2, cells.shape[1]))
    sought = {plain(name) for name in wanted}
    named = np.array([not sought.isdisjoint(map(plain, row)) for row in cells.to_numpy()])
    candidates = np.flatnonzero(wide & ~is_data)
    if not len(candidates) or (is_data[: candidates[0]].sum() > 2 and not named[candidates].any()):
        if named[0]:
            return 0, 1
        raise UserError(f"{source} has no line of column names above its values. Add one.")
    start = candidates[named[candidates]][0] if named[candidates].any() else candidates[0]
    body = start + int(np.argmax(np.append(is_data[start:], True)))
    header = max(candidates[candidates < body], key=lambda row: (named[row], names[row], -row))
    return int(header), body


def read_delimited(
    content: bytes, source: str, wanted: Sequence[str], decimal: str | None, notes: list[str]
) -> tuple[pd.DataFrame, str | None]:
    """The table in UTF-8 `content`, and its decimal mark if that is evident. Clean columns come typed."""
    head = content[:HEAD_BYTES].splitlines(keepends=True)
    head = head[: min(HEAD_LINES, len(head) - (len(content) > HEAD_BYTES) or 1)]
    lines = [line.decode(errors="replace") for line in head]
    if not "".join(lines).strip(SEPARATORS + "\r\n"):
        raise UserError(f"{source} is empty.")
    separator = find_separator(lines)
    ends, rows = zip(
        *split_lines([line.strip() if separator == " " else line for line in lines], separator), strict=True
    )
    check_columns(width := max(map(len, rows)), source)
    cells = pd.DataFrame([row + [""] * (width - len(row)) for row in rows[: max(HEAD_CELLS // width, 30)]])
    header, body = _header_and_body(cells, wanted, source)
    if skipped := sum(any(cell.strip() for cell in row) for row in rows[:body]) - 1:
        notes.append(f"{source}: {many(skipped, 'line')} of title or units skipped")
    mark = decimal or evident_mark(as_text(pd.Series(cells.to_numpy()[body:].ravel())))
    start = sum(map(len, head[: ends[body - 1]]))
    quoted = content.find(b'"', start) >= 0
    table = _parse(memoryview(content)[start:], separator, max(map(len, rows[header:])), mark or ".", quoted)
    table = _without_summary(table, source, notes)
    names = [*rows[header], *[""] * table.shape[1]][: table.shape[1]]
    return table.set_axis(names, axis=1), mark or ("," if separator == ";" else None)


def _without_summary(table: pd.DataFrame, source: str, notes: list[str]) -> pd.DataFrame:
    """A spreadsheet's last lines may start with a word such as "Average"."""
    tail = table.tail(10).iloc[:, :6]
    labels = as_text(tail.astype(object).bfill(axis=1).iloc[:, 0])
    summary = labels.str.fullmatch(SUMMARY)
    below = (summary | (labels == ""))[::-1].cummin()[::-1]
    if not (found := summary & below).any() or below.all():
        return table
    notes.append(f"{source}: {many(found.sum(), 'summary line')} dropped ({listed(labels[found])})")
    return table[: len(table) - below.sum()]


def _parse_even(body: memoryview, separator: str, width: int, mark: str, quoted: bool) -> pa.Table:
    """While it guesses types PyArrow keeps all the text's cells, so those of a large file's start are tried first."""
    parsing = pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=quoted)

    def parsed(text: memoryview, types: dict[str, pa.DataType]) -> pa.Table:
        block = max(CACHED_BYTES, 2000 * width) if types else HEAD_BYTES
        reading = pyarrow.csv.ReadOptions(column_names=list(map(str, range(width))), block_size=block)
        converting = pyarrow.csv.ConvertOptions(
            column_types=types, null_values=[""], strings_can_be_null=True, decimal_point=mark
        )
        return pyarrow.csv.read_csv(pa.BufferReader(text), reading, parsing, converting)

    if len(body) > 8 * HEAD_BYTES:
        with suppress(pa.ArrowInvalid):
            start = parsed(body[: bytes(body[:HEAD_BYTES]).rfind(b"\n") + 1], {})
            return parsed(body, {field.name: field.type for field in start.schema if field.type not in UNSETTLED})
    return parsed(body, {})


def _parse(body: memoryview, separator: str, width: int, mark: str, quoted: bool) -> pd.DataFrame:
    """PyArrow is several times faster, but takes only a table whose lines all have the same number of cells."""
    if separator != " ":
        with suppress(pa.ArrowInvalid):
            table = _parse_even(body, separator, width, mark, quoted)
            return table.to_pandas(date_as_object=False)
    pattern = r"\s+" if separator == " " else separator
    options = {"dtype": "str", "keep_default_na": False, "na_values": [""], "skipinitialspace": True}
    table = pd.read_csv(io.BytesIO(body), sep=pattern, names=range(width), **options)
    if not isinstance(table.index, pd.RangeIndex):
        raise pd.errors.ParserError("a line has more cells than there are column names")
    return table
