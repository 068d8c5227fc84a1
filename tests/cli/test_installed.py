"""The package as users get it, away from the checkout, and with a model of their own."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.support import EXAMPLE, EXAMPLE_DATA, ROOT, softsensor

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_sweeps_from_another_folder(here, source):
    clone, site = here / "clone", here / "site"
    shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".*", "raw", "outputs", "tests", "__pycache__"))
    if source == "wheel":
        subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", here, clone], check=True)
    else:
        for step in ("init", "add .", "-c user.name=test -c user.email=test@localhost commit -m test"):
            subprocess.run(["git", *step.split()], cwd=clone, check=True, capture_output=True)
    package = next(here.glob("*.whl"), f"git+{clone.as_uri()}")
    subprocess.run([*PIP, "install", *OFFLINE, "--no-compile", "--target", site, package], check=True)
    shutil.rmtree(clone)
    environment = os.environ | {"PYTHONPATH": str(site)}
    where = softsensor(
        "-c",
        "from softsensor_cli.paths import shipped; print(shipped('conf'))",
        command=sys.executable,
        env=environment,
    )
    assert where.stdout.strip() == str(site / "softsensor_cli" / "_conf")
    assert (site / "hydra_plugins" / "softsensor_sweeper.py").exists()
    assert (
        "1 finished"
        in softsensor(
            "train", "-m", *EXAMPLE_DATA, "model=ridge", command=site / "bin" / "softsensor", env=environment
        ).stdout
    )


def test_the_manuals_own_model_trains_and_loads_only_when_allowed(here):
    files = re.findall(r"```\w+\n# (\S+\.(?:py|yaml))\n(.*?)```", (ROOT / "docs" / "architecture.md").read_text(), re.S)
    for name, content in files:
        (here / name).parent.mkdir(parents=True, exist_ok=True)
        (here / name).write_text(content)
    environment = os.environ | {"PYTHONPATH": str(here)}
    softsensor("train", "-m", "--config-dir", "my_conf", "model=huber,tiny", *EXAMPLE_DATA, env=environment)
    for file in here.glob("outputs/runs/*/metrics.json"):
        assert json.loads(file.read_text())["test/r2"] > 0.7
    predict = ["predict", "outputs/latest", EXAMPLE / "new_tags.csv"]
    assert "--allow my_models" in softsensor(*predict, ok=False, env=environment).stderr
    assert len(softsensor(*predict, "--allow", "my_models", env=environment).stdout.splitlines()) == 481

    shutil.copy(here / "my_conf" / "model" / "tiny.yaml", here / "my_conf" / "model" / "ridge.yaml")
    assert "name of the built-in" in softsensor("train", "--config-dir", "my_conf", ok=False).stderr
