"""What a recipe is given besides the model and the data."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from softsensor_cli.data.process import Floats
from softsensor_cli.settings import Train


@dataclass
class Journal:
    """What fitting has to tell: curves by epoch or round, findings in words, and tag-by-tag matrices."""

    progress: Callable[[str, int, int], None] = lambda stage, done, total: None
    curves: dict[str, list[float]] = field(default_factory=dict)
    findings: dict[str, str] = field(default_factory=dict)
    figures: dict[str, float] = field(default_factory=dict)
    matrices: dict[str, Floats] = field(default_factory=dict)


@dataclass(frozen=True)
class Context:
    train: Train
    members: int = 1
    device: str = "cpu"
    journal: Journal = field(default_factory=Journal)
    checkpoints: Path | None = None
    scope: str = ""
    """Prefix that keeps the curves and checkpoints of a recipe's several fits apart."""

    def within(self, name: str) -> "Context":
        return replace(self, scope=f"{self.scope}{name}/")
