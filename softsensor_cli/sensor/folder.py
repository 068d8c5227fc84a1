"""The sensor folder: `sensor.json`, and the arrays that it refers to in one `.npz` file."""

import hashlib
import io
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from softsensor_cli.errors import UserError
from softsensor_cli.paths import replacing, write_text
from softsensor_cli.sensor.codec import Decoder, Encoder

FORMAT = 1
MANIFEST = "sensor.json"
T = TypeVar("T")


def _checksum(tree: Any, packed: bytes) -> str:
    digest = hashlib.sha256(json.dumps(tree).encode())
    digest.update(packed)
    return digest.hexdigest()


def _arrays_file(folder: Path, checksum: str) -> Path:
    # Named by content, so that a sensor which is being replaced stays whole until the manifest changes.
    return folder / f"arrays-{bytes.fromhex(checksum)[:4].hex()}.npz"


def write_folder(folder: Path, sensor: object) -> None:
    encoder = Encoder()
    tree = encoder.encode(sensor)
    np.savez(buffer := io.BytesIO(), allow_pickle=False, **encoder.arrays)
    checksum = _checksum(tree, buffer.getvalue())
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(arrays := _arrays_file(folder, checksum)) as temporary:
        temporary.write_bytes(buffer.getbuffer())
    write_text(folder / MANIFEST, json.dumps({"format": FORMAT, "sha256": checksum, "sensor": tree}))
    for old in set(folder.glob("arrays-????????.npz")) - {arrays}:
        old.unlink()


def read_folder(folder: Path, kind: type[T], allow: Sequence[str]) -> T:
    if not (folder / MANIFEST).is_file():
        raise UserError(f"{folder} holds no {MANIFEST}. Name a sensor folder, a finished run's folder or a run id.")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] > FORMAT:
            raise UserError(
                f"the sensor in {folder} has format {manifest['format']}, and this release reads formats up "
                f"to {FORMAT}. Upgrade softsensor."
            )
        packed = _arrays_file(folder, manifest["sha256"]).read_bytes()
        if _checksum(manifest["sensor"], packed) != manifest["sha256"]:
            raise ValueError("its checksum does not match")
        with np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
            sensor = Decoder(dict(arrays), allow).decode(manifest["sensor"])
        if not isinstance(sensor, kind):
            raise TypeError("it describes no sensor")
    except (ValueError, KeyError, TypeError, FileNotFoundError) as error:
        raise UserError(
            f"the sensor in {folder} is damaged or was edited ({error}). Restore it from a copy, or train again."
        ) from None
    return sensor
