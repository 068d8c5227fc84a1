"""AdamW as one fused update, with its state in flat buffers, however many layers and members there are."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn


class FlatAdam:
    def __init__(self, parameters: Sequence[nn.Parameter], rate: float, decay: float) -> None:
        """Move the parameters into `weights`, of which they become views."""
        self.parameters, self.rate, self.decay = list(parameters), rate, decay
        self.weights = torch.cat([parameter.detach().flatten() for parameter in parameters])
        self.mean, self.square = torch.zeros_like(self.weights), torch.zeros_like(self.weights)
        self.steps = torch.zeros((), device=self.weights.device)
        self._parts = [self._split(flat) for flat in (self.weights, self.mean, self.square)]
        for parameter, part in zip(parameters, self._parts[0], strict=True):
            parameter.data = part

    def _split(self, flat: Tensor) -> list[Tensor]:
        parts = flat.split([parameter.numel() for parameter in self.parameters])
        return [part.view_as(parameter) for part, parameter in zip(parts, self.parameters, strict=True)]

    def step(self, losses: Tensor) -> None:
        """Members share no weight, so the gradient of the summed losses gives each its own."""
        gradients = torch.autograd.grad(losses, self.parameters, torch.ones_like(losses), allow_unused=True)
        used = [at for at, gradient in enumerate(gradients) if gradient is not None]
        weights, means, squares = ([parts[at] for at in used] for parts in self._parts)
        # The kernel behind torch.optim.AdamW(fused=True), whose wrapping takes longer than a small network's update.
        torch._fused_adamw_(
            weights, [gradients[at].contiguous() for at in used], means, squares, [],
            [self.steps.add_(1)] * len(weights), amsgrad=False, maximize=False,
            lr=self.rate, beta1=0.9, beta2=0.999, eps=1e-8, weight_decay=self.decay,
        )  # fmt: skip

    def keep(self, members: Tensor, kept: Tensor) -> None:
        """Copy the weights of the marked members into `kept`, which is laid out like `weights`."""
        marked = members.to(kept.device)[:, None]
        for now, part in zip(self._parts[0], self._split(kept), strict=True):
            by_member = part.view(len(members), -1)
            torch.where(marked, now.view_as(by_member), by_member, out=by_member)

    def tensors(self) -> dict[str, Tensor]:
        return {"weights": self.weights, "mean": self.mean, "square": self.square, "steps": self.steps}
