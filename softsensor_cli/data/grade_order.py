"""The order of grades that come as names."""

import re

BEST = ("optimal", "best", "excellent", "prime", "normal", "onspec", "inspec", "pass", "ok", "good")
WORSE = ("medium", "fair", "widespec", "poor", "bad", "fail", "offspec", "outofspec", "faulty")


def _word(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def grade_rank(name: str) -> float:
    """Numbers rise, letters follow the alphabet, and common words run from best to worst; other names come last."""
    if number := re.fullmatch(r"\D*?(-?\d{1,9})", name):
        return float(number[1])
    word = _word(name)
    if len(word) == 1 and word.isascii():
        return ord(word)
    return (BEST + WORSE).index(word) if word in BEST + WORSE else float("inf")


def starts_with_best(names: tuple[str, ...]) -> bool:
    """Whether the first of these ranked names is plainly the best grade."""
    ranks = list(map(grade_rank, names))
    return max(ranks) < float("inf") or _word(names[0]) in BEST
