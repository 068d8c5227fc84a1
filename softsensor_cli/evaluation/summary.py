"""A run in a few lines: the model beside its baselines. The terminal and the report both show this."""

from dataclasses import dataclass

from softsensor_cli.errors import many
from softsensor_cli.evaluation.metrics import BASELINES, NAMES
from softsensor_cli.evaluation.scores import Evaluation


@dataclass(frozen=True)
class Summary:
    heading: str
    facts: str
    columns: list[str]
    rows: list[list[str]]
    verdict: str
    beats_baselines: bool
    notes: list[str]


def _rows(evaluation: Evaluation, period: str, keys: list[str]) -> tuple[list[list[str]], list[str], list[str]]:
    """The table's lines, the baselines that are better than the model, and those that tie with it."""
    metrics, sensor = evaluation.metrics, evaluation.trained.sensor
    kind = sensor.feedback_kind
    lines = {"sensor" if kind == "none" else f"sensor, feedback={kind}": period}
    if period == "test" and kind != "none":
        lines["sensor, open loop"] = "open_loop"
    if period == "test" and evaluation.grades_first:
        lines["sensor, no grade window"] = "no_window"
    shown = [name for name in BASELINES if evaluation.grades_first or "grade" not in name]
    rivals = {BASELINES[name]: ("baseline/" if period == "test" else "val/baseline/") + name for name in shown}
    rivals = {label: prefix for label, prefix in rivals.items() if f"{prefix}/f1" in metrics}
    rows = [
        [label, *(f"{metrics[f'{prefix}/{key}']:.4g}" if f"{prefix}/{key}" in metrics else "" for key in keys)]
        for label, prefix in (lines | rivals).items()
        if f"{prefix}/f1" in metrics
    ]
    key, sign = ("f1", -1) if evaluation.grades_first else ("rmse", 1)
    own = metrics[f"{period}/{key}"]
    leads = {label: sign * (metrics[f"{prefix}/{key}"] - own) for label, prefix in rivals.items()}
    tie = 1e-4 * abs(own)  # such as ridge against itself
    better = [label for label, lead in leads.items() if lead < -tie]
    return rows, better, [label for label, lead in leads.items() if abs(lead) <= tie]


def _verdict(better: list[str], tied: list[str]) -> str:
    if better:
        return f"does not beat: {', '.join(better + tied)}"
    return f"ties with {' and '.join(tied)}, and beats the other baselines" if tied else "beats every baseline"


def summarise(evaluation: Evaluation) -> Summary:
    study, sensor, metrics = evaluation.study, evaluation.trained.sensor, evaluation.metrics
    data, task = study.data, study.task
    period = "test" if len(study.scored) else "val"
    keys = list(NAMES) if sensor.grading.numeric else ["f1"]
    rows, better, tied = _rows(evaluation, period, keys)
    score = f"{'test' if period == 'test' else 'validation'} {'F1' if evaluation.grades_first else 'RMSE'}"

    notes = [*study.notes, *(f"{key}: {text}" for key, text in evaluation.journal.findings.items())]
    if "test/coverage" in metrics:
        notes.append(f"the 90% interval covers {metrics['test/coverage']:.0%} of the test results")
    if "members/rmse_mean" in metrics:
        notes.append(
            f"single members, open loop: RMSE {metrics['members/rmse_mean']:.4g} ± {metrics['members/rmse_std']:.2g}"
        )
    if "test/cause_accuracy" in metrics:
        notes.append(f"the true cause is named in {metrics['test/cause_accuracy']:.1%} of the rows below optimal")
    if rejected := int(metrics["results/rejected"]):
        notes.append(f"{many(rejected, 'implausible result')} rejected and kept out of the feedback")
    if study.visible.known is None and sensor.grading.numeric:
        notes.append(
            "no lab feedback, since it is not known when results arrive: set labels.delay (rows, or a duration "
            "such as 2h) or give report times, and keep the split in time order"
        )
    if period == "val":
        notes.append("no test period: the scores are from validation, before the final fit on all the data")
    return Summary(
        heading=f"{evaluation.title}{' (simulated)' if data.simulated else ''}: {data.target}",
        facts=(
            f"{len(data):,} rows, {many(len(data.tags), 'tag')}, window {sensor.window}; "
            f"results: {len(task.train):,} train, {len(task.val):,} validate, {len(study.scored):,} test"
        ),
        columns=["test" if period == "test" else "validation", *(NAMES[key] for key in keys)],
        rows=rows,
        verdict=f"On {score} the sensor {_verdict(better, tied)}.",
        beats_baselines=not (better or tied),
        notes=notes,
    )
