"""Finds the files of the public data sets, downloading those that are missing. Every copy is verified."""

import hashlib
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from softsensor_cli.errors import UserError, did_you_mean, listed
from softsensor_cli.paths import replacing, shipped

DATASETS: dict[str, tuple[str, ...]] = {
    "debutanizer": ("debutanizer/debutanizer_data.txt",),
    "sru_h2s": ("sru/SRU_data.txt",),
    "sru_so2": ("sru/SRU_data.txt",),
    "tep": ("tep/d00_te.dat", "tep/d00.dat"),
    "tep_faults": ("tep/d00_te.dat", "tep/d01_te.dat", "tep/d14_te.dat"),
    "polyethylene": tuple(f"polyethylene/SRMG_MI_{product}.mat" for product in (7001, 7501, 8001)),
    "polymer_mfr": ("polymer_mfr/algo.csv",),
    "gas_turbine_nox": tuple(f"gas_turbine/gt_{year}.csv" for year in range(2011, 2016)),
    "flotation": ("flotation/Data_grouped_by_date.csv",),
}

# To connect, and between two reads. The first is short because firewalls often drop packets silently.
TIMEOUTS_S = (3.0, 10.0)


class Origin(NamedTuple):
    sha256: str
    address: str


def origins() -> dict[str, Origin]:
    """The checksum and address of each file."""
    lines = (shipped("data") / "registry.tsv").read_text(encoding="utf-8").splitlines()[1:]
    return {file: Origin(sha256, address) for file, sha256, address in (line.split("\t") for line in lines)}


def locate(name: str) -> list[Path]:
    """The verified files of one data set, in the order of `DATASETS`."""
    return [_find(file, _search_path()) or _download(file, _cache()) for file in _files([name])]


def fetch(names: Sequence[str], source: Path | None = None) -> list[Path]:
    """Put data sets (all, if none is named) in `data/raw` when run in the clone, else in the user's cache.

    With `source`, files are copied from that folder and nothing is downloaded.
    """
    if source is not None and not source.is_dir():
        raise UserError(f"{source} is not a folder. Give --from a folder that holds the data sets.")
    clone = _clone()
    home = clone / "data" / "raw" if clone and Path.cwd().resolve().is_relative_to(clone) else _cache()
    files = _files(names or list(DATASETS))
    for file in files:
        if (home / file).is_file() and _sha256(home / file) == origins()[file].sha256:
            continue
        # A damaged copy in `home` is left out of the search, since fetching is the way to repair it.
        folders = [source] if source else [folder for folder in _search_path() if folder.resolve() != home]
        if found := _find(file, folders):
            _copy(found, home / file)
        elif source:
            raise UserError(f"{source} has no {file}. Put it there, or name only the data sets that it holds.")
        else:
            _download(file, home)
    return [home / file for file in files]


def _files(names: Sequence[str]) -> list[str]:
    for name in names:
        if name not in DATASETS:
            hint = did_you_mean(name, DATASETS)
            raise UserError(f'There is no public data set "{name}".{hint} Name one of: {listed(DATASETS)}.')
    return list(dict.fromkeys(file for name in names for file in DATASETS[name]))


def _clone() -> Path | None:
    data = shipped("data")
    return data.parent.resolve() if data.name == "data" else None


def _cache() -> Path:
    import pooch  # slow to import, and `softsensor list` needs only the names

    return Path(pooch.os_cache("softsensor")).resolve()


def _search_path() -> list[Path]:
    own = [Path(folder).expanduser()] if (folder := os.environ.get("SOFTSENSOR_DATA")) else []
    return [*own, *(root / "data" / "raw" for root in (Path.cwd(), _clone()) if root), _cache()]


def _sha256(path: Path) -> str:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error


def _find(file: str, folders: Sequence[Path]) -> Path | None:
    path = next((folder / file for folder in folders if (folder / file).is_file()), None)
    origin = origins()[file]
    if path and (actual := _sha256(path)) != origin.sha256:
        raise UserError(
            f"{path} is not the published file: its checksum is {actual}, not {origin.sha256}. "
            f"Delete it, or replace it with {origin.address}"
        )
    return path


def _copy(source: Path, destination: Path) -> None:
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with replacing(destination) as temporary:
            shutil.copyfile(source, temporary)
    except OSError as error:
        raise UserError(
            f"Cannot write {destination}: {error.strerror}. Set SOFTSENSOR_DATA to read the files in place."
        ) from error


def _download(file: str, folder: Path) -> Path:
    import pooch

    origin, path = origins()[file], folder / file
    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(timeout=TIMEOUTS_S)
    try:
        pooch.retrieve(origin.address, origin.sha256, path.name, path.parent, downloader=downloader)
    except (OSError, ValueError) as error:  # requests' errors are OSErrors; pooch's bad checksum is the other
        raise UserError(
            f"Cannot download {file} ({_reason(error)}). Get it from {origin.address} and save it as {path}, "
            "or set SOFTSENSOR_DATA to a folder that holds it. data=debutanizer_sim needs no download."
        ) from error
    return path


def _reason(error: Exception) -> str:
    if not isinstance(error, OSError):
        return "what arrived has the wrong checksum"
    if (response := getattr(error, "response", None)) is not None:
        return f"the server answered {response.status_code}"
    return error.strerror or "no answer from the server"
