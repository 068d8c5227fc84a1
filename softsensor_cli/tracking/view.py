"""A view for the MLflow UI, which by itself shows no metric or setting until each is picked."""

import json
from collections import Counter

from softsensor_cli.tracking.store import Store, reaching

KEY = "softsensor"
METRICS = ("val/rmse", "test/rmse", "baseline/linear/rmse", "test/r2", "test/f1")
MOST_SETTINGS, NEWEST_RUNS = 6, 300


def _telling_settings(runs: list[dict[str, str]]) -> list[str]:
    """The model and the data, then the settings that differ between runs of one model on one data set."""
    first: dict[tuple[str, str], dict[str, str]] = {}
    differences: Counter[str] = Counter()
    for run in runs:
        like = first.setdefault((run["model"], run["data"]), run)
        differences.update(key for key in run if run[key] != like.get(key) and key != "labels.seed")
    return list(dict.fromkeys(["model", "data", *(key for key, _ in differences.most_common(MOST_SETTINGS))]))


def save_view(store: Store) -> str:
    """The runs ranked by validation, with a parallel-coordinates chart. Returns the view's place in the UI."""
    settings = _telling_settings([parameters for _, parameters, _, _ in store.finished()[:NEWEST_RUNS] if parameters])
    chart = {"uuid": KEY, "type": "PARALLEL", "metricSectionId": KEY, "runsCountToCompare": 100, "deleted": False}
    columns = [*(f"params.`{key}`" for key in settings), *(f"metrics.`{key}`" for key in METRICS)]
    view = {
        "orderByKey": "metrics.`val/rmse`",
        "orderByAsc": True,
        "selectedColumns": columns,
        "isAccordionReordered": True,
        "runsHiddenMode": "SHOW_ALL",
        "compareRunSections": [
            {
                "uuid": KEY,
                "name": "Settings against error",
                "display": True,
                "isReordered": True,
                "columns": 1,
                "cardHeight": 450,
            }
        ],
        "compareRunCharts": [
            chart | {"selectedParams": settings, "selectedMetrics": METRICS[1::-1], "showAllRuns": True}
        ],
    }
    with reaching(store.uri):
        store.client.set_experiment_tag(store.experiment_id, f"mlflow.sharedViewState.{KEY}", json.dumps(view))
    return f"#/experiments/{store.experiment_id}/runs?viewStateShareKey={KEY}&workflowType=machine_learning"
