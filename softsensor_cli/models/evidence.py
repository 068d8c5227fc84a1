"""The prior of `gpfir`, and the choice of its settings by marginal likelihood."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from scipy.optimize import minimize
from torch import Tensor

from softsensor_cli.data.process import Floats
from softsensor_cli.models.drift import Drift


@dataclass(frozen=True)
class Prior:
    linear: Floats
    """(tag, average, factor): a tag's impulse response is this times independent standard normals."""
    kernel: Floats
    """The same shape: the kernel's inputs."""
    kernel_variance: float
    drift: Drift
    power: float


class Evidence:
    """Each setting has a Gaussian prior of its own, and is optimised in units of that prior's deviation.

    The tags' settings are departures from common ones, so that few results cannot single out a tag by chance.
    """

    def __init__(self, x: Floats, y: Floats, clock: Floats, warp: bool) -> None:
        """`x` is (result, average, tag)."""
        self.x, self.y = torch.tensor(x), torch.tensor(y)
        self.apart = torch.tensor(np.abs(clock[:, None] - clock))
        _, count, tags = x.shape
        self.lag = torch.linspace(-1, 1, count, dtype=torch.float64)[:, None]
        spacing = math.log(max(float(np.median(np.diff(clock))), 1e-3))
        size = -0.5 * math.log(max(float(x.var(axis=0).sum()), 1e-6))
        self.settings = {  # (number, mean, deviation); scales and times are logarithms
            "linear": (1, size - 1, 1.5),
            "linear_by_tag": (tags, 0, 1.0),
            "by_lag": (count, 0, 0.5),
            "shape": (2, 0, 1.0),
            "shape_by_tag": (2 * tags, 0, 0.5),
            "smoothness": (1, 1, 1.0),
            "kernel": (1, size - 0.7, 1.0),
            "kernel_by_tag": (tags, 0, 0.7),
            "deviations": (4, -1.2, 1.5),  # kernel, fast drift, slow drift, noise
            "fast_time": (1, spacing + 0.7, 1.0),
            "slow_time": (1, spacing + 4, 1.5),
            "power": (1, 0, 1.0 if warp else 0.0),
        }
        self.sizes = [number for number, _, _ in self.settings.values()]

    def _parts(self, free: Tensor) -> dict[str, Tensor]:
        pieces = zip(self.settings.items(), free.split(self.sizes), strict=True)
        value = {name: mean + deviation * piece for (name, (_, mean, deviation)), piece in pieces}
        tilt, bend = value["shape"][:, None] + value["shape_by_tag"].view(2, -1)
        envelope = (value["by_lag"][:, None] + tilt * self.lag + bend * (self.lag**2 - 0.4)).exp()
        envelope = envelope / envelope.square().mean(0).sqrt()
        steps = (self.lag - self.lag.T).abs() * (len(self.lag) - 1) / 2
        smooth = torch.linalg.cholesky((-steps / value["smoothness"].exp()).exp())
        shapes = envelope.T[:, :, None] * smooth
        by_tag = value["linear_by_tag"]
        return {
            "linear": shapes * (value["linear"] + by_tag).exp()[:, None, None],
            "kernel": shapes * (value["kernel"] + by_tag / 2 + value["kernel_by_tag"]).exp()[:, None, None],
            "variances": (2 * value["deviations"]).exp() + 1e-5,
            "times": torch.cat([value["fast_time"], value["slow_time"]]).exp(),
            "power": 1 + 0.98 * value["power"].tanh(),
        }

    def loss(self, values: Floats) -> tuple[float, Floats]:
        """The negative log posterior of the settings, and its gradient."""
        free = torch.tensor(values, requires_grad=True)
        parts = self._parts(free)
        linear, z = (torch.einsum("rat,taf->rtf", self.x, parts[name]).flatten(1) for name in ("linear", "kernel"))
        power = torch.where(self.y >= 0, parts["power"], 2 - parts["power"])
        y = self.y.sign() * ((1 + self.y.abs()) ** power - 1) / power
        value = free.square().sum() / 2 - ((power - 1) * self.y.abs().log1p()).sum()
        inputs = (linear, z, parts["variances"], parts["times"], y)
        with torch.no_grad():
            likelihood, gradients = self._likelihood(*inputs)
        torch.autograd.backward([value, *inputs], [None, *gradients])
        assert free.grad is not None
        return value.item() + likelihood, free.grad.numpy()

    def _likelihood(
        self, linear: Tensor, z: Tensor, variances: Tensor, times: Tensor, y: Tensor
    ) -> tuple[float, list[Tensor]]:
        """With its gradient by each argument (Rasmussen and Williams, eq. 5.9), written out by hand."""
        half = z.square().sum(1, keepdim=True) / 2
        kernel = torch.addmm(-half - half.T, z, z.T).clamp_(-40, 0).exp_()
        fast, slow = ((self.apart / time).clamp_max_(40) for time in times)
        decay = (-fast).exp_()
        terms = [kernel, torch.addcmul(decay, decay, fast), (-slow).exp_()]
        covariance = (linear @ linear.T).add_(1)
        for term, variance in zip(terms, variances.tolist(), strict=False):
            covariance.add_(term, alpha=variance)
        covariance.diagonal().add_(variances[3])
        factor, failed = torch.linalg.cholesky_ex(covariance)
        if failed:
            return 1e12, [torch.zeros_like(tensor) for tensor in (linear, z, variances, times, y)]
        inverse = torch.cholesky_inverse(factor).T
        solved = inverse @ y
        slope = inverse.addr_(solved, solved, beta=0.5, alpha=-0.5)

        def along(term: Tensor) -> Tensor:
            return slope.flatten() @ term.flatten()

        by_variance = torch.stack([*map(along, terms), slope.trace()])
        by_time = torch.stack([along(decay.mul_(fast).mul_(fast)), along(slow.mul_(terms[2]))]) * variances[1:3] / times
        pulls = kernel.mul_(slope)
        by_z = 2 * variances[0] * (pulls @ z - pulls.sum(1, keepdim=True) * z)
        value = float(y @ solved / 2 + factor.diagonal().log().sum())
        return value, [2 * slope @ linear, by_z, by_variance, by_time, solved]

    def best(self, steps: int) -> Prior:
        start = np.zeros(sum(self.sizes))
        options = {"maxfun": steps, "ftol": 1e-5}
        found = minimize(self.loss, start, jac=True, method="L-BFGS-B", bounds=[(-4, 4)] * len(start), options=options)
        parts = {name: part.numpy() for name, part in self._parts(torch.tensor(found.x)).items()}
        (kernel, fast, slow, noise), (fast_time, slow_time) = parts["variances"].tolist(), parts["times"].tolist()
        drift = Drift(fast, fast_time, slow, slow_time, noise)
        return Prior(parts["linear"], parts["kernel"], kernel, drift, parts["power"].item())
