"""The plots of `softsensor inspect`."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from softsensor_cli.data.inspection import COLUMNS, Inspection
from softsensor_cli.data.process import Floats, ProcessData
from softsensor_cli.evaluation.figures import BLUE, GREY, INK, ORANGE, house_style, new_figure, png, short
from softsensor_cli.evaluation.page import write_page
from softsensor_cli.paths import replacing

MOST_TAGS = 24
MOST_POINTS = 1500


def _trend(axes: Axes, data: ProcessData, x: Floats, column: Floats) -> None:
    """The lowest and highest value of each stretch, so that no spike is thinned away. Gaps stay open."""
    edges = np.union1d(np.arange(0, len(data), -(-len(data) // MOST_POINTS)), data.starts)
    ends = np.stack([np.fmin.reduceat(column, edges), np.fmax.reduceat(column, edges)], axis=1)
    ends[np.isin(edges, data.starts[1:])] = np.nan
    axes.plot(x[edges].repeat(2), ends.ravel(), color=BLUE, lw=0.7)
    gaps = edges[np.logical_or.reduceat(np.isnan(column), edges)]
    axes.plot(x[gaps], np.zeros(len(gaps)), "|", color=ORANGE, transform=axes.get_xaxis_transform(), clip_on=False)


def overview(found: Inspection) -> Figure:
    data, tags = found.data, found.ranking[:MOST_TAGS]
    figure = new_figure(1.7 + 0.8 * len(tags), left=2.3, width=11.0)
    grid = figure.subplots(
        1 + len(tags), 2, sharex="col", width_ratios=[3, 1], gridspec_kw={"wspace": 0.12, "hspace": 0.3}
    )
    x = np.arange(len(data)) if data.times is None else data.times.tz_localize(None).to_numpy()
    grid[0, 0].plot(x[found.results.row], found.results.value, ".", color=INK, ms=3)
    wrong = np.setdiff1d(data.results.row, found.results.row)
    grid[0, 0].plot(x[wrong], np.full(len(wrong), 0.95), "^", color=ORANGE, transform=grid[0, 0].get_xaxis_transform())
    grid[0, 0].set_title("Results, and the strongest tags (orange: implausible, missing)")
    grid[0, 1].set_title("Correlation of changes")
    grid[0, 1].set_axis_off()
    changes = found.changes
    for (trend, lead), tag in zip(grid[1:], tags, strict=True):
        _trend(trend, data, x, data.values[:, tag])
        lead.axhspan(-changes.chance, changes.chance, color=GREY, alpha=0.25, lw=0)
        lead.plot(changes.delays, changes.tags[tag] @ changes.target, color=BLUE)
        lead.axvline(found.delays[tag], color=INK, lw=0.8, visible=abs(found.strengths[tag]) > changes.chance)
        lead.set_ylim(-1, 1)
    for trend, name in zip(grid[:, 0], [data.target, *(data.tags[tag] for tag in tags)], strict=True):
        trend.set_ylabel(short(name, 22), rotation=0, ha="right", va="center")
    grid[-1, 0].set(xlabel="row" if data.times is None else "", xmargin=0.005)
    grid[-1, 1].set_xlabel("delay in rows (grey: chance)")
    return figure


def write_inspection(path: Path, found: Inspection, heading: str, advice: str) -> None:
    """A page, or with the suffix .png the plot alone."""
    with house_style():
        image = png(overview(found))
    if path.suffix.lower() == ".png":
        with replacing(path) as temporary:
            temporary.write_bytes(image)
    else:
        write_page(path, "inspection.html", heading=heading, found=found, columns=COLUMNS, advice=advice, image=image)
