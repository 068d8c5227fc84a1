"""The file in which a stream keeps its window, bias and waiting results across a restart."""

import hashlib
import json
import zipfile
from pathlib import Path

import numpy as np

from softsensor_cli.errors import UserError
from softsensor_cli.models.contract import State
from softsensor_cli.paths import replacing
from softsensor_cli.sensor.codec import Decoder, Encoder
from softsensor_cli.sensor.soft_sensor import SoftSensor

FORMAT = 1


def _identity(sensor: SoftSensor) -> str:
    """The held-out errors differ between any two fits."""
    facts = [sensor.tags, sensor.window, sensor.feedback_kind, len(sensor.fitted[0]), sensor.trust.errors]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def write_state(path: Path, sensor: SoftSensor, state: State) -> None:
    encoder = Encoder()
    tree = json.dumps({"format": FORMAT, "sensor": _identity(sensor), "state": encoder.encode(state)})
    with replacing(path) as temporary, temporary.open("wb") as file:
        np.savez(file, allow_pickle=False, tree=np.frombuffer(tree.encode(), dtype=np.uint8), **encoder.arrays)


def read_state(path: Path, sensor: SoftSensor) -> State | None:
    if not path.exists() or not path.stat().st_size:
        return None
    try:
        with np.load(path, allow_pickle=False) as arrays:
            saved = json.loads(arrays["tree"].tobytes())
            if saved["format"] > FORMAT:
                raise UserError(f"{path} was written by a later release. Upgrade softsensor, or name a new file.")
            if saved["sensor"] != _identity(sensor):
                raise UserError(f"{path} holds the state of another sensor. Name a new file to start afresh.")
            return Decoder(dict(arrays)).decode(saved["state"])
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
        raise UserError(f"{path} is no state file, or is damaged. Name a new file to start afresh.") from None
