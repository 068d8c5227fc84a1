"""Makes overrides mean what was typed. Hydra's grammar would refuse `C4 (wt%)` and read `1.10` as a number."""

import re
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from softsensor_cli.errors import UserError, did_you_mean, listed
from softsensor_cli.paths import shipped

GROUPS = ("data", "model", "recipe", "feedback", "experiment", "sweep")
LAUNCHERS = {"parallel": "hydra_plugins.hydra_joblib_launcher", "slurm": "submitit", "optuna": "optuna"}
TEXT_KEYS = {
    *("data.path", "data.target", "data.encoding", "data.timezone", "data.decimal", "data.sheet"),
    *("data.lab.path", "data.lab.sheet", "grades.optimal"),
    *("output_dir", "tracking.uri", "tracking.experiment"),
}
TIME_KEYS = {"data.time", "data.lab.sampled", "data.lab.reported"}
COLLECTION_KEYS = {
    *TIME_KEYS,
    *("data.inputs", "data.exclude", "data.missing", "data.drop_periods", "data.valid_range"),
    *("grades.names", "data.lab.where"),
}


def literal(text: str) -> str:
    """Escape text so that OmegaConf finds no interpolation in it."""
    return re.sub(r"(\\*)\$\{", r"\1\1\\${", text)


def quoted(text: str) -> str:
    escaped = re.sub(r"(\\*)('|$)", lambda found: found[1] * 2 + ("\\'" if found[2] else ""), literal(text))
    return f"'{escaped}'"


def _collection(value: Any) -> str:
    """Nested YAML lists and mappings as Hydra lists of text; Hydra cannot quote the keys of a mapping."""
    if isinstance(value, dict):
        value = [[key, item] for key, item in value.items()]
    if isinstance(value, list):
        return f"[{','.join(map(_collection, value))}]"
    return "null" if value in ("null", "None") else quoted(value)


def _protected(override: str, multirun: bool) -> str:
    key, equals, value = override.partition("=")
    name = key.lstrip("+")
    already_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
    if not equals or value == "null" or already_quoted or name not in TEXT_KEYS | COLLECTION_KEYS:
        return override
    if name in COLLECTION_KEYS and value[:1] in ("[", "{"):
        import yaml

        try:
            spaced = re.sub(r":(?=\[)", ": ", value)
            return f"{key}={_collection(yaml.load(spaced, yaml.BaseLoader))}"
        except yaml.YAMLError:
            raise UserError(f"{override} is not a list like [a, b]. Put names with commas in quotes.") from None
    if name in COLLECTION_KEYS - TIME_KEYS:
        return f"{key}=[{quoted(value)}]"
    return f"{key}={','.join(map(quoted, value.split(',') if multirun and name.startswith('data.') else [value]))}"


def group_options(group: str, folders: Sequence[Path]) -> dict[str, Path]:
    return {file.stem: file for folder in folders for file in sorted((folder / group).glob("*.yaml"))}


def _check_option(override: str, folders: Sequence[Path]) -> None:
    group, _, value = override.partition("=")
    if group == "sweep" and value in LAUNCHERS and not find_spec(LAUNCHERS[value]):
        raise UserError(f"sweep={value} needs the extra {value}. In the clone, run: pip install '.[{value}]'")
    if group in GROUPS and re.fullmatch(r"[\w,-]+", value):
        options = group_options(group, folders)
        for name in value.split(","):
            if name not in options and name != "null":
                raise UserError(
                    f"there is no {group}={name}.{did_you_mean(name, options)} Choose from: {listed(options, 40)}."
                )


def check_user_folder(folder: Path) -> None:
    """Hydra silently ignores a user's config that has a built-in's name or ends in `.yml`."""
    if not folder.is_dir():
        raise UserError(f"the config folder {folder} does not exist.")
    if folder.samefile(shipped("conf")):
        return
    for group in GROUPS:
        if misnamed := sorted((folder / group).glob("*.yml")):
            raise UserError(f"Hydra does not read {misnamed[0]}. Rename it to end in .yaml.")
        for name, file in group_options(group, [folder]).items():
            if name in group_options(group, [shipped("conf")]):
                raise UserError(f"{file} has the name of the built-in {group}={name}, which would win. Rename it.")


def prepared(overrides: Sequence[str], multirun: bool, user_folder: Path | None) -> list[str]:
    """Check what can be checked without Hydra, and quote users' text."""
    if user_folder:
        check_user_folder(user_folder)
    folders = [shipped("conf"), *([user_folder] if user_folder else [])]
    searches_elsewhere = any("hydra.searchpath" in override for override in overrides)
    kept = []
    for override in overrides:
        if not searches_elsewhere:
            _check_option(override, folders)
        if "=" not in override and not override.startswith("~"):
            raise UserError(
                f"{override} is no KEY=VALUE, such as model=ridge. "
                "For your own file: data=file data.path=FILE data.target=NAME."
            )
        kept.append(_protected(override, multirun))
    return kept


def reading_options(overrides: Sequence[str]) -> dict[str, Any]:
    """`data.*` overrides as plain values, for a sensor that reads new files."""
    from hydra.core.override_parser.overrides_parser import OverridesParser

    from softsensor_cli.runner.compose import explained

    options: dict[str, Any] = {}
    for override in overrides:
        if not re.match(r"data\.(lab\.)?\w+=", override):
            raise UserError(
                f"{override} is not understood here. After SENSOR and FILE come only keys like data.dayfirst=true; "
                "a lab file goes after --lab."
            )
        with explained():
            parsed = OverridesParser.create().parse_override(_protected(override, False))
        *groups, key = parsed.key_or_group.split(".")[1:]
        (options.setdefault("lab", {}) if groups else options)[key] = parsed.value()
    return options
