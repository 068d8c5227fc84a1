"""`format_1` holds a small sensor of each kind with its estimates. Never rewrite it: later releases must read it."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from softsensor_cli import UserError, load
from softsensor_cli.sensor.folder import _checksum

FORMAT_1 = Path(__file__).with_name("format_1")


@pytest.mark.parametrize("folder", sorted(FORMAT_1.glob("*/")), ids=lambda folder: folder.name)
def test_sensors_of_format_1_give_their_estimates(folder):
    expected = pd.read_csv(folder / "expected.csv", keep_default_na=False, parse_dates=["time"])
    pd.testing.assert_frame_equal(
        load(folder).predict(FORMAT_1 / "rows.csv"), expected, rtol=1e-4, atol=1e-5, check_dtype=False
    )


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FORMAT_1 / "ridge", tmp_path / "sensor")


def rewritten(folder, old, new):
    """Edit the manifest and mend its checksum, as a forger would."""
    manifest, [arrays] = json.loads((folder / "sensor.json").read_text().replace(old, new)), folder.glob("*.npz")
    manifest["sha256"] = _checksum(manifest["sensor"], arrays.read_bytes())
    arrays.rename(folder / f"arrays-{manifest['sha256'][:8]}.npz")
    (folder / "sensor.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize("pattern", ["*.json", "*.npz"])
@pytest.mark.parametrize(
    "damage", [lambda content: content[:-40], lambda content: b"", lambda content: content.replace(b"8", b"9")]
)
def test_a_truncated_or_edited_sensor_is_refused(folder, pattern, damage):
    [file] = folder.glob(pattern)
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(UserError, match="damaged or was edited"):
        load(folder)


def test_a_later_format_asks_for_an_upgrade(folder):
    rewritten(folder, '"format": 1', '"format": 2')
    with pytest.raises(UserError, match=r"format 2.*Upgrade"):
        load(folder)


@pytest.mark.parametrize(
    ("name", "message"), [("os.system", "not one of ours"), ("softsensor_cli.paths.Path", "no model")]
)
def test_a_folder_cannot_name_code_to_run(folder, name, message):
    rewritten(folder, "softsensor_cli.models.linear.Linear", name)
    with pytest.raises(UserError, match=message):
        load(folder)


@pytest.mark.parametrize("dying_at", [".npz", ".json"])
def test_a_kill_during_a_save_leaves_the_old_sensor_whole(folder, dying_at):
    before = load(folder).predict(FORMAT_1 / "rows.csv")
    code = f"""
import os, sys, softsensor_cli
def die(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith("{dying_at}"):
        os.kill(os.getpid(), 9)
sys.addaudithook(die)
softsensor_cli.load(sys.argv[1]).save(sys.argv[2])
"""
    assert subprocess.run([sys.executable, "-c", code, FORMAT_1 / "svm", folder]).returncode == -9
    pd.testing.assert_frame_equal(load(folder).predict(FORMAT_1 / "rows.csv"), before)
