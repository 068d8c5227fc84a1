"""AdamW on one flat buffer, so that a step is one fused update however many layers and members there are."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn


class FlatAdam:
    def __init__(self, parameters: Sequence[nn.Parameter], members: int, rate: float, decay: float) -> None:
        """Move the parameters into `weights`, of which they become views."""
        self.parameters, self.rate, self.decay = list(parameters), rate, decay
        self.weights = torch.cat([parameter.detach().flatten() for parameter in parameters])
        sizes = [parameter.numel() for parameter in parameters]
        for parameter, part in zip(parameters, self.weights.split(sizes), strict=True):
            parameter.data = part.view(parameter.shape)
        self.gradient = torch.zeros_like(self.weights)
        self.gradient_parts = [part.view_as(p) for p, part in zip(parameters, self.gradient.split(sizes), strict=True)]
        owners = [torch.arange(members).repeat_interleave(size // members) for size in sizes]
        self.owner = torch.cat(owners).to(self.weights.device)
        self.mean, self.square = torch.zeros_like(self.weights), torch.zeros_like(self.weights)
        self.steps = torch.zeros((), device=self.weights.device)

    def step(self, losses: Tensor) -> None:
        """Members share no weight, so the gradient of the summed losses gives each its own."""
        gradients = torch.autograd.grad(losses, self.parameters, torch.ones_like(losses), materialize_grads=True)
        torch._foreach_copy_(self.gradient_parts, gradients)
        # The kernel behind torch.optim.AdamW(fused=True), whose wrapping takes longer than a small network's update.
        torch._fused_adamw_(
            [self.weights], [self.gradient], [self.mean], [self.square], [], [self.steps.add_(1)],
            amsgrad=False, maximize=False,
            lr=self.rate, beta1=0.9, beta2=0.999, eps=1e-8, weight_decay=self.decay,
        )  # fmt: skip

    def tensors(self) -> dict[str, Tensor]:
        return {"weights": self.weights, "mean": self.mean, "square": self.square, "steps": self.steps}
