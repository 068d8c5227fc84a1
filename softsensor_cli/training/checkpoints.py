"""`best.pt` holds each finished stage's best weights; `last.pt` all that is needed to go on with the latest."""

import io
from pathlib import Path
from typing import Any

import torch

from softsensor_cli.paths import replacing


def read_checkpoint(folder: Path | None, file: str) -> dict[str, Any]:
    """A checkpoint's contents by stage."""
    if folder is None or not (folder / file).exists():
        return {}
    return torch.load(folder / file, map_location="cpu", weights_only=True)


def write_checkpoint(folder: Path | None, file: str, stages: dict[str, Any]) -> None:
    if folder is None:
        return
    folder.mkdir(exist_ok=True)
    # Through memory, since torch.save hides the cause of a failed write, such as a full disk.
    torch.save(stages, buffer := io.BytesIO())
    with replacing(folder / file) as temporary:
        temporary.write_bytes(buffer.getbuffer())
