import math
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from benchmarks.harness import scored
from softsensor_cli.models.isdae import Assessor, SparseAutoencoder, masked, sparsity_penalty
from softsensor_cli.models.network import Batch, Noise
from softsensor_cli.sensor.grading import Grading


def test_sparsity_by_hand():
    codes = torch.tensor([[[0.1, 0.2], [0.1, 0.8]]])  # mean activations 0.1 and 0.5
    assert sparsity_penalty(codes, 0.1).item() == pytest.approx(
        0.1 * math.log(0.1 / 0.5) + 0.9 * math.log(0.9 / 0.5), rel=1e-5
    )


def test_masking_zeroes_the_inputs_whose_draw_is_below_the_rate():
    draws = SimpleNamespace(uniform=lambda x: torch.tensor([0.05, 0.5, 0.29, 0.31]))
    assert masked(torch.tensor([1.0, 2, 3, 4]), 0.3, draws).tolist() == [0, 2, 0, 4]


def test_the_autoencoder_rebuilds_clean_rows_from_masked_ones():
    network = SparseAutoencoder(3, 1, True, 5, 2.0, 0.3, 0.7, 0.1, 0.5, [0.0], [1.0, 1.0])
    x, y, noise = torch.randn(1, 4, 1, 3), torch.randn(1, 2), Noise(1, torch.device("cpu"))
    codes = network.encoder(masked(x, 0.5, noise.seeded([3]))[:, :, 0]).sigmoid()
    reconstruction = (network.decoder(codes) - x[:, :, 0]).square().sum() / 4
    index = (network.index(codes)[0, :2, 0] - y[0]).square().mean()
    expected = 2 * (reconstruction + 0.3 * sparsity_penalty(codes, 0.1)) + 0.7 * index
    assert network.autoencoder_loss(Batch(x, None, y, noise.seeded([3]))).item() == pytest.approx(
        expected.item(), rel=1e-5
    )


def test_the_window_by_hand_and_its_restart_in_a_new_segment():
    grading = Grading(np.array([0.5]), ("a", "b"), 0, np.array([0.6, 0.2, 0.2]), True)
    first = np.array([1.0, 0.5, 0.0, 0.25])
    smoothed = grading.smooth({}, np.column_stack([first, 1 - first]), depth=np.array([0, 1, 2, 0]))
    np.testing.assert_allclose(smoothed[:, 0], [1, 0.6 * 0.5 + 0.4, 0.2 * 0.5 + 0.2, 0.25])


def test_contributions_are_shares_of_the_squared_reconstruction_error():
    optimal = SimpleNamespace(evaluate=lambda output, x: np.array([[[[1.0, 0, 0]]]]))
    assessor = Assessor(None, optimal, centre=np.array([0.0, 1, 0]), spread=np.array([1.0, 2, 1]))
    np.testing.assert_allclose(assessor.contributions(np.array([[[2.0, 5, 0]]])), [[0.2, 0.8, 0]], atol=1e-12)


def test_isdae_grades_the_simulated_cyclone_and_names_the_cause():
    metrics = scored("model=isdae data=coal_sim members=1").metrics
    assert metrics["test/f1"] >= 0.95
    assert metrics["test/cause_accuracy"] >= 0.9


def test_the_sticking_valve_is_traced_to_the_reactor_cooling_loop(shared, monkeypatch):
    monkeypatch.setenv("SOFTSENSOR_DATA", str(shared / "datasets"))
    table = scored("model=isdae data=tep_faults data.fault=14 members=1").table
    faulty = table[(table["split"] == "test") & (table["measured"] != "normal")]
    top = faulty.filter(like="contribution:").mean().nlargest(3).index.str.removeprefix("contribution:")
    assert len({" ".join(name.split()[:2]) for name in top} & {"XMEAS 9", "XMEAS 21", "XMV 10"}) >= 2
