"""A plant's own export, as people save it. `inspect`, `train` and `predict` all read through `Reader`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any, Literal

import pyarrow

from softsensor_cli.data.export import inputs as tags_of
from softsensor_cli.data.export.files import Source
from softsensor_cli.data.export.options import Lab, Names, Options, Range, find, require
from softsensor_cli.data.export.reader import Reader
from softsensor_cli.data.process import ProcessData
from softsensor_cli.errors import UserError


@contextmanager
def _giving_memory_back() -> Iterator[None]:
    """PyArrow keeps what it has freed, which comes to twice a file's size."""
    yield
    pyarrow.default_memory_pool().release_unused()


@_giving_memory_back()
def read_export(
    path: Any,
    target: str | None,
    target_kind: Literal["number", "grade"] = "number",
    lab: Lab = Lab(),  # noqa: B008
    time: Names = None,
    inputs: list[str] | None = None,
    exclude: Sequence[str] = (),
    missing: Sequence[float | str] = (),
    encoding: str | None = None,
    timezone: str | None = None,
    decimal: Literal[".", ","] | None = None,
    dayfirst: bool | None = None,
    sheet: str | None = None,
    duplicates: Literal["first", "last"] | None = None,
    repeats: Literal["keep", "drop"] | None = None,
    max_gap: str | None = None,
    resample: str | None = None,
    drop_periods: Sequence[tuple[str | int, str | int]] = (),
    valid_range: dict[str, Range] | list[tuple[str, Range]] | None = None,
) -> ProcessData:
    """Training data. conf/data/file.yaml explains the arguments."""
    if path is None or target is None:
        raise UserError('data=file needs data.path and data.target, as in data.path=tags.csv data.target="C4 (wt%)".')
    periods = [(str(start), str(end)) for start, end in drop_periods]
    options = Options(
        time, list(missing), encoding, timezone, decimal, dayfirst, sheet, duplicates, repeats, max_gap, resample,
        periods, dict(valid_range or {}), replace(lab, path=None),
    )  # fmt: skip
    reader = Reader(path, lab.path, target, inputs or (), options, graded=target_kind == "grade")
    results = reader.required_results()
    if target_kind == "number" and results.dtype.kind != "f":
        raise UserError(
            f'"{results.name}" holds text, not numbers. If its values are grades, set data.target_kind=grade.'
        )
    for name in options.valid_range:
        require(name, [*reader.table.frame, str(results.name)], reader.table.source, "each name in data.valid_range")
    frame = reader.table.frame.drop(columns=find(target, reader.table.frame) or [])
    data = reader.read(tags_of.usable(frame, reader.table.source, inputs, exclude, reader.notes), screen=inputs is None)
    # Row numbers would point at other rows of new data.
    lasting = replace(reader.options, drop_periods=[] if data.times is None else periods)
    return replace(data, target=str(results.name), reading=asdict(lasting))


@_giving_memory_back()
def read_new(
    source: Source, lab: Source | None, *, tags: Sequence[str], target: str, reading: dict[str, Any]
) -> ProcessData:
    """Data for a trained sensor, with its tags in its order. Results are optional."""
    options = Options.saved(reading)
    reader = Reader(source, lab, target, tags, options, graded=bool(options.grade_names), lenient=True)
    if lab is not None:
        reader.required_results()
    columns = tags_of.sensor_columns(list(reader.table.frame), tags, reader.table.source)
    return replace(reader.read(columns, screen=False), tags=tuple(tags))
