"""Record a computation's kernels once and replay them on the same buffers: what CUDA graphs are on a GPU.

A small network spends most of its time outside its kernels: in Python, in autograd, and making views. A
replay has none of that. It is right only for code that takes the same path whatever the values are.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only


@cache
def _into_buffers(operator: Any) -> tuple[Any, list[str]] | None:
    """The operator's form that writes to given tensors, and the names of those arguments."""

    def inputs(overload: Any) -> list[tuple[str, str]]:
        return [(argument.name, str(argument.type)) for argument in overload._schema.arguments if not argument.is_out]

    packet = operator.overloadpacket
    for overload in (getattr(packet, name) for name in packet.overloads()):
        names = [argument.name for argument in overload._schema.arguments if argument.is_out]
        # A generated form only copies the result, and some do not take scalars as their originals do.
        if names and inputs(overload) == inputs(operator) and torch.Tag.generated not in overload.tags:
            return overload, names
    return None


def _copying(kernel: Callable[[], Any], buffers: Sequence[Tensor | None]) -> None:
    results = kernel()
    for buffer, result in zip(buffers, results if isinstance(results, tuple | list) else [results], strict=True):
        if buffer is not None:
            buffer.copy_(result)


class _Recorder(TorchDispatchMode):
    def __init__(self) -> None:
        super().__init__()
        self.kernels: list[Callable[[], Any]] = []

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # which would import the compiler, in over a second

    def __torch_dispatch__(self, operator: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = operator(*args, **(kwargs or {}))
        if torch.Tag.data_dependent_output in operator.tags or torch.Tag.dynamic_output_shape in operator.tags:
            raise RuntimeError(f"{operator} depends on the values, so the network is not replayable")
        args, kwargs, outputs = tree_map_only(Tensor, Tensor.detach, (args, kwargs or {}, result))
        buffers = list(outputs) if isinstance(outputs, tuple | list) else [outputs]
        given = {leaf.untyped_storage().data_ptr() for leaf in tree_leaves(args) if isinstance(leaf, Tensor)}
        written = [
            each for each in buffers if isinstance(each, Tensor) and each.untyped_storage().data_ptr() not in given
        ]
        if operator._schema.is_mutable and torch.Tag.inplace_view not in operator.tags:
            self.kernels.append(partial(operator._op, *args, **kwargs))
        elif operator is torch.ops.aten.clone.default:
            self.kernels.append(partial(outputs.copy_, args[0]))
        elif written and "empty" not in operator.__name__:
            if (form := _into_buffers(operator)) and len(written) == len(form[1]):
                self.kernels.append(partial(form[0]._op, *args, **kwargs, **dict(zip(form[1], buffers, strict=True))))
            else:
                self.kernels.append(partial(_copying, partial(operator._op, *args, **kwargs), buffers))
        return result


class Tape:
    """Calls `function` once, and replays it for inputs of the same shapes. Each call overwrites the last result."""

    def __init__(self, function: Callable[..., Tensor]) -> None:
        self.function = function
        self.inputs: list[Tensor] = []

    def __call__(self, *inputs: Tensor) -> Tensor:
        if not self.inputs:
            self.inputs = [x.clone(memory_format=torch.contiguous_format) for x in inputs]
            with _Recorder() as recorder:
                result = self.function(*self.inputs)
            self.kernels, self.result = recorder.kernels, result.detach()
            return self.result
        with torch._C._AutoDispatchBelowADInplaceOrView():
            torch._foreach_copy_(self.inputs, inputs)
            for kernel in self.kernels:
                kernel()
        return self.result
