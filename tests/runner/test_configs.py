import pytest

from softsensor_cli import UserError
from softsensor_cli.paths import shipped
from softsensor_cli.runner.compose import composed
from softsensor_cli.runner.job import Job
from softsensor_cli.runner.overrides import group_options
from softsensor_cli.runner.sweep.grid import parsed
from tests.support import MODELS


def options(group):
    return [f"{group}={name}" for name in group_options(group, [shipped("conf")])]


@pytest.mark.parametrize("option", [*options("data"), *options("model"), *options("experiment")])
def test_every_config_composes_and_passes_its_checks(option):
    group, _, name = option.partition("=")
    assert Job.build(composed([option])).config["names"][group] == name


@pytest.mark.parametrize("model", MODELS)
def test_each_models_search_space_names_keys_that_it_has(model):
    config = composed([f"model={model}"])
    assert config["search"]
    for override in parsed(config["search"]):
        group, _, key = override.key_or_group.partition(".")
        assert key in config[group]


def test_the_command_line_overrules_an_experiment_a_model_and_the_data():
    assert composed(["data=debutanizer", "model=gscopls"])["window"] == 1
    assert composed(["data=debutanizer", "model=gscopls", "window=5"])["window"] == 5
    labels = composed(["experiment=case_tep", "labels.fraction=0.2"])["labels"]
    assert (labels["fraction"], labels["every"]) == (0.2, None)
    assert composed([])["names"]["model"] == "auto"


@pytest.mark.parametrize("name", ["C4 (wt%)", "丁烷含量", "1.10", "NO", "a,b", "${oc.env:HOME}", "it's ~\\", "=1+1"])
def test_column_names_arrive_as_typed(name):
    assert composed(["data=file", f"data.target={name}"])["data"]["target"] == name


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ("model=rigde", 'Did you mean "ridge"'),
        ("windw=3", 'no key windw. Did you mean "window"'),
        ("labels.fraction=1.5", "labels.fraction=1.5 is not allowed: it should be less than or equal to 1"),
        ("window=100000", "window=100000 is not allowed.*2880"),
        ("model=ssddfnn model.widths=[]", "model.widths"),
        ("model=ridge recipe=cotrain", "Use recipe=supervised or recipe=pseudo_label"),
        ("model=ridge feedback=model", "does not work with feedback=model"),
        ("labels.fraction=0.2 labels.every=3", "exclude each other"),
        ("seed=0,1", "seed=0,1 has several values. Add -m"),
        ("device=tpu", "device=tpu is not allowed"),
    ],
)
def test_mistakes_are_refused_with_key_value_and_remedy(overrides, message):
    with pytest.raises(UserError, match=message):
        Job.build(composed(overrides.split()))


@pytest.mark.parametrize("device", ["cuda", "mps"])
def test_an_absent_device_is_an_error(device):
    import torch

    if getattr(torch, device).is_available():
        pytest.skip(f"this machine has {device}")
    with pytest.raises(UserError, match="finds no such device"):
        Job.build(composed([f"device={device}"]))
