"""Each fault ends in a message or a right result, and earlier runs stay whole."""

import os
import resource
import signal
import subprocess
import sys

import pytest

import softsensor_cli
from benchmarks import COMMAND
from softsensor_cli.tracking.address import without_password
from tests.support import EXAMPLE, EXAMPLE_DATA, free_port, runs_in, softsensor, started, wait_for

RIDGE = [*EXAMPLE_DATA, "model=ridge"]
ENDLESS = [*EXAMPLE_DATA, "model=narx", "train.epochs=1000000", "train.patience=1000000"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_is_marked_as_killed(here, number):
    with started(COMMAND, "train", *ENDLESS, stderr=subprocess.PIPE, text=True) as process:
        wait_for(lambda: list(here.glob("outputs/runs/*/checkpoints")))
        process.send_signal(number)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode != 0
    if number == signal.SIGKILL:
        assert runs_in()[0].info.status == "RUNNING"
        softsensor_cli.train(RIDGE)
    assert runs_in()[-1].info.status == "KILLED"


def test_a_kill_while_the_store_is_created_harms_nothing(tmp_path):
    folder = tmp_path / "Anlage 3 – Süd 塔 #1 100%"
    with started(COMMAND, "train", *RIDGE, f"output_dir={folder}"):
        wait_for(lambda: list(folder.glob(".new-store-*/mlflow.db")))
    softsensor_cli.train([*RIDGE, f"output_dir={folder}"])
    assert [run.info.status for run in runs_in(folder)] == ["FINISHED"]
    assert [path.name for path in tmp_path.iterdir()] == [folder.name]


def test_a_full_disk_leaves_the_old_file_and_the_old_runs(here):
    def full(size):
        return lambda: (
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN),
            resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        )

    softsensor_cli.train(RIDGE)
    (here / "estimates.csv").write_text("old")
    done = softsensor(
        "predict", "outputs/latest", EXAMPLE / "new_tags.csv", "--out", "estimates.csv", ok=False, preexec_fn=full(2000)
    )
    assert "free space" in done.stderr
    assert (here / "estimates.csv").read_text() == "old"
    assert softsensor("train", *RIDGE, ok=False, preexec_fn=full(20_000)).stderr.startswith("error: ")
    assert [run.info.status for run in runs_in()].count("FINISHED") == 1
    assert softsensor_cli.load("outputs/latest").tags


def test_a_read_only_output_dir_is_named(tmp_path):
    (folder := tmp_path / "locked").mkdir(0o500)
    # Root would write anyway, so it gives up that power first.
    unprivileged = ["setpriv", "--bounding-set=-dac_override", COMMAND] if os.geteuid() == 0 else [COMMAND]
    done = softsensor(*unprivileged[1:], "train", *RIDGE, f"output_dir={folder}", command=unprivileged[0], ok=False)
    assert str(folder) in done.stderr
    assert "Permission denied" in done.stderr


def test_a_server_that_is_down_is_named_without_its_password(tmp_path):
    address, quick = f"127.0.0.1:{free_port()}", os.environ | {"MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0"}
    done = softsensor("train", *RIDGE, f"tracking.uri=http://me:s3cret@{address}", ok=False, cwd=tmp_path, env=quick)
    assert f"{address} failed: no connection" in done.stderr
    assert "s3cret" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("http://me:s3cret@host:5000", "http://me@host:5000"),
        ("https://me:s3/c#r et@x@host/path", "https://me@host/path"),
        ("postgresql://me@server:s3cret@host/db", "postgresql://me@server@host/db"),
        ("postgresql://host:5432/db?user=me&password=s3@cret&a=1", "postgresql://host:5432/db?user=me&password=&a=1"),
        ("mssql+pyodbc:///?odbc_connect=UID%3Dme%3BPWD%3Ds3cret", "mssql+pyodbc:///?odbc_connect=UID%3Dme%3BPWD%3D"),
        ("http://host:5000", "http://host:5000"),
        ("sqlite:////data/me@plant/mlflow.db", "sqlite:////data/me@plant/mlflow.db"),
    ],
)
def test_every_place_of_a_password_in_an_address(address, shown):
    assert without_password(address) == shown


@pytest.mark.parametrize("scheme", ["nosuch", "mysql+mysqldb", "postgresql+psycopg2"])
def test_an_address_that_cannot_be_used_is_a_message_and_does_not_outlast_the_call(here, scheme):
    address = f"{scheme}://me:s3cret@127.0.0.1:{free_port()}/runs"
    with pytest.raises(softsensor_cli.UserError, match="the MLflow store at") as raised:
        softsensor_cli.train([*RIDGE, f"tracking.uri={address}"])
    assert "s3cret" not in str(raised.value)
    assert "MLFLOW_TRACKING_URI" not in os.environ


def test_a_password_in_a_config_file_reaches_none_of_a_sweeps_files(here):
    (mine := here / "mine" / "experiment").mkdir(parents=True)
    address = f"sqlite:///{here}/outputs/mlflow.db?password=s3cret"
    (mine / "team.yaml").write_text(f"# @package _global_\ntracking: {{uri: '{address}'}}")
    done = softsensor("train", "-m", "--config-dir", "mine", "experiment=team", *RIDGE)
    assert "1 finished" in done.stdout
    assert "s3cret" not in done.stdout + done.stderr
    assert not [file for file in here.glob("outputs/**/*") if file.is_file() and b"s3cret" in file.read_bytes()]


def test_the_library_imports_nothing_heavy_until_it_is_used():
    code = "import sys, softsensor_cli.cli; print({'torch', 'pandas', 'mlflow', 'hydra'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
