"""Loaders of the public data sets. data/README.md has their credits."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from annotated_types import Ge, Le

from softsensor_cli.data.process import Floats, ProcessData, Results, Rows
from softsensor_cli.data.registry import locate

DEBUTANIZER_TAGS = (
    "top temperature",
    "top pressure",
    "reflux flow",
    "flow to next process",
    "sixth tray temperature",
    "bottom temperature A",
    "bottom temperature B",
)
SRU_TAGS = ("MEA gas flow", "MEA air flow", "secondary air flow", "SWS gas flow", "SWS air flow")
TEP_TAGS = (*(f"XMEAS {n}" for n in range(1, 23)), *(f"XMV {n}" for n in range(1, 12)))
TEP_COLUMNS = [*range(22), *range(41, 52)]
TEP_FAULT_START = 160
LONG_GAP_S = 24 * 3600


def debutanizer(rows: Annotated[int, Ge(1), Le(2394)] = 2300) -> ProcessData:
    """Butane in a debutanizer's bottoms. The file has already moved each result to the row it belongs to."""
    table = np.loadtxt(locate("debutanizer")[0], skiprows=5)[:rows]
    return ProcessData(DEBUTANIZER_TAGS, table[:, :7], "butane", Results.from_column(table[:, 7]))


def sru(gas: Literal["H2S", "SO2"]) -> ProcessData:
    """One gas in the tail gas of a sulphur recovery unit. The other is an analyser value too, so no input."""
    table = np.loadtxt(locate(f"sru_{gas.lower()}")[0], skiprows=1)
    return ProcessData(SRU_TAGS, table[:, :5], gas, Results.from_column(table[:, 5 if gas == "H2S" else 6]))


def tep(evenly: bool = False) -> ProcessData:
    """Component E in the purge of Tennessee Eastman, over two normal runs. `evenly` joins the two."""
    first, second = locate("tep")
    runs = [np.loadtxt(first), np.loadtxt(second).T]
    table = np.vstack(runs)
    results = Results.from_column(table[:, 32])
    starts = _starts([table] if evenly else runs)
    return ProcessData(TEP_TAGS, table[:, TEP_COLUMNS], "XMEAS 33", results, starts=starts, simulated=True)


def tep_faults(fault: Literal[1, 14] | None = None) -> ProcessData:
    """Normal or faulty: the normal run, then each fault's normal lead-in and faulty part, each a segment."""
    normal, *faulty = (np.loadtxt(path)[:, TEP_COLUMNS] for path in locate("tep_faults"))
    segments, grades = [normal], [0.0]
    for number, run in zip((1, 14), faulty, strict=True):
        if fault in (None, number):
            segments += np.split(run, [TEP_FAULT_START])
            grades += [0.0, 1.0]
    return ProcessData(
        TEP_TAGS,
        np.vstack(segments),
        "condition",
        Results.from_column(np.repeat(grades, [len(segment) for segment in segments])),
        starts=_starts(segments),
        grade_names=("normal", "faulty"),
        simulated=True,
    )


def polyethylene(product: Literal[7001, 7501, 8001] | None = None) -> ProcessData:
    """Melt index of one polyethylene product, or of all three with a segment for each."""
    from scipy.io import loadmat  # slow to import, and only this set needs it

    paths = [path for path in locate("polyethylene") if product is None or str(product) in path.name]
    products = [loadmat(path)[path.stem] for path in paths]
    table = np.vstack(products)
    tags = tuple(f"x{n}" for n in range(1, 13))
    results = Results.from_column(table[:, 12])
    return ProcessData(tags, table[:, :12], "melt index", results, starts=_starts(products))


def polymer_mfr(evenly: bool = False) -> ProcessData:
    """Melt flow rate from a polymer reactor. `evenly` drops the times, and with them the gaps."""
    table = pd.read_csv(locate("polymer_mfr")[0])
    data = _from_table(table, table.columns[1:8], "MFR")
    return data if evenly else replace(data, **_timeline(table["Time"], "%m/%d/%Y %H:%M"))


def gas_turbine_nox() -> ProcessData:
    """NOx in a gas turbine's flue gas over five years. CO is another analyser value, so no input."""
    table = pd.concat(pd.read_csv(path) for path in locate("gas_turbine_nox"))
    return _from_table(table, table.loc[:, "AT":"CDP"].columns, "NOX")


def flotation(evenly: bool = False) -> ProcessData:
    """Silica in iron ore concentrate. Its iron content comes from the same sample, so it is no input."""
    table = pd.read_csv(locate("flotation")[0])
    data = _from_table(table, table.columns[1:22], "% Silica Concentrate")
    made_up = interpolated(data.results.value)
    note = f"{made_up.sum()} values of {data.target} were interpolated from later ones and are not results"
    data = replace(data, results=data.results[~made_up], notes=(note,))
    return data if evenly else replace(data, **_timeline(table["date"], "ISO8601"))


def interpolated(values: Floats) -> Floats:
    """Mark values with more decimals than the lab's two, or on a sloping line between their neighbours."""
    steps = np.diff(values)
    on_slope = (np.abs(np.diff(steps)) < 1e-6) & (np.abs(steps[1:]) > 1e-6)
    return (np.abs(values - values.round(2)) > 1e-6) | np.pad(on_slope, 1)


def _from_table(table: pd.DataFrame, tags: pd.Index, target: str) -> ProcessData:
    results = Results.from_column(table[target].to_numpy(float))
    return ProcessData(tuple(tags), table[tags].to_numpy(float, copy=True), target, results)


def _starts(segments: Sequence[Floats]) -> Rows:
    return np.cumsum([0, *(len(segment) for segment in segments[:-1])], dtype=np.int64)


def _timeline(stamps: pd.Series, layout: str) -> dict[str, Any]:
    times = pd.DatetimeIndex(pd.to_datetime(stamps, format=layout)).rename(None)
    seconds = times.as_unit("s").asi8.astype(float)
    starts = np.flatnonzero(np.diff(seconds, prepend=-np.inf) > LONG_GAP_S)
    return {"times": times, "seconds": seconds, "starts": starts}
