import numpy as np
import pytest
import torch
from torch import nn

from benchmarks.harness import job_of
from softsensor_cli.models import gru
from softsensor_cli.models.belief import ContinuousMachine, Machine
from softsensor_cli.models.network import Noise
from softsensor_cli.models.recurrent import HybridNetwork


def built(model, window=60):
    return job_of(f"model={model}").model.given(tags=10, window=window, lags=0).build()


def test_tscnn_has_the_papers_shapes():
    network = built("tscnn")
    assert [tuple(layer.weight.shape) for layer in network.convolutions] == [(16, 1, 13, 1), (32, 16, 13, 1)]
    assert network.features(torch.zeros(2, 60, 10)).shape == (2, 32, 6, 10)
    assert network.dense.in_features == 32 * 6 * 10


@pytest.mark.parametrize(("model", "changed"), [("tscnn", [4]), ("cnn2d", [1, 2])])
def test_tags_mix_before_the_dense_layer_only_in_the_2d_network(model, changed):
    network, windows = built(model), torch.rand(1, 60, 10)
    moved = windows.clone()
    moved[:, :, 4] += 1
    difference = (network.features(moved) - network.features(windows)).abs().sum((0, 1, 2))
    assert difference.nonzero().flatten().tolist() == changed


@pytest.mark.parametrize("window", [7, 8, 9, 10, 33, 60, 61, 200])
def test_tscnn_trains_with_the_values_and_gradients_of_pytorchs_convolutions(window):
    torch.manual_seed(0)
    network, windows = built("tscnn", window), torch.rand(3, window, 10)
    ours, theirs = network.along_time(windows, network.convolutions), network.features(windows)
    torch.testing.assert_close(ours, theirs)
    weights, parameters = torch.randn(ours.shape), [*network.convolutions.parameters()]
    gradients = (torch.autograd.grad((out * weights).sum(), parameters) for out in (ours, theirs))
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


def test_our_gru_has_the_values_and_gradients_of_pytorchs(monkeypatch):
    ours, x, weights = gru.GRU(3, 4).double(), torch.randn(5, 7, 3).double().requires_grad_(), torch.randn(5, 7, 4)
    with monkeypatch.context() as patch:
        patch.setattr(gru, "recording", lambda: True)
        outputs = ours(x), nn.GRU.forward(ours, x)[0]
    torch.testing.assert_close(*outputs)
    torch.testing.assert_close(
        *(torch.autograd.grad((out * weights).sum(), [x, *ours.parameters()]) for out in outputs)
    )


def test_hnn_cuts_its_window_into_groups_of_the_label_spacing():
    network = HybridNetwork(tags=2, window=7, lags=0, spacing=3, width=4, channels=2, kernel=2)
    assert network.rows.tolist() == [[0, 0, 0], [1, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize("machine", [Machine(3, 2), ContinuousMachine(3, 2, 0.2)])
def test_a_machines_gradient_is_the_contrastive_update(machine):
    visible, noise = torch.rand(1, 6, 3), Noise(1, torch.device("cpu"))
    with torch.no_grad():
        hidden, rebuilt, again = (part[0] for part in machine.chain(visible, noise.seeded([1])))
    machine.divergence(visible, noise.seeded([1])).backward()
    np.testing.assert_allclose(-machine.up.weight.grad[0], (visible[0].T @ hidden - rebuilt.T @ again) / 6, atol=1e-6)
    if isinstance(machine, ContinuousMachine):
        np.testing.assert_allclose(-machine.slope.grad[0, 0], (hidden**2 - again**2).mean(0), atol=1e-6)
