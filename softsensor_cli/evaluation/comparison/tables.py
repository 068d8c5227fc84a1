"""A leaderboard as text: for the terminal, and as CSV, Markdown or LaTeX."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from math import isfinite

from softsensor_cli.evaluation.comparison.board import Board, Contender
from softsensor_cli.sensor.tables import as_text

FOOTNOTE = (
    "Mean ± standard deviation over runs, ranked by validation. Behind: the paired difference to the leader's "
    "test score, on the seeds that both have, with its 95% interval."
)
SHOWN = {
    "rmse": {"val/rmse": "val RMSE", "test/rmse": "test RMSE", "open_loop/rmse": "open loop", "test/r2": "R²"},
    "f1": {"val/f1": "val F1", "test/f1": "test F1", "no_window/f1": "no window", "test/rmse": "RMSE"},
}
MORE = {
    "rmse": {"test/mae": "MAE", "test/mape": "MAPE %", "test/f1": "F1"},
    "f1": {
        "test/precision": "precision",
        "test/recall": "recall",
        "test/f1_weighted": "weighted F1",
        "test/cause_accuracy": "cause",
    },
}
CSV_KEYS = [*SHOWN["rmse"] | MORE["rmse"] | SHOWN["f1"] | MORE["f1"], "time/fit_s"]
LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "±": r"$\pm$", "²": "$^2$"}
LATEX |= {"<": "$<$", ">": "$>$", "|": "$|$", "[": "{[}", "]": "{]}"} | {sign: f"\\{sign}" for sign in "&%$#_{}"}


def _plus_minus(centre: float, reach: float, form: str) -> str:
    if not isfinite(centre):
        return ""
    return format(centre, form) + (f" ± {reach:.2g}" if reach > 1e-9 * abs(centre) else "")


def _tells(board: Board, key: str) -> bool:
    """Whether a column is neither empty nor a repeat of the test score."""
    test = f"test/{board.metric}"
    means = ((each.spread(key).mean, each.spread(test).mean) for each in board.contenders)
    return any(isfinite(mean) and (key == test or mean != score) for mean, score in means)


def _line(board: Board, each: Contender, keys: Iterable[str]) -> list[str]:
    spreads = {key: each.spread(key) for key in keys}
    ranked = (f"val/{board.metric}", f"test/{board.metric}")
    figures = [_plus_minus(one.mean, one.deviation * (key in ranked), "#.4g") for key, one in spreads.items()]
    behind = "leader" if each is board.contenders[0] else _plus_minus(*board.behind(each), "+.3g")
    if each.baseline:
        return [each.name, "", *figures, behind, ""]
    fit_s = each.spread("time/fit_s").mean
    return [each.name, str(len(each.entries)), *figures, behind, format(fit_s, ".2g" if fit_s < 10 else ".0f")]


def cells(board: Board, full: bool = False) -> tuple[list[str], list[list[str]]]:
    """The column names and the lines."""
    offered = SHOWN[board.metric] | (MORE[board.metric] if full else {})
    columns = {key: name for key, name in offered.items() if _tells(board, key)}
    lines = [_line(board, each, columns) for each in [*board.contenders, *board.baselines]]
    return ["model", "runs", *columns.values(), "behind", "fit s"], lines


def as_csv(boards: Sequence[Board]) -> str:
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    figures = [f"{key}{suffix}" for key in CSV_KEYS for suffix in ("", "_std")]
    writer.writerow(["task", "model", "kind", "runs", *figures, "behind", "behind_low", "behind_high"])
    for board in boards:
        for each in [*board.contenders, *board.baselines]:
            difference, reach = board.behind(each)
            numbers = [number for key in CSV_KEYS for number in vars(each.spread(key)).values()]
            numbers += [difference, difference - reach, difference + reach]
            kind = "baseline" if each.baseline else "model"
            names = [as_text(board.title), as_text(each.name), kind, len(each.entries)]
            writer.writerow([*names, *(number if isfinite(number) else "" for number in numbers)])
    return text.getvalue()


def as_markdown(boards: Sequence[Board]) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"([\\`*\[\]<>|&!#~$]|\b_|_\b)", r"\\\1", text)

    lines = []
    for board in boards:
        columns, rows = cells(board, full=True)
        table = [columns, ["---", *["--:"] * (len(columns) - 1)], *rows]
        lines += [f"### {escaped(board.title)}", "", *(f"| {' | '.join(map(escaped, row))} |" for row in table), ""]
    return "\n".join([*lines, FOOTNOTE, ""])


def as_latex(boards: Sequence[Board]) -> str:
    def escaped(text: str) -> str:
        return text.translate(str.maketrans(LATEX))

    lines = []
    for board in boards:
        columns, rows = cells(board, full=True)
        head, *body = (" & ".join(map(escaped, row)) + r" \\" for row in [columns, *rows])
        lines += [r"\begin{table}", r"\centering", rf"\caption{{{escaped(board.title)}. {escaped(FOOTNOTE)}}}"]
        lines += [rf"\begin{{tabular}}{{l{'r' * (len(columns) - 1)}}}", r"\hline", head, r"\hline", *body, r"\hline"]
        lines += [r"\end{tabular}", r"\end{table}", ""]
    return "\n".join(lines)


FORMATS = {".csv": as_csv, ".md": as_markdown, ".tex": as_latex}
