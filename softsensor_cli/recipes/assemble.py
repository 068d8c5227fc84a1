"""Fit a model by a recipe, choose its feedback and intervals on validation, and make the sensor."""

from dataclasses import dataclass

import numpy as np

from softsensor_cli.data.process import Floats
from softsensor_cli.data.task import Task, joined
from softsensor_cli.data.windows import arrived
from softsensor_cli.errors import UserError
from softsensor_cli.models.contract import Blueprint, Feedback, Grader, Predictor
from softsensor_cli.recipes.contract import Recipe
from softsensor_cli.recipes.study import Study
from softsensor_cli.recipes.validation import choose_gain, validate
from softsensor_cli.sensor.feedback import Bias, Lags, OpenLoop, OwnLags
from softsensor_cli.sensor.loop import DIGEST, ESTIMATE
from softsensor_cli.sensor.soft_sensor import SoftSensor
from softsensor_cli.sensor.trust import COVERAGE, MEMORY, Trust, conformal
from softsensor_cli.settings import FeedbackKind, FeedbackOptions, Settings
from softsensor_cli.training.context import Context

SHORTEST_MEMORY = 1000


@dataclass(frozen=True)
class Trained:
    sensor: SoftSensor
    task: Task
    """As the model saw it, with any lagged results in its frame."""
    held_out: Predictor
    """The predictor before the validation period joined its training data."""
    val_estimates: Floats
    """Its scaled estimates of the validation results, with feedback."""


def feedback_in_force(options: FeedbackOptions, study: Study) -> FeedbackKind:
    """The configured feedback, or none where we do not know when results arrive."""
    if options.kind == "none" or (study.visible.known is not None and study.grading.numeric):
        return options.kind
    if not options.required:
        return "none"
    if not study.grading.numeric:
        raise UserError(f"feedback={options.kind} corrects a number, but the target is a grade. Set feedback=none.")
    raise UserError(
        f"feedback={options.kind} needs to know when results arrive, in time order. Set labels.delay (rows, or "
        "a duration such as 2h) or give a lab file with report times, and leave split.shuffle off."
    )


def with_lagged_results(task: Task, count: int) -> Task:
    lags = arrived(joined(task.train, task.val), np.arange(len(task.frame.values)), count)
    return task.with_frame(lags=lags.astype(np.float32))


def open_loop(predictor: Predictor, task: Task) -> Feedback:
    if not (count := task.frame.lags.shape[1]):
        return OpenLoop(predictor)
    train = task.train
    delay = 1.0 if train.known is None else float(np.median(train.known - train.row))
    return OwnLags(predictor, count, task.spacing, delay)


def wire(predictor: Predictor, task: Task, kind: FeedbackKind, gain: float) -> Feedback:
    if kind == "lags":
        return Lags(predictor, task.frame.lags.shape[1])
    if kind == "model":
        if learner := predictor.learner():
            return learner
        raise UserError("feedback=model needs a model that learns from results itself. Set feedback=bias.")
    return Bias(open_loop(predictor, task), gain) if kind == "bias" else open_loop(predictor, task)


def train_sensor(
    study: Study,
    model: Blueprint,
    recipe: Recipe,
    settings: Settings,
    context: Context,
    needs_lags: bool = False,
) -> Trained:
    options, task = settings.feedback, study.task
    kind = feedback_in_force(options, study)
    if kind == "lags" or needs_lags:
        task = with_lagged_results(task, options.lags)
    fit = recipe.fit(model, task, context)
    if not (task.numeric or isinstance(fit.predictor, Grader)):
        raise UserError("the target is a grade, and this model estimates numbers. Try model=isdae or model=logistic.")
    gain = 0.0
    if kind == "bias":
        gain = choose_gain(open_loop(fit.predictor, task), task) if options.gain is None else options.gain
        context.journal.figures["feedback/gain"] = gain
        if options.gain is None and not gain:
            context.journal.findings["bias feedback"] = "it did not help before the test, so its gain is 0"
    records = validate(wire(fit.predictor, task, kind, gain), task)
    if not np.isfinite(records[:, ESTIMATE]).all():
        raise UserError("the fitted model gives estimates that are not finite. Check its settings.")

    final = task.merged() if settings.train.refit else task
    predictor = fit.refit(final) if settings.train.refit else fit.predictor
    results = joined(task.train, task.val)
    delay = 0 if results.known is None else int(np.quantile(results.known - results.row, 0.95))
    sensor = SoftSensor(
        target=study.data.target,
        window=task.frame.window,
        monitor=study.monitor,
        scaling=study.scaling,
        timing=study.timing,
        grading=study.grading,
        predictor=predictor,
        feedback_kind=kind,
        feedback=wire(predictor, task, kind, gain),
        trust=_calibrate(records, task, settings.labels.screen and task.numeric),
        memory=max(SHORTEST_MEMORY, 4 * delay),
        fitted=(task.frame.clock[final.train.row], final.train.value),
        reading=study.data.reading,
    )
    return Trained(sensor, task, fit.predictor, records[:, ESTIMATE])


def _calibrate(records: Floats, task: Task, screen: bool) -> Trust:
    y = task.val.value
    # With no result ever, a model on lagged results is no better known than the target's own spread.
    uncorrected = np.abs(y - np.nan_to_num(records[:, DIGEST]))
    return Trust(
        errors=np.abs(y - records[:, ESTIMATE])[-MEMORY:].tolist(),
        open_half_width=conformal(uncorrected.tolist(), COVERAGE),
        patience=3 * int(np.quantile(np.diff(joined(task.train, task.val).row), 0.95)) + 1,
        screen=screen,
    )
