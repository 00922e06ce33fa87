"""Models, and the programs that they compile to."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._convert import (
    Content,
    FilePath,
    Rounding,
    Settings,
    Shapes,
    Tensors,
    import_options,
    path_of,
    target_choice,
    to_content,
)
from .errors import UserError

_HEADER_BYTES = 16  # enough to tell a program from a model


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

    `shape` is that of the first input, a list of them, or a dict by name or index. `cut_at` ends
    the graph at other tensors, by name or index. `rounding` is FULLY_CONNECTED's.
    """

    def __init__(
        self,
        source: FilePath | Content,
        *,
        shape: Shapes | None = None,
        cut_at: Tensors = (),
        rounding: Rounding | None = None,
    ) -> None:
        options = import_options(shape, cut_at, rounding)
        if isinstance(source, str | os.PathLike):
            self._graph = _core.load_graph(source, options)
        else:
            self._graph = _core.import_model(to_content(source), options)
        self.inputs = to_tensors(self._graph.inputs)
        self.outputs = to_tensors(self._graph.outputs)


class Program:
    """A compiled model, from `compile` or `Program.load`."""

    def __init__(self, program: _core.Program) -> None:
        self._program = program
        self.target = program.target
        self.inputs = to_tensors(program.inputs)
        self.outputs = to_tensors(program.outputs)

    @classmethod
    def load(cls, source: FilePath | Content) -> "Program":
        """Reads a .sxb file, or its bytes."""
        if not isinstance(source, str | os.PathLike):
            return cls(_core.deserialize(to_content(source)))
        return cls(_core.load_program(source))

    def save(self, path: FilePath) -> None:
        """Writes a .sxb file, whole or not at all."""
        _core.save_program(path, self._program)

    def __reduce__(self) -> tuple[Any, ...]:
        return Program.load, (_core.serialize(self._program),)


ModelSource = Model | FilePath | Content
Source = ModelSource | Program


def graph_of(model: Source) -> _core.Graph:
    if isinstance(model, Program):
        raise UserError("this needs the model, and not a compiled program", "usage")
    return (model if isinstance(model, Model) else Model(model))._graph


def program_of(source: Source, target: _core.TargetChoice) -> _core.Program:
    if isinstance(source, str | os.PathLike):
        return _core.load_or_compile(source, target)
    if isinstance(source, Content) and _core.is_program(to_content(source[:_HEADER_BYTES])):
        source = Program.load(source)
    if not isinstance(source, Program):
        return _core.compile(graph_of(source), target)
    return _core.retarget(source._program, target) if target.is_given() else source._program


def compile(
    model: ModelSource,
    *,
    target: FilePath | None = None,
    settings: Settings | None = None,
    dump_ir: FilePath | None = None,
) -> Program:
    """`target` is a preset or a YAML file, and `settings` change its keys: {"array.rows": 8}.

    `dump_ir` is a folder that gets a text file for each stage of the compiler.
    """
    chosen = target_choice(target, settings)
    return Program(_core.compile(graph_of(model), chosen, dump_ir or "", path_of(model)))
