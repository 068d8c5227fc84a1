import io
import re
import shlex
import shutil
import subprocess

import pandas as pd
import pytest

from benchmarks import COMMAND
from softsensor_cli import load
from tests.support import EXAMPLE, MODELS, ROOT, TARGET, softsensor, started


def test_the_readmes_commands(here):
    """Every `softsensor` line but the server, which has its own test. The public data may be absent."""
    shutil.copytree(EXAMPLE, here / "data" / "example")
    text = (ROOT / "README.md").read_text().replace("\\\n", "")
    lines = [line for line in re.findall(r"^softsensor (.*)", text, re.M) if not line.startswith("ui")]
    assert len(lines) >= 5
    for line in lines:
        softsensor(*shlex.split(re.sub(r"=debutanizer\b", "=debutanizer_sim", line), comments=True))
    assert len(pd.read_csv(here / "estimates.csv")) == len(pd.read_csv(EXAMPLE / "new_tags.csv"))


def test_list_describes_every_model():
    lines = softsensor("list", "model").stdout.splitlines()[1:]
    assert sorted(line.split()[0] for line in lines if len(line.split()) > 2) == MODELS


def test_a_mistake_is_one_message_and_leaves_nothing(tmp_path):
    done = softsensor("train", "seed=1", "-m", "model=ridge,pls", "windw=3", ok=False, cwd=tmp_path)
    assert done.stderr.startswith("error: there is no key windw")
    assert not list(tmp_path.iterdir())


def test_a_stream_answers_each_line_before_the_next_and_survives_a_kill(example_run, tmp_path):
    header, *lines = (EXAMPLE / "new_tags.csv").read_text().splitlines(keepends=True)[:13]
    command, answers = [COMMAND, "predict", example_run, "-", "--state", tmp_path / "state"], []
    for part in (lines[:5], lines[5:]):
        with started(*command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as stream:
            stream.stdin.write(header)
            columns = stream.stdout.readline()
            for line in part:
                stream.stdin.write(line)
                answers.append(stream.stdout.readline())
    expected = load(example_run).predict(EXAMPLE / "new_tags.csv")["estimate"][:12]
    pd.testing.assert_series_equal(pd.read_csv(io.StringIO("".join([columns, *answers])))["estimate"], expected)


def test_predict_scores_takes_reading_keys_and_overwrites_no_input(example_run, tmp_path):
    new = shutil.copy(EXAMPLE / "new_tags.csv", tmp_path)
    assert "also an input" in softsensor("predict", example_run, new, "--out", new, ok=False).stderr
    done = softsensor(
        "predict", example_run, new, "--lab", EXAMPLE / "new_lab.csv", "data.drop_periods=[[2025-01-18,2025-01-18]]"
    )
    assert len(pd.read_csv(io.StringIO(done.stdout))) == 240
    assert re.search(r"On 2\d results: RMSE 0\.\d+", done.stderr)


def test_a_stream_is_scored_as_a_file_is(example_run, tmp_path):
    tags = pd.read_csv(EXAMPLE / "tags.csv")[-1500:]
    results = load(example_run).read(EXAMPLE / "tags.csv", EXAMPLE / "lab.csv").results
    tags[TARGET] = pd.Series(results.value, results.row)[:-2]
    tags.loc[results.row[-20], TARGET] *= 10
    tags.to_csv(file := tmp_path / "rows.csv", index=False)
    batch, stream = (
        softsensor("predict", example_run, file),
        softsensor("predict", example_run, "-", input=file.read_text()),
    )
    for told in (
        "- 1 implausible result left out.*",
        "- the sensor was fitted on .*",
        r"On \d+ results: .*",
        "Fed back.*",
    ):
        assert re.search(told, batch.stderr)[0] in stream.stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda frame: frame.drop(columns="FI-104.PV"), "needs: FI-104.PV"),
        (lambda frame: frame[::2], "720 s apart.*360 s"),
    ],
)
def test_a_missing_tag_or_another_period_is_named(example_run, change, message):
    with pytest.raises(Exception, match=message):
        load(example_run).predict(change(pd.read_csv(EXAMPLE / "new_tags.csv")))
