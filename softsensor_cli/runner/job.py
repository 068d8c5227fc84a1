"""A config checked against the types of the code it names, and turned into typed arguments."""

import copy
import hashlib
import inspect
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hydra.utils import get_object, instantiate
from pydantic import ConfigDict, TypeAdapter, ValidationError

from softsensor_cli.errors import UserError, did_you_mean, listed
from softsensor_cli.paths import PACKAGE
from softsensor_cli.runner.compose import Config, explained
from softsensor_cli.settings import Settings, Window

if TYPE_CHECKING:
    from softsensor_cli.data.process import ProcessData
    from softsensor_cli.models.contract import Blueprint
    from softsensor_cli.recipes.contract import Recipe

OFFERED = ("tags", "window", "lags", "spacing", "grades", "numeric", "seed", "limits", "grade_weights")
"""Arguments that a model gets from the data, not from its config."""
NOT_IDENTIFYING = ("output_dir", "tracking", "rerun", "sweep", "search", "supports")
"""Keys that say where and how a job runs, and do not change its numbers."""


def _validated(annotation: Any, value: Any, key: str) -> Any:
    try:
        adapter = TypeAdapter(tuple[annotation], config=ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False))
        return adapter.validate_python((value,))[0]
    except ValidationError as error:
        first = error.errors()[0]
        inner = [part for part in first["loc"][1:] if isinstance(part, str) and part.isidentifier()]
        path = ".".join(filter(None, [key, *(part for part in inner if part not in ("int", "str", "float"))]))
        wish = first["msg"].replace("Input should", "it should")
        wish = 'it should be a row number, a time or "end"' if path == "split.test_start" else wish
        raise UserError(f"{path}={first['input']} is not allowed: {wish[0].lower()}{wish[1:]}.") from None


def checked(node: Config, group: str) -> tuple[Any, dict[str, Any]]:
    """A node's `_target_`, and its other keys checked against the annotations of that target's parameters."""
    if "_target_" not in node:
        raise UserError(f"the {group} config has no _target_ that names its class.")
    try:
        target = get_object(node["_target_"])
    except ImportError as error:
        raise UserError(
            f"{group}._target_={node['_target_']} cannot be imported ({error.__cause__ or error}). "
            "Install its package, or put its folder on PYTHONPATH."
        ) from None
    parameters = inspect.signature(target, eval_str=target.__module__.startswith("softsensor_cli")).parameters
    open_ended = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    arguments = {}
    for name, value in node.items():
        if name == "_target_":
            continue
        if name not in parameters and not open_ended:
            raise UserError(
                f"{node['_target_']} takes no {group}.{name}.{did_you_mean(name, parameters)} "
                f"It takes: {listed(key for key in parameters if key not in OFFERED)}."
            )
        value = _with_blueprints(value, f"{group}.{name}")
        if '"_target_"' in json.dumps(value, default=str):
            with explained():
                value = instantiate({"value": value}, _convert_="all")["value"]
        annotation = parameters[name].annotation if name in parameters else inspect.Parameter.empty
        typed = annotation is not inspect.Parameter.empty and not isinstance(annotation, str)
        arguments[name] = _validated(annotation, value, f"{group}.{name}") if typed else value
    return target, arguments


def blueprint(node: Config, key: str) -> "Blueprint":
    from softsensor_cli.models.contract import Blueprint

    return Blueprint(*checked(node, key))


def _with_blueprints(value: Any, key: str) -> Any:
    """A node with `_model_` is a model inside another, such as a candidate of `auto`: named, not yet built."""
    if not isinstance(value, dict):
        return value
    if "_model_" in value:
        return blueprint({"_target_" if name == "_model_" else name: item for name, item in value.items()}, key)
    return {name: _with_blueprints(item, f"{key}.{name}") for name, item in value.items()}


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]


@cache
def code_version(*modules: str) -> str:
    """A checksum of our source, and of the named modules from elsewhere."""
    files = {Path(file) for name in modules if (file := getattr(sys.modules.get(name), "__file__", None))}
    sources = sorted(hashlib.sha256(file.read_bytes()).hexdigest() for file in files | set(PACKAGE.rglob("*.py")))
    return digest(sources)


def typed_settings(config: Config) -> Settings:
    return _validated(Settings, {field.name: config[field.name] for field in fields(Settings)}, "")


def data_source(config: Config, table: Any = None, lab: Any = None) -> "tuple[Callable[[], ProcessData], int | None]":
    """What loads the data, and the data set's window."""
    source = copy.deepcopy(config["data"])
    window = _validated(Window | None, source.pop("window", None), "data.window")
    if table is not None:
        source["path"] = table
    if lab is not None:
        source["lab"] = source.get("lab", {}) | {"path": lab}
    loader, arguments = checked(source, "data")
    return partial(loader, **arguments), window


@dataclass(frozen=True)
class Job:
    config: Config
    settings: Settings
    load_data: "Callable[[], ProcessData]"
    data_window: int | None
    model: "Blueprint"
    recipe: "Recipe"

    @classmethod
    def build(cls, config: Config, table: Any = None, lab: Any = None) -> "Job":
        """`table` and `lab` are DataFrames that stand in for the files of `data=file`."""
        config = _with_absolute_paths(config)
        settings, source = typed_settings(config), data_source(config, table, lab)
        model = blueprint(config["model"], "model")
        recipe, options = checked(config["recipe"], "recipe")
        if settings.device in ("cuda", "mps"):
            from softsensor_cli.training.device import pick_device

            pick_device(settings.device)
        return cls(config, settings, *source, model, recipe(**options))

    @property
    def output_dir(self) -> Path:
        return Path(self.config["output_dir"])

    def identity(self, checksum: str) -> dict[str, str]:
        """What tells runs apart, for skipping, resuming and comparing them.

        Runs with one `task` can be compared, those with one `draw` as well saw the same results, those with one
        `variant` differ only in their seeds, and those with one `job` give the same numbers.
        """
        settings, split, labels = self.settings, self.config["split"], self.config["labels"]
        config = {key: value for key, value in self.config.items() if key not in NOT_IDENTIFYING}
        code = code_version(self.model.kind.__module__, type(self.recipe).__module__)
        task = [checksum, split, labels | {"seed": None}, self.config["grades"]["limits"]]
        draw = [labels["seed"] if labels["fraction"] else None, settings.seed if split["shuffle"] else None]
        variant = config | {"seed": None, "labels": None, "data": self.data_window, "split": None, "names": None}
        variant["window"] = settings.window or (self.data_window and max(self.data_window, settings.min_window))
        return {
            "data_checksum": checksum,
            "code": code,
            "task": digest(task),
            "draw": digest(draw),
            "variant": digest(variant),
            "job": digest([config, checksum, code]),
        }


def _with_absolute_paths(config: Config) -> Config:
    """So that the saved config runs again from any folder."""
    config = copy.deepcopy(config)
    for node, key in ((config, "output_dir"), (config["data"], "path"), (config["data"].get("lab") or {}, "path")):
        if node.get(key) is not None:
            node[key] = str(Path(str(node[key])).expanduser().absolute())
    return config
