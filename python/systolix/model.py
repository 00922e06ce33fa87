"""Models, and the programs that they compile to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from . import _core
from ._convert import FilePath, Settings, options_for

Rounding = Literal["double", "litert"]


@dataclass(frozen=True)
class Tensor:
    """An input or output. Its real value is `scale * (stored - zero_point)`."""

    name: str
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    scale: float = 1.0
    zero_point: int = 0


def to_tensors(ports: Sequence[_core.Tensor]) -> list[Tensor]:
    def one(port: _core.Tensor) -> Tensor:
        pairs = zip(port.quantization.scales, port.quantization.zero_points, strict=True)
        return Tensor(port.name, np.dtype(port.type), tuple(port.shape), *next(pairs, ()))

    return [one(port) for port in ports]


class Model:
    """A .tflite file or its bytes, a layer list or a topology, read and checked.

    `shape` is that of the first input, or one for each name. `cut_at` ends the graph at other
    tensors, by name or index. `rounding` is FULLY_CONNECTED's.
    """

    def __init__(
        self,
        source: FilePath | bytes,
        *,
        shape: Sequence[int] | Mapping[str, Sequence[int]] | None = None,
        cut_at: str | Sequence[str | int] = (),
        rounding: Rounding | None = None,
    ) -> None:
        options = _core.Options()
        if shape is not None:
            shapes = shape if isinstance(shape, Mapping) else {"": shape}
            options.shapes = [f"{name}={','.join(map(str, s))}" for name, s in shapes.items()]
        options.cut_at = [cut_at] if isinstance(cut_at, str) else [str(t) for t in cut_at]
        options.rounding = rounding or ""
        if isinstance(source, bytes):
            self._graph = _core.import_model(_core.Content(source), options)
        else:
            options.file = source
            self._graph = _core.load_graph(options)
        self.inputs = to_tensors(self._graph.inputs)
        self.outputs = to_tensors(self._graph.outputs)


class Program:
    """A compiled model, from `compile` or `Program.load`."""

    def __init__(self, program: _core.Program) -> None:
        self._program = program
        self.inputs = to_tensors(program.inputs)
        self.outputs = to_tensors(program.outputs)

    @classmethod
    def load(cls, path: FilePath) -> "Program":
        options = _core.Options()
        options.file = path
        return cls(_core.load_program(options))

    def save(self, path: FilePath) -> None:
        """Writes a .sxb file, whole or not at all."""
        _core.save_program(path, self._program)


ModelSource = Model | FilePath | bytes
Source = ModelSource | Program


def graph_of(model: ModelSource) -> _core.Graph:
    return (model if isinstance(model, Model) else Model(model))._graph


def program_of(source: Source, options: _core.Options) -> _core.Program:
    if isinstance(source, Program):
        changes = options.target or options.overrides
        return _core.retarget(source._program, options) if changes else source._program
    if isinstance(source, Model | bytes):
        return _core.compile(graph_of(source), options)
    options.file = source
    return _core.load_or_compile(options)


def compile(
    model: ModelSource, *, target: FilePath | None = None, settings: Settings | None = None
) -> Program:
    """`target` is a preset or a YAML file, and `settings` change its keys: {"array.rows": 8}."""
    return Program(_core.compile(graph_of(model), options_for(target, settings)))
