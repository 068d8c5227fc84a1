"""`nn.GRU` with its backward pass written out, for a tape.

On a CPU, PyTorch records some twenty small operations for each time step and spends most of its time on
that bookkeeping. Here the recurrence is one recorded operation, and the weight gradient is one product.
"""

from typing import Any

import torch
from torch import Tensor, nn

from softsensor_cli.models.tape import recording


class _Recurrence(torch.autograd.Function):
    """The GRU's states, (step, row, width), from its (step, row, 3 * width) input terms."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        steps, rows, width = len(inputs), inputs.shape[1], weight.shape[1]
        states = inputs.new_zeros(steps + 1, rows, width)
        hidden = torch.empty_like(inputs)
        gates, new = (part.clone() for part in inputs.split(2 * width, -1))
        weight_t, state = weight.T, states.unbind()
        parts = (hidden, *hidden.split(2 * width, -1), gates, *gates.chunk(2, -1), new)
        by_step = zip(*map(torch.unbind, parts), strict=True)
        for step, (h, h_gates, h_new, gate, reset, update, candidate) in enumerate(by_step):
            torch.addmm(bias, state[step], weight_t, out=h)
            gate.add_(h_gates).sigmoid_()
            candidate.addcmul_(reset, h_new).tanh_()
            torch.lerp(candidate, state[step], update, out=state[step + 1])
        context.save_for_backward(weight, states, gates, new, hidden[..., 2 * width :])
        return states[1:]

    @staticmethod
    def backward(context: Any, outputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        weight, states, gates, new, h_new = context.saved_tensors
        reset, update = gates.chunk(2, -1)
        # A state's derivatives by the step's terms need no recurrence, so all steps get them at once.
        by_new = (1 - update) * (1 - new * new)
        by_h_new = by_new * reset
        factors = torch.stack(
            [by_h_new * h_new * (1 - reset), (states[:-1] - new) * update * (1 - update), by_h_new], 2
        )
        total = outputs.clone(memory_format=torch.contiguous_format)
        totals, spread, terms, flat, kept = map(
            torch.unbind, (total, total.unsqueeze(2), factors, factors.flatten(2), update)
        )
        for step in reversed(range(len(total))):
            terms[step].mul_(spread[step])
            if step:
                totals[step - 1].addcmul_(totals[step], kept[step]).addmm_(flat[step], weight)
        hidden = factors.flatten(2).flatten(0, 1)
        inputs = torch.cat([factors[:, :, :2].flatten(2), total * by_new], dim=-1)
        return inputs, hidden.T @ states[:-1].flatten(0, 1), hidden.sum(0)


class GRU(nn.GRU):
    """One layer from a zero state; maps (row, step, input) to (row, step, width)."""

    weight_ih_l0: Tensor
    bias_ih_l0: Tensor

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__(inputs, width, batch_first=True)

    def forward(self, x: Tensor) -> Tensor:  # type: ignore[override]
        if not recording():
            return super().forward(x)[0]
        inputs = nn.functional.linear(x.transpose(0, 1), self.weight_ih_l0, self.bias_ih_l0)
        return _Recurrence.apply(inputs, self.weight_hh_l0, self.bias_hh_l0).transpose(0, 1)
