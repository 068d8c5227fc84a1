"""What a sweep and its jobs tell each other. Both pass through files, so they reach any node of a cluster."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from softsensor_cli.paths import write_text


@dataclass(frozen=True)
class Receipt:
    status: Literal["finished", "skipped", "failed", "killed"]
    run_id: str | None = None
    score: float | None = None
    """The validation RMSE, or for a classifier minus the validation F1."""
    reason: str = ""


@dataclass(frozen=True)
class Ticket:
    name: str
    config: dict[str, Any]
    parent: str
    """The id of the sweep's own run."""

    def write(self, path: Path) -> None:
        write_text(path, json.dumps(asdict(self)))

    @classmethod
    def read(cls, path: Path) -> "Ticket":
        return cls(**json.loads(path.read_bytes()))


def ticket_path(folder: Path, number: int) -> Path:
    return folder / f"{number}.job.json"


def write_receipt(ticket: Path, receipt: Receipt) -> None:
    write_text(ticket.with_suffix(".done"), json.dumps(asdict(receipt)))


def read_receipt(ticket: Path) -> Receipt | None:
    done = ticket.with_suffix(".done")
    return Receipt(**json.loads(done.read_bytes())) if done.exists() else None
