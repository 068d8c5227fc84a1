"""Objects to JSON and plain arrays, and back. Nothing is unpickled, and only allowed modules are imported."""

import dataclasses
import importlib
from collections.abc import Sequence
from functools import cached_property
from importlib.metadata import entry_points
from typing import Any

import numpy as np

from softsensor_cli.data.process import Floats
from softsensor_cli.errors import UserError
from softsensor_cli.models.contract import Stored

ENTRY_POINTS = "softsensor.models"


def _name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"


class Encoder:
    """Gives JSON values in which each array is a key into `arrays`. An object met twice is written once."""

    def __init__(self) -> None:
        self.arrays: dict[str, Floats] = {}
        self._numbers: dict[int, int] = {}

    def encode(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, list):
            return [self.encode(item) for item in value]
        if isinstance(value, tuple):
            return {"tuple": self.encode(list(value))}
        if isinstance(value, dict):
            return {"dict": {key: self.encode(item) for key, item in value.items()}}
        if isinstance(value, np.ndarray):
            self.arrays[key := str(len(self.arrays))] = value
            return {"array": key}
        if isinstance(value, type):
            return {"class": _name(value)}
        if isinstance(value, Stored) and dataclasses.is_dataclass(value):
            if id(value) in self._numbers:
                return {"same": self._numbers[id(value)]}
            fields = {field.name: self.encode(getattr(value, field.name)) for field in dataclasses.fields(value)}
            self._numbers[id(value)] = len(self._numbers)
            return {"object": _name(type(value)), "fields": fields}
        import skops.io

        return {"skops": self.encode(np.frombuffer(skops.io.dumps(value), dtype=np.uint8))}


class Decoder:
    def __init__(self, arrays: dict[str, Floats], allow: Sequence[str] = ()) -> None:
        self.arrays, self.allow = arrays, [allow] if isinstance(allow, str) else allow
        self._objects: list[Stored] = []

    def decode(self, value: Any) -> Any:
        match value:
            case list():
                return [self.decode(item) for item in value]
            case {"tuple": items}:
                return tuple(self.decode(items))
            case {"dict": items}:
                return {key: self.decode(item) for key, item in items.items()}
            case {"array": key}:
                return self.arrays[key]
            case {"same": number}:
                return self._objects[number]
            case {"class": name}:
                from torch import nn

                return self._resolve(name, nn.Module)
            case {"object": name, "fields": fields}:
                self._objects.append(self._resolve(name, Stored)(**self.decode({"dict": fields})))
                return self._objects[-1]
            case {"skops": array}:
                import skops.io

                blob = self.decode(array).tobytes()
                unknown = skops.io.get_untrusted_types(data=blob)
                for name in unknown:
                    self._check(name)
                return skops.io.loads(blob, trusted=unknown)
        return value

    @cached_property
    def _installed(self) -> list[str]:
        return [point.module for point in entry_points(group=ENTRY_POINTS)]

    def _check(self, name: str) -> None:
        def within(modules: Sequence[str]) -> bool:
            return any(name.startswith(f"{module}.") for module in modules)

        if not (within(["softsensor_cli", *self.allow]) or within(self._installed)):
            module = name.rpartition(".")[0]
            raise UserError(
                f"the sensor needs {name}, which is not one of ours. If you trust that code, pass "
                f'--allow {module} (from Python: allow=["{module}"]).'
            )

    def _resolve(self, name: str, base: type) -> type:
        self._check(name)
        module, _, attribute = name.rpartition(".")
        try:
            kind = getattr(importlib.import_module(module), attribute)
        except (ImportError, AttributeError) as error:
            raise UserError(
                f"the sensor needs {name}, which cannot be imported: {error}. Install it, or set PYTHONPATH."
            ) from None
        if not (isinstance(kind, type) and issubclass(kind, base) and _name(kind) == name):
            raise UserError(f"the sensor names {name}, which is no model. Its folder was edited; restore it.")
        return kind
