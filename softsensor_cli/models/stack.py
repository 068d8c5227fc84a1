"""SS-DDFNN (Guo et al. 2024) and its baselines SAE, GSTAE, SIAE and SS-SIAE: settings of one stack."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Literal

import torch
from torch import Tensor, nn

from softsensor_cli.bounds import Count, Folds, Positive, Weight, Widths
from softsensor_cli.models.attention import LagAttention, PaperAttention
from softsensor_cli.models.network import Batch, MemberLinear, Objective, Pretrained, squared_error


class GatedHead(nn.Module):
    """Sums one gated estimate from each encoder layer (eq. 14-16).

    The sum is bounded, so it is multiplied by `reach` to leave room beyond the training range. All layers
    share one product, in which `own` lets each gate and candidate see only its own layer's code.
    """

    own: Tensor

    def __init__(self, widths: Sequence[int], reach: float) -> None:
        super().__init__()
        self.layer = MemberLinear(sum(widths), 2 * len(widths), gain=0.1)
        own = torch.block_diag(*(torch.ones(width, 1) for width in widths))
        self.register_buffer("own", own.repeat(1, 2), persistent=False)
        self.reach = reach

    def forward(self, codes: Sequence[Tensor]) -> Tensor:
        """Map each layer's (member, row, width) codes to (member, row) estimates."""
        # Transposed, since a product with so few columns is slow.
        pairs = torch.baddbmm(self.layer.bias.mT, (self.layer.weight * self.own).mT, torch.cat([*codes], dim=-1).mT)
        gates, candidates = pairs.chunk(2, dim=1)
        return (gates.sigmoid() * candidates.tanh()).sum(1) * self.reach


class TopHead(nn.Module):
    """A linear estimate from the top layer."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.layer = MemberLinear(width, 1)

    def forward(self, codes: Sequence[Tensor]) -> Tensor:
        return self.layer(codes[-1]).squeeze(-1)


def squared_distances(x: Tensor) -> Tensor:
    """(member, row, row) from (member, row, width)."""
    norms = x.square().sum(-1, keepdim=True)
    return torch.baddbmm(norms + norms.mT, x, x.mT, alpha=-2).clamp_min(0)


def neighbour_divergence(inputs: Tensor, codes: Tensor) -> Tensor:
    """Eq. 10-12: KL(P || Q) over the pairs of a batch, with sigma the median distance between inputs."""
    rows = inputs.shape[1]
    first, second = torch.triu_indices(rows, rows, 1, device=inputs.device)
    # P and Q are symmetric, so the pairs above the diagonal give the same divergence as all ordered pairs.
    pairs = first * rows + second
    apart = squared_distances(inputs).flatten(1).index_select(1, pairs)
    variance = apart.kthvalue((len(pairs) + 1) // 2, dim=1, keepdim=True).values.clamp_min(1e-12)
    log_p = (apart / (-2 * variance)).log_softmax(1)
    log_q = squared_distances(codes).flatten(1).index_select(1, pairs).log1p().neg().log_softmax(1)
    return (log_p.exp() * (log_p - log_q)).sum(1)


def reconstruction_error(rebuilt: Tensor, original: Tensor, labelled: int) -> Tensor:
    """Eq. 13, first two terms: summed over inputs, averaged over labelled and unlabelled rows apart."""
    errors = (rebuilt - original).square().sum(-1)
    if 0 < labelled < errors.shape[1]:
        return errors[:, :labelled].mean(1) + errors[:, labelled:].mean(1)
    return errors.mean(1)


class Stack(Pretrained):
    replayable = True

    def __init__(
        self,
        tags: int,
        window: int,
        lags: int,
        widths: Widths,
        attention: Literal["none", "paper", "lag"],
        decode: Literal["input", "original"],
        pretrain_rows: Literal["labelled", "all", "both"],
        head: Literal["top", "gated"],
        reconstruction_weight: Weight,
        prediction_weight: Weight,
        neighbour_weight: Weight,
        heads: Count = 3,
        knots: Folds = 8,
        reach: Positive = 4.0,
    ) -> None:
        super().__init__()
        self.attention: PaperAttention | LagAttention | None = None
        if attention == "paper":
            self.attention = PaperAttention(window, tags)
        elif attention == "lag":
            self.attention = LagAttention(window, tags, heads, knots)
        inputs = lags + (tags * window if self.attention is None else tags + self.attention.width)
        sizes = list(pairwise([inputs, *widths]))
        self.encoders = nn.ModuleList(MemberLinear(below, width) for below, width in sizes)
        self.decoders = nn.ModuleList(
            MemberLinear(width, inputs if decode == "original" else below) for below, width in sizes
        )
        self.predictors = nn.ModuleList(MemberLinear(width, 1) for width in widths)
        self.head = GatedHead(widths, reach) if head == "gated" else TopHead(widths[-1])
        self.decode, self.pretrain_rows = decode, pretrain_rows
        self.weights = (reconstruction_weight, prediction_weight, neighbour_weight)

    def inputs(self, windows: Tensor, lags: Tensor) -> Tensor:
        """x = [x_t, x_v], or the flattened window without attention."""
        parts = [windows.flatten(2)] if self.attention is None else [windows[:, :, -1], self.attention(windows)]
        return torch.cat([*parts, lags], dim=-1)

    def forward(self, windows: Tensor, lags: Tensor) -> Tensor:
        code, codes = self.inputs(windows, lags), []
        for encoder in self.encoders:
            code = encoder(code).sigmoid()
            codes.append(code)
        return self.head(codes)

    def layer_loss(self, layer: int, batch: Batch) -> Tensor:
        """Eq. 13 for one layer, with those below it fixed."""
        with torch.set_grad_enabled(layer == 0 and torch.is_grad_enabled()):
            x = below = self.inputs(batch.windows, batch.lags)
            for index in range(layer):
                below = self.encoders[index](below).sigmoid()
        code = self.encoders[layer](below).sigmoid()
        # Detached, or the attention would collapse to make its own reconstruction easy.
        target = (x if self.decode == "original" else below).detach()
        labelled = batch.y.shape[1]
        rebuild, predict, neighbours = self.weights
        loss = rebuild * reconstruction_error(self.decoders[layer](code), target, labelled)
        if predict and labelled:
            loss = loss + predict * squared_error(self.predictors[layer](code[:, :labelled])[..., 0], batch.y)
        if neighbours and code.shape[1] > 1:
            loss = loss + neighbours * neighbour_divergence(x.detach(), code)
        return loss

    def pretraining(self) -> list[Objective]:
        objectives = []
        for layer, parts in enumerate(zip(self.encoders, self.decoders, self.predictors, strict=True)):
            modules = nn.ModuleList([*parts, self.attention] if layer == 0 and self.attention else parts)
            loss = partial(self.layer_loss, layer)
            objectives.append(Objective(f"layer_{layer + 1}", [*modules.parameters()], loss, self.pretrain_rows))
        return objectives
