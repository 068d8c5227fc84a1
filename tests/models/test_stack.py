import itertools
import math

import numpy as np
import pytest
import torch

from softsensor_cli.models.attention import LagAttention, PaperAttention
from softsensor_cli.models.network import Batch
from softsensor_cli.models.stack import GatedHead, Stack, neighbour_divergence, reconstruction_error


def sigmoid(x):
    return 1 / (1 + math.exp(-x))


def test_the_head_sums_a_gated_tanh_from_each_layer():
    head = GatedHead([2, 1], reach=3.0)
    # Columns: the two gates, then the two candidates. The 9s join a layer to another's gate, and must not count.
    head.layer.weight.data = torch.tensor([[[1.0, 9, 0.5, 9], [-1, 9, 2, 9], [9, 3, 9, -2]]])
    head.layer.bias.data = torch.tensor([[[0.1, 0.2, 0.3, 0.4]]])
    estimate = head([torch.tensor([[[0.2, 0.6]]]), torch.tensor([[[0.5]]])])
    by_hand = sigmoid(0.2 - 0.6 + 0.1) * math.tanh(0.1 + 1.2 + 0.3) + sigmoid(1.5 + 0.2) * math.tanh(-1 + 0.4)
    assert estimate.item() == pytest.approx(3 * by_hand, rel=1e-5)


def test_reconstruction_is_averaged_over_labelled_and_unlabelled_rows_apart():
    rebuilt = torch.tensor([[[1.0, 2], [0, 1], [3, 0]]])
    assert reconstruction_error(rebuilt, torch.zeros(1, 3, 2), labelled=1).item() == pytest.approx(5 + (1 + 9) / 2)


def test_the_neighbour_term_is_the_t_sne_divergence_over_ordered_pairs():
    x, h = np.array([[0.0, 0], [1, 0], [0, 3]]), np.array([[0.0], [2], [0.5]])
    pairs = list(itertools.permutations(range(3), 2))
    p = np.array([math.exp(-np.sum((x[i] - x[j]) ** 2) / (2 * 9)) for i, j in pairs])  # the median distance is 3
    q = np.array([1 / (1 + np.sum((h[i] - h[j]) ** 2)) for i, j in pairs])
    p, q = p / p.sum(), q / q.sum()
    assert neighbour_divergence(torch.tensor(x)[None], torch.tensor(h)[None]).item() == pytest.approx(
        np.sum(p * np.log(p / q))
    )


@pytest.mark.parametrize("decode", ["original", "input"])
def test_a_layers_loss_is_the_weighted_sum_of_its_terms(decode):
    torch.manual_seed(0)
    stack = Stack(3, 1, 0, [4, 2], "none", decode, "both", "top", 0.5, 1.6, 2.0)
    x, y = torch.randn(1, 5, 3), torch.randn(1, 2)
    below = stack.encoders[0](x).sigmoid()
    code = stack.encoders[1](below).sigmoid()
    errors = (stack.decoders[1](code) - (x if decode == "original" else below)).square().sum(-1)[0]
    prediction = (stack.predictors[1](code)[0, :2, 0] - y[0]).square().mean()
    expected = 0.5 * (errors[:2].mean() + errors[2:].mean()) + 1.6 * prediction + 2 * neighbour_divergence(x, code)
    loss = stack.layer_loss(1, Batch(x[:, :, None], torch.zeros(1, 5, 0), y, None))
    assert loss.item() == pytest.approx(expected.item(), rel=1e-5)


def test_the_papers_attention_by_hand():
    coded = np.array([[1 + math.sin(1), 0 + math.cos(1)], [0.5 + math.sin(2), 2 + math.cos(2)]])
    weights = np.exp(coded @ coded[1])
    attended = PaperAttention(2, 2)(torch.tensor([[[[1.0, 0], [0.5, 2]]]]))
    np.testing.assert_allclose(attended[0, 0], weights @ coded / weights.sum(), rtol=1e-5)


def test_lag_attention_gives_each_tag_its_own_dead_time():
    attention = LagAttention(window=3, tags=2, heads=1, knots=3, sharpness=100.0)
    attention.scores.data = torch.tensor([[[[1.0, 0, 0]], [[0, 0, 1]]]])
    windows = torch.tensor([[[[1.0, 10], [2, 20], [3, 30]], [[4, 40], [5, 50], [6, 60]]]])
    np.testing.assert_allclose(attention(windows).detach()[0], [[1, 30], [4, 60]], atol=1e-4)
