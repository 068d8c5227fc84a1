from dataclasses import replace

import numpy as np
import pytest
import torch

from benchmarks.harness import studied
from softsensor_cli.models.network import build_members
from softsensor_cli.models.tape import Tape
from softsensor_cli.recipes.contract import shaped
from softsensor_cli.recipes.gradient import regression
from softsensor_cli.training import loop
from softsensor_cli.training.context import Context, Journal
from softsensor_cli.training.loop import Stage
from softsensor_cli.training.optimiser import FlatAdam
from tests.support import fitted, plant, quick

NETWORKS = ["ssddfnn", "ssddfnn_paper", "narx", "hnn", "gru", "tscnn", "dbn", "cdbn", "isdae"]


def member_estimates(trained):
    frame, rows = trained.task.frame, np.arange(250, 300)
    return trained.sensor.predictor.member_estimates(frame.windows(rows), frame.lags[rows])


@pytest.mark.parametrize("model", ["ssddfnn", "cdbn", "isdae", "tscnn"])
def test_a_member_is_the_same_however_many_train_beside_it(model):
    few, many = (
        member_estimates(fitted(quick(model, f"train.epochs=8 train.patience=2 members={n}"))[1]) for n in (2, 5)
    )
    np.testing.assert_allclose(many[:2], few, atol=2e-4)
    assert np.abs(many[0] - many[1]).max() > 1e-3


@pytest.mark.parametrize("model", NETWORKS)
def test_a_replayed_step_equals_the_real_one(model, monkeypatch):
    replayed = member_estimates(fitted(quick(model))[1])
    monkeypatch.setattr(loop, "Tape", lambda step: step)
    np.testing.assert_allclose(replayed, member_estimates(fitted(quick(model))[1]), atol=2e-4)


def test_a_computation_that_branches_on_values_is_not_taped():
    with pytest.raises(RuntimeError, match="not replayable"):
        Tape(lambda x: x if x.sum() > 0 else -x)(torch.ones(2))


def test_a_fixed_tape_skips_work_on_the_weights_but_still_clears_its_sums():
    weights = torch.tensor([1.0, 2.0])
    tape = Tape(lambda x: torch.zeros(2).add_(x * weights.square()), fixed=True)
    assert [tape(torch.full((2,), x)).tolist() for x in (1.0, 3.0)] == [[1, 4], [3, 12]]
    assert len(tape.kernels) == 3


def test_the_flat_optimiser_is_adamw():
    ours, theirs = (torch.nn.Linear(3, 1) for _ in range(2))
    theirs.load_state_dict(ours.state_dict())
    flat, adamw = (
        FlatAdam([*ours.parameters()], 0.05, 0.3),
        torch.optim.AdamW(theirs.parameters(), 0.05, weight_decay=0.3),
    )
    for x in torch.randn(5, 4, 3):
        flat.step(ours(x).square().mean()[None])
        adamw.zero_grad()
        theirs(x).square().mean().backward()
        adamw.step()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())


def test_early_stopping_keeps_the_best_epoch():
    job, study = studied(quick("narx", "train.epochs=300 train.patience=4 train.learning_rate=0.05"), plant(noise=3))
    network, context = build_members(shaped(job.model, study.task), 0, [0]), Context(job.settings.train)
    stage = Stage(network, [0], regression(network), study.task, context)
    [best] = stage.run()
    curve = context.journal.curves["fit/val_loss"]
    assert (len(curve), np.argmin(curve) + 1) == (best + 4, best)
    assert stage.validation_loss().item() == pytest.approx(min(curve))


@pytest.mark.parametrize("model", ["ssddfnn", "tscnn", "isdae"])
def test_a_stopped_fit_resumes_and_ends_where_an_unbroken_one_does(model, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    overrides, seen = quick(model, "train.epochs=6"), []

    def stop(stage, done, total):
        if stage.endswith("fit") and done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fitted(overrides, checkpoints=tmp_path, journal=Journal(stop))
    resumed = fitted(overrides, checkpoints=tmp_path, journal=Journal(lambda stage, done, total: seen.append(done)))[1]
    assert seen[0] == 4
    np.testing.assert_array_equal(member_estimates(resumed), member_estimates(fitted(overrides)[1]))


@pytest.mark.parametrize("model", NETWORKS)
def test_an_epoch_stays_on_its_device_and_never_waits_for_the_host(model):
    """Meta tensors hold no values: reading one, or mixing it with a CPU tensor, is an error."""
    job, study = studied(quick(model), plant())
    blueprint = shaped(job.model, study.task).given(limits=[0.0], grade_weights=[1.0, 1.0])
    network, context = build_members(blueprint, 0, [0]), replace(Context(job.settings.train), device="meta")
    objectives = [regression(network.to("meta")), *getattr(network, "pretraining", list)()]
    if model == "isdae":
        objectives += [
            replace(objectives[0], loss=loss) for loss in (network.autoencoder_loss, network.classifier_loss)
        ]
    for objective in objectives:
        assert Stage(network, [0], objective, study.task, context).epoch(1).is_meta
