"""The look that all plots share."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure

INK, BLUE, ORANGE, GREY = "#222222", "#1f6fb2", "#e07b1a", "#9a9a9a"
WIDE_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei", "PingFang SC", "WenQuanYi Zen Hei")


@contextmanager
def house_style() -> Iterator[None]:
    """Figures are made and rendered inside this. Users' text is never read as mathematics."""
    installed = {font.name for font in font_manager.fontManager.ttflist}
    style = {
        "font.family": ["DejaVu Sans", *[name for name in WIDE_FONTS if name in installed][:1]],
        "font.size": 9,
        "text.parse_math": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlelocation": "left",
        "axes.titley": 1.0,
        "axes.titlesize": 10,
        "date.converter": "concise",
        "legend.frameon": False,
        "figure.dpi": 110,
    }
    with matplotlib.rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def new_figure(height: float, left: float = 0.8, bottom: float = 0.5, width: float = 10.0) -> Figure:
    """A figure with margins in inches. Fixed margins render in half the time of a computed layout."""
    figure = Figure(figsize=(width, height))
    figure.subplots_adjust(left / width, bottom / height, 1 - 0.2 / width, 1 - 0.35 / height, 0.25, 0.45)
    return figure


def png(figure: Figure) -> bytes:
    figure.savefig(buffer := io.BytesIO(), format="png", pil_kwargs={"compress_level": 3})
    return buffer.getvalue()


def short(name: str, most: int = 26) -> str:
    """A name cut in the middle to fit beside an axis."""
    return name if len(name) <= most else f"{name[: most // 2 - 1]}…{name[-(most // 2) :]}"
