"""Hydra's composition, with its errors as messages, and the result as plain values."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, cast

from hydra import compose, initialize_config_dir
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from softsensor_cli.errors import UserError, did_you_mean, listed
from softsensor_cli.paths import shipped
from softsensor_cli.runner.overrides import prepared, quoted

Config = dict[str, Any]
NAMED_GROUPS = ("data", "model", "recipe", "experiment")


def flattened(config: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Dotted keys. Mappings whose keys are users' text stay whole."""
    flat: Config = {}
    for key, value in config.items():
        if isinstance(value, Mapping) and value and all(str(name).isidentifier() for name in value):
            flat |= flattened(value, f"{prefix}{key}.")
        else:
            flat[f"{prefix}{key}"] = value
    return flat


def _unknown_key(key: str, error: BaseException) -> UserError:
    node = getattr(error.__cause__, "parent_node", None)
    keys = [] if node is None else [str(name) for name in node if name not in ("_target_", "hydra")]
    prefix = node._get_full_key(None) if node is not None else ""
    names = [f"{prefix}.{name}" if prefix else name for name in keys]
    hint = " Keys such as data.path belong to data=file." if prefix == "data" and "path" not in keys else ""
    nested = (
        [f"{name}.{key}" for name in keys if isinstance(node._get_node(name), DictConfig) and key in node[name]]
        if node is not None and not prefix
        else []
    )
    return UserError(
        f"there is no key {key}.{did_you_mean(key, nested or names)}{hint} The keys here are: {listed(names, 30)}."
    )


@contextmanager
def explained() -> Iterator[None]:
    """Turn Hydra's and OmegaConf's complaints about a config into users' errors."""
    try:
        yield
    except (HydraException, OmegaConfBaseException, YAMLError) as error:
        if unknown := re.match(r"Could not override '([^']+)'\.\nTo append", str(error)):
            raise _unknown_key(unknown[1], error) from None
        if several := re.match(r"Ambiguous value for argument '(.*)'\n", str(error)):
            raise UserError(f"{several[1]} has several values. Add -m to sweep over them, or [ ] for a list.") from None
        text = str(error).split("Config search path")[0].split("See https://")[0]
        raise UserError(" ".join(text.split())) from None


def resolved(config: DictConfig, choices: Mapping[str, Any], overrides: Sequence[str]) -> Config:
    """The config as plain values, with the names of the chosen options. It can be run again as it is."""
    job = OmegaConf.masked_copy(config, [str(key) for key in config if key != "hydra"])
    plain = cast(Config, OmegaConf.to_container(job, resolve=True, throw_on_missing=True))
    if "names" not in plain:
        plain["names"] = {group: choices.get(group) for group in NAMED_GROUPS}
    if any(override.startswith("feedback=") for override in overrides):
        plain["feedback"]["required"] = True
    _settle_label_rule(plain, overrides)
    _check_pairs(plain)
    return plain


def _settle_label_rule(config: Config, overrides: Sequence[str]) -> None:
    """`labels.fraction` and `labels.every` exclude each other; the one that is only a default gives way."""
    labels = config["labels"]
    if labels["fraction"] is None or labels["every"] is None:
        return
    typed = [key for key in ("fraction", "every") if any(o.startswith(f"labels.{key}=") for o in overrides)]
    file = shipped("conf") / "data" / f"{config['names']['data']}.yaml"
    defaults = cast(DictConfig, OmegaConf.load(file)).get("labels", {}) if file.exists() else {}
    kept = typed or [key for key in ("fraction", "every") if defaults.get(key) != labels[key]]
    if len(kept) != 1:
        raise UserError(
            f"labels.fraction={labels['fraction']} and labels.every={labels['every']} exclude each other. "
            "Set one of them to null."
        )
    labels["every" if kept == ["fraction"] else "fraction"] = None


def _check_pairs(config: Config) -> None:
    model, supports = config["names"]["model"], config["supports"]
    chosen = {"recipe": config["names"]["recipe"], "feedback": config["feedback"]["kind"]}
    for group, name in chosen.items():
        if name not in supports[group]:
            fitting = " or ".join(f"{group}={option}" for option in supports[group])
            raise UserError(f"model={model} does not work with {group}={name}. Use {fitting}.")


def composed(overrides: Sequence[str], user_folder: str | PathLike[str] | None = None) -> Config:
    folder = None if user_folder is None else Path(user_folder).resolve()
    overrides = prepared(overrides, False, folder)
    search = [] if folder is None else [f"hydra.searchpath=[{quoted(f'file://{folder}')}]"]
    with explained(), initialize_config_dir(str(shipped("conf")), version_base="1.3"):
        config = compose("train", [*overrides, *search], return_hydra_config=True)
        return resolved(config, config.hydra.runtime.choices, overrides)
