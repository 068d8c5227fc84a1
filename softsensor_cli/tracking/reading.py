"""Many finished runs at once. MLflow builds an object for every value; plain queries spare that."""

from collections import defaultdict
from typing import Any

from sqlalchemy import create_engine, text

Record = tuple[str, dict[str, str], dict[str, float], dict[str, str]]
"""A run's id, parameters, latest metrics and tags."""
FINISHED = "r.experiment_id = :experiment AND r.status = 'FINISHED' AND r.lifecycle_stage = 'active'"


def finished_in_sqlite(uri: str, experiment_id: str) -> list[Record]:
    """Newest first."""
    engine, arguments = create_engine(uri, connect_args={"timeout": 60}), {"experiment": int(experiment_id)}
    with engine.connect() as connection:

        def by_run(table: str, condition: str = "1") -> dict[str, dict[str, Any]]:
            found: dict[str, dict[str, Any]] = defaultdict(dict)
            source = f"{table} JOIN runs r USING (run_uuid)"
            query = f"SELECT run_uuid, key, value FROM {source} WHERE {FINISHED} AND {condition}"
            for run_id, key, value in connection.execute(text(query), arguments).all():
                found[run_id][key] = value
            return found

        newest_first = text(f"SELECT run_uuid FROM runs r WHERE {FINISHED} ORDER BY start_time DESC")
        ids = connection.scalars(newest_first, arguments).all()
        parameters, metrics, tags = by_run("params"), by_run("latest_metrics", "NOT is_nan"), by_run("tags")
    engine.dispose()
    return [(run_id, parameters[run_id], metrics[run_id], tags[run_id]) for run_id in ids]
