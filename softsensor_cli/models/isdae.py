"""ISDAE (Chu et al.): a sparse denoising autoencoder driven by the quality index. With gamma = 0 it is SDAE."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from softsensor_cli.bounds import Count, Positive, Rate, Share, Weight
from softsensor_cli.data.process import Floats
from softsensor_cli.models.contract import Grader
from softsensor_cli.models.ensemble import Ensemble
from softsensor_cli.models.network import Batch, MemberLinear, Network, Noise, squared_error


def masked(x: Tensor, rate: float, noise: Noise) -> Tensor:
    """A copy in which each input is zeroed with probability `rate`."""
    return x * (noise.uniform(x) >= rate)


def sparsity_penalty(codes: Tensor, rho: float) -> Tensor:
    """Each member's sum over units of KL(rho || the unit's mean activation)."""
    mean = codes.mean(1).clamp(1e-6, 1 - 1e-6)
    return (rho * (rho / mean).log() + (1 - rho) * ((1 - rho) / (1 - mean)).log()).sum(-1)


class SparseAutoencoder(Network):
    """`limits` and `grade_weights` come from the recipe, and serve the losses only."""

    replayable = True
    cuts: Tensor
    balance: Tensor

    def __init__(
        self,
        tags: int,
        window: int,
        numeric: bool,
        hidden: Count,
        alpha: Positive,
        beta: Weight,
        gamma: Weight,
        rho: Share,
        masking: Rate,
        limits: list[float],
        grade_weights: list[float],
    ) -> None:
        super().__init__()
        inputs = tags * window
        hidden = max(hidden, inputs + inputs // 2 + 1)  # more units than inputs
        self.encoder, self.decoder = MemberLinear(inputs, hidden), MemberLinear(hidden, inputs)
        self.index = MemberLinear(hidden, 1 if numeric else len(grade_weights))
        self.classifier = MemberLinear(hidden, len(grade_weights))
        self.register_buffer("cuts", torch.tensor(limits), persistent=False)
        self.register_buffer("balance", torch.tensor(grade_weights), persistent=False)
        self.alpha, self.beta, self.gamma = alpha, beta, gamma
        self.numeric, self.rho, self.masking = numeric, rho, masking

    def code(self, windows: Tensor) -> Tensor:
        return self.encoder(windows.flatten(2)).sigmoid()

    def forward(self, windows: Tensor, lags: Tensor) -> Tensor:
        return self.index(self.code(windows))[..., 0]

    def probabilities(self, windows: Tensor) -> Tensor:
        return self.classifier(self.code(windows)).softmax(-1)

    def rebuilt(self, windows: Tensor) -> Tensor:
        return self.decoder(self.code(windows)).view(windows.shape)

    def grade_loss(self, logits: Tensor, y: Tensor) -> Tensor:
        """Cross-entropy in which every grade weighs the same, however rare it is."""
        grades = torch.bucketize(y.contiguous(), self.cuts)
        return nn.functional.cross_entropy(logits.mT, grades, self.balance, reduction="none").mean(-1)

    def index_loss(self, codes: Tensor, y: Tensor) -> Tensor:
        """Weighted by gamma. At gamma = 0 the index is still read off the codes, but does not shape them."""
        output = self.index(codes if self.gamma else codes.detach())
        return (self.gamma or 1.0) * (squared_error(output[..., 0], y) if self.numeric else self.grade_loss(output, y))

    def autoencoder_loss(self, batch: Batch) -> Tensor:
        """alpha * (reconstruction + beta * sparsity) + gamma * index loss."""
        codes = self.code(masked(batch.windows, self.masking, batch.noise))
        reconstruction = (self.decoder(codes) - batch.windows.flatten(2)).square().sum(-1).mean(-1)
        loss = self.alpha * (reconstruction + self.beta * sparsity_penalty(codes, self.rho))
        return loss + self.index_loss(codes[:, : batch.y.shape[1]], batch.y)

    def classifier_loss(self, batch: Batch) -> Tensor:
        codes = self.code(batch.windows)
        return self.grade_loss(self.classifier(codes), batch.y) + self.index_loss(codes, batch.y)


@dataclass(frozen=True)
class Assessor(Grader):
    """The classifier, and a second autoencoder that knows optimal operation only."""

    classifier: Ensemble
    optimal: Ensemble
    centre: Floats
    spread: Floats
    """The second autoencoder's inputs are standardised on the optimal rows."""

    def estimate(self, windows: Floats, lags: Floats) -> Floats:
        return self.classifier.estimate(windows, lags)

    def member_estimates(self, windows: Floats, lags: Floats) -> Floats:
        return self.classifier.member_estimates(windows, lags)

    def probabilities(self, windows: Floats) -> Floats:
        return self.classifier.evaluate(SparseAutoencoder.probabilities, windows).mean(axis=0, dtype=float)

    def contributions(self, windows: Floats) -> Floats:
        """Each tag's share of the squared reconstruction error."""
        standard = (windows - self.centre) / self.spread
        rebuilt = self.optimal.evaluate(SparseAutoencoder.rebuilt, standard).mean(axis=0, dtype=float)
        errors = np.square(rebuilt - standard).sum(axis=1) + 1e-30
        return errors / errors.sum(axis=1, keepdims=True)
