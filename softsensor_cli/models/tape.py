"""Record a computation's kernels once and replay them on the same buffers: what CUDA graphs are on a GPU.

A small network spends most of its time outside its kernels: in Python, in autograd, and making views. A
replay has none of that. It is right only for code that takes the same path whatever the values are.
"""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import cache, partial
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

_RECORDING = ContextVar("recording", default=False)


def recording() -> bool:
    """Whether a tape is being made. A layer then does better with many plain kernels than with one library call."""
    return not torch.compiler.is_exporting() and _RECORDING.get()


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


def _storages(tree: Any) -> set[int]:
    return {leaf.untyped_storage().data_ptr() for leaf in tree_leaves(tree) if isinstance(leaf, Tensor)}


def _kernel(operator: Any, args: Any, kwargs: Any, outputs: Any) -> Callable[[], Any] | None:
    """What repeats an operation on the same tensors; None for a view or an allocation."""
    buffers = list(outputs) if isinstance(outputs, tuple | list) else [outputs]
    given = _storages(args)
    written = [each for each in buffers if _storages(each) - given]
    if operator._schema.is_mutable and torch.Tag.inplace_view not in operator.tags:
        return partial(operator._op, *args, **kwargs)
    if operator is torch.ops.aten.clone.default:
        return partial(outputs.copy_, args[0])
    if not written or "empty" in operator.__name__:
        return None
    if (form := _into_buffers(operator)) and len(written) == len(form[1]):
        return partial(form[0]._op, *args, **kwargs, **dict(zip(form[1], buffers, strict=True)))
    return partial(_copying, partial(operator._op, *args, **kwargs), buffers)


class _Step(NamedTuple):
    kernel: Callable[[], Any]
    reads: set[int]
    writes: set[int]


class _Recorder(TorchDispatchMode):
    def __init__(self) -> None:
        super().__init__()
        self.steps: list[_Step] = []

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # which would import the compiler, in over a second

    def __torch_dispatch__(self, operator: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = operator(*args, **(kwargs or {}))
        if torch.Tag.data_dependent_output in operator.tags or torch.Tag.dynamic_output_shape in operator.tags:
            raise RuntimeError(f"{operator} depends on the values, so the network is not replayable")
        args, kwargs, outputs = tree_map_only(Tensor, Tensor.detach, (args, kwargs or {}, result))
        if kernel := _kernel(operator, args, kwargs, outputs):
            self.steps.append(_Step(kernel, _storages((args, kwargs)), _storages(outputs)))
        return result


def _depending_on(inputs: Sequence[Tensor], steps: Sequence[_Step]) -> list[_Step]:
    """The steps that write to any tensor which the inputs reach."""
    reached = _storages(inputs)
    for step in steps:
        if step.reads & reached:
            reached |= step.writes
    return [step for step in steps if step.writes & reached]


class Tape:
    """Calls `function` once, and replays it for inputs of the same shapes. Each call overwrites the last result.

    `fixed` promises that only the inputs change between calls, so that work on the weights alone is not repeated.
    """

    def __init__(self, function: Callable[..., Tensor], fixed: bool = False) -> None:
        self.function, self.fixed = function, fixed
        self.inputs: list[Tensor] = []

    def __call__(self, *inputs: Tensor) -> Tensor:
        if not self.inputs:
            self._record([x.clone(memory_format=torch.contiguous_format) for x in inputs])
            return self.result
        with torch._C._AutoDispatchBelowADInplaceOrView():
            torch._foreach_copy_(self.inputs, inputs)
            for kernel in self.kernels:
                kernel()
        return self.result

    def _record(self, inputs: list[Tensor]) -> None:
        token = _RECORDING.set(True)
        try:
            with _Recorder() as recorder:
                result = self.function(*inputs)
        finally:
            _RECORDING.reset(token)
        steps = _depending_on(inputs, recorder.steps) if self.fixed else recorder.steps
        self.inputs, self.kernels, self.result = inputs, [step.kernel for step in steps], result.detach()
