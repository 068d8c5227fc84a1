"""The typed form of the config keys that do not belong to a data set, model or recipe.

Defaults and meanings are in conf/train.yaml.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Le, MinLen

from softsensor_cli.bounds import Count, Fraction, Positive, Share, Weight, Whole

MAX_WINDOW = 2880
Window = Annotated[int, Ge(1), Le(MAX_WINDOW)]
FeedbackKind = Literal["none", "bias", "lags", "model"]


@dataclass(frozen=True)
class Split:
    test_start: Whole | str | None
    test_fraction: Share
    val_fraction: Share
    by_segment: bool
    shuffle: bool


@dataclass(frozen=True)
class Labels:
    fraction: Fraction | None
    every: Count | None
    seed: Whole
    delay: Whole | str | None
    screen: bool


@dataclass(frozen=True)
class Grades:
    limits: Annotated[list[float], MinLen(1)] | None
    names: list[str] | None
    optimal: str | None
    smoothing: Annotated[list[Positive], MinLen(1)]


@dataclass(frozen=True)
class FeedbackOptions:
    kind: FeedbackKind
    required: bool
    gain: Annotated[float, Ge(0), Le(1)] | None
    lags: Count


@dataclass(frozen=True)
class Train:
    epochs: Count
    batch_size: Count
    learning_rate: Positive
    weight_decay: Weight
    patience: Count
    epoch_steps: Count
    refit: bool


@dataclass(frozen=True)
class Settings:
    window: Window | None
    min_window: Window
    scaling: Literal["standard", "minmax"]
    hold: Whole
    split: Split
    labels: Labels
    grades: Grades
    feedback: FeedbackOptions
    train: Train
    seed: Annotated[int, Ge(0), Le(2**32 - 1)]
    members: Annotated[int, Ge(1), Le(256)]
    device: Literal["auto", "cpu", "cuda", "mps"]
