"""Fit several candidates, and weigh them by their errors on blocks of time that they were not fitted on."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from annotated_types import Ge, Le, MinLen

from softsensor_cli.bounds import Folds, Positive
from softsensor_cli.data.process import Floats
from softsensor_cli.data.task import Task, joined, stretches
from softsensor_cli.models.blend import Blend, Reweighing, Weighing
from softsensor_cli.models.contract import Blueprint, Feedback, Grader, Predictor
from softsensor_cli.models.tabular import blocks
from softsensor_cli.recipes.contract import Fit, Recipe
from softsensor_cli.recipes.supervised import Supervised
from softsensor_cli.sensor.feedback import OpenLoop
from softsensor_cli.sensor.loop import DIGEST, replay
from softsensor_cli.training.context import Context, Journal

LEAD_IN = 100
MOST_HELD_OUT, MOST_FITTED = 1000, 3000
PROOF, IDLE = 2500, 0.01
"""With this many held-out results, a candidate is dropped if the squared error rises by less than this share."""


@dataclass(frozen=True)
class Candidate:
    model: Blueprint
    gains: list[Annotated[float, Ge(0), Le(1)]]
    """Bias gains for the open-loop estimate. With none, the model takes results itself."""


@dataclass(frozen=True)
class Candidates:
    """What `model=auto` is: the models that it may blend, and those that it chooses from for a grade."""

    candidates: Annotated[dict[str, Candidate | None], MinLen(1)]
    graders: dict[str, Blueprint]


@dataclass(frozen=True)
class Auto(Recipe):
    folds: Folds
    memory: Annotated[float, Ge(2)]
    caution: Positive

    def fit(self, model: Blueprint, task: Task, context: Context) -> Fit:
        offer: Candidates = model.build()
        if not task.numeric:
            return _best_grader(offer.graders, task, context)
        contest = Contest(
            {name: one for name, one in offer.candidates.items() if one}, Weighing(self.memory, self.caution), context
        )
        for number, (kept, held) in enumerate(blocks(len(task.train), self.folds), 1):
            inner = replace(task, train=stretches(task.train[kept], MOST_FITTED), val=task.train[held])
            contest.hold_out(contest.fit(inner, f"block {number}"), inner)
        contest.drop_idle()
        fits = contest.fit(task, "training period")
        blend = contest.blend([fit.predictor for fit in fits], task)
        contest.tell(blend)

        def refit(merged: Task) -> Predictor:
            contest.hold_out(fits, task)
            predictors = []
            for number, (name, fit) in enumerate(zip(contest.candidates, fits, strict=True)):
                context.journal.progress(f"{name}, final fit", number, len(fits))
                predictors.append(fit.refit(merged))
            contest.tell(final := contest.blend(predictors, merged))
            return final

        return Fit(blend, refit)


class Contest:
    """Collects the experts' errors, with and without feedback, on one held-out block after another."""

    def __init__(self, candidates: dict[str, Candidate], weighing: Weighing, context: Context) -> None:
        self.candidates, self.weighing, self.context = candidates, weighing, context
        gains = [candidate.gains or [0.0] for candidate in candidates.values()]
        self.owners, self.gains = np.repeat(np.arange(len(gains)), list(map(len, gains))), np.concatenate(gains)
        self.errors, self.open_errors = np.empty((0, len(self.gains))), np.empty((0, len(candidates)))

    def drop_idle(self) -> None:
        """On long data, where time counts, the learners that add nothing go. The last listed are tried first."""

        def lowest(errors: Floats) -> float:
            return float(np.mean((errors @ self.weighing.weights(errors.T @ errors, len(errors))) ** 2))

        if len(self.errors) < PROOF:
            return
        limit, open_limit = (1 + IDLE) * lowest(self.errors), (1 + 2 * IDLE) * lowest(self.open_errors)
        for number, name in reversed(list(enumerate(self.candidates))):
            if self.candidates[name].gains or len(self.candidates) == 1:
                continue
            kept = self.owners != number
            errors, open_errors = self.errors[:, kept], np.delete(self.open_errors, number, axis=1)
            if lowest(errors) <= limit and lowest(open_errors) <= open_limit:
                del self.candidates[name]
                self.owners, self.gains = (self.owners - (self.owners > number))[kept], self.gains[kept]
                self.errors, self.open_errors = errors, open_errors

    def fit(self, task: Task, stage: str) -> list[Fit]:
        fits = []
        for number, (name, candidate) in enumerate(self.candidates.items()):
            self.context.journal.progress(f"{name}, {stage}", number, len(self.candidates))
            quiet = replace(self.context.within(f"{stage}/{name}"), journal=Journal())
            fits.append(Supervised().fit(candidate.model, task, quiet))
        return fits

    def blend(self, predictors: list[Predictor], task: Task) -> Blend:
        feedbacks: list[Feedback] = [
            (not candidate.gains and predictor.learner()) or OpenLoop(predictor)
            for candidate, predictor in zip(self.candidates.values(), predictors, strict=True)
        ]
        row = task.train.row[:1]
        widths = [
            each.digest(each.start(), task.frame.windows(row), task.frame.clock[row]).shape[1] for each in feedbacks
        ]
        steady = replace(self.weighing, memory=np.inf)
        open_weights = steady.weights(*_summed(steady, self.open_errors))
        history = _summed(self.weighing, self.errors)
        return Blend(predictors, open_weights, feedbacks, widths, self.owners, self.gains, self.weighing, *history)

    def hold_out(self, fits: list[Fit], task: Task) -> None:
        feedback = Reweighing(self.blend([fit.predictor for fit in fits], task))
        held = task.val[:MOST_HELD_OUT]
        results = joined(task.train[task.train.row < held.row[0]][-LEAD_IN:], held)
        experts, own = feedback.layout
        columns = DIGEST + np.r_[experts, [each.start for each in own]]
        records = replay(feedback, task.frame, results.row, results, task.train, columns)
        errors = records[np.isin(results.row, held.row)] - held.value[:, None]
        self.errors = np.vstack([self.errors, errors[:, : len(self.gains)]])
        self.open_errors = np.vstack([self.open_errors, errors[:, len(self.gains) :]])

    def tell(self, blend: Blend) -> None:
        journal, by_expert = self.context.journal, self.weighing.weights(blend.products, blend.count)
        weights = dict(zip(self.candidates, np.bincount(self.owners, by_expert).tolist(), strict=True))
        journal.figures |= {f"auto/weight/{name}": weight for name, weight in weights.items()}
        chosen = sorted((name for name in weights if weights[name] >= 0.005), key=weights.__getitem__, reverse=True)
        journal.findings["auto chose"] = ", ".join(f"{name} {weights[name]:.0%}" for name in chosen)


def _summed(weighing: Weighing, errors: Floats) -> tuple[Floats, float]:
    products, count = np.zeros((errors.shape[1],) * 2), 0.0
    for line in errors:
        products, count = weighing.record(products, count, line)
    return products, count


def _best_grader(graders: dict[str, Blueprint], task: Task, context: Context) -> Fit:
    """The classifier with the highest mean recall on validation."""
    true = task.grades(task.val)

    def recall(predictor: Predictor) -> float:
        assert isinstance(predictor, Grader)
        right = task.frame.mapped(task.val.row, predictor.probabilities).argmax(axis=1) == true
        return float(np.mean([right[true == grade].mean() for grade in np.unique(true)]))

    fits = {name: Supervised().fit(model, task, context.within(name)) for name, model in graders.items()}
    context.journal.findings["auto chose"] = best = max(fits, key=lambda name: recall(fits[name].predictor))
    return fits[best]
