"""How a user's files are read. conf/data/file.yaml explains each key."""

import unicodedata
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from softsensor_cli.errors import UserError, did_you_mean, listed

Names = str | list[str] | None
Range = tuple[float | None, float | None]
FOR_NEW_DATA = (
    *("time", "missing", "encoding", "timezone", "decimal", "dayfirst", "sheet", "duplicates", "repeats"),
    *("max_gap", "resample", "drop_periods", "lab"),
)


@dataclass(frozen=True)
class Lab:
    path: Any = None
    sampled: Names = None
    reported: Names = None
    sheet: str | None = None
    where: dict[str, str | list[str]] | list[tuple[str, str | list[str]]] | None = None


@dataclass(frozen=True)
class Options:
    time: Names = None
    missing: list[float | str] = field(default_factory=list)
    encoding: str | None = None
    timezone: str | None = None
    decimal: Literal[".", ","] | None = None
    dayfirst: bool | None = None
    sheet: str | None = None
    duplicates: Literal["first", "last"] | None = None
    repeats: Literal["keep", "drop"] | None = None
    max_gap: str | None = None
    resample: str | None = None
    drop_periods: list[tuple[str, str]] = field(default_factory=list)
    valid_range: dict[str, Range] = field(default_factory=dict)
    lab: Lab = Lab()
    # What training found, so that new data is read in the same way.
    grade_names: list[str] = field(default_factory=list)
    usual_dayfirst: bool | None = None
    usual_decimal: str | None = None

    @classmethod
    def saved(cls, reading: dict[str, Any]) -> "Options":
        return replace(cls(**reading), lab=Lab(**reading.get("lab", {})))


def overruled(reading: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A sensor's saved options with some changed."""
    from pydantic import TypeAdapter, ValidationError

    for key in changes:
        if key not in FOR_NEW_DATA:
            raise UserError(f"data.{key} cannot be set for a trained sensor. These can: {listed(FOR_NEW_DATA, 20)}.")
    lab = reading.get("lab", {}) | changes.get("lab", {})
    try:
        return asdict(TypeAdapter(Options).validate_python(reading | changes | {"lab": lab}))
    except ValidationError as error:
        first = error.errors()[0]
        raise UserError(f"data.{first['loc'][0]}={first['input']} is not allowed. {first['msg']}.") from None


def as_list(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else names or []


def plain(name: str) -> str:
    """A name without the differences that people do not see or mean: case, spacing, character width."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def find(name: str, columns: Iterable[str]) -> str | None:
    columns = list(columns)
    if name in columns:
        return name
    alike = [column for column in columns if plain(column) == plain(name)]
    return alike[0] if len(alike) == 1 else None


def require(name: str, columns: Iterable[str], source: str, key: str, hint: str = "") -> str:
    columns = list(columns)
    if (found := find(name, columns)) is None:
        raise UserError(
            f'{source} has no column "{name}".{did_you_mean(name, columns) or hint} '
            f"Set {key} to one of: {listed(columns)}."
        )
    return found
