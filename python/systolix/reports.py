"""What a model holds, and where its cycles go. Each dict is what the command prints with --json."""

import json
import os
from pathlib import Path
from typing import Any, TypedDict, cast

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
from .model import Source, program_of
from .page import Page


class Estimate(TypedDict):
    """The main keys."""

    cycles: int
    macs: int
    utilisation: float
    dram_bytes: int
    inferences_per_second: float | None
    host_only_converts_ends: bool
    host_elements: int
    host_macs: int
    host_operators: list[str]
    host_steps: list[dict[str, Any]]
    layers: list[dict[str, Any]]


class Inspection(TypedDict):
    """The main keys."""

    compiles: bool
    refusal: str
    operator_totals: dict[str, dict[str, Any]]
    subgraphs: list[dict[str, Any]]


def estimate(
    source: Source, *, target: FilePath | None = None, settings: Settings | None = None
) -> Estimate:
    """Counts cycles exactly, by layer, without simulating data."""
    program = program_of(source, target_choice(target, settings))
    return cast(Estimate, json.loads(_core.estimate(program)))


def report(
    source: Source, *, target: FilePath | None = None, settings: Settings | None = None
) -> Page:
    """The estimate as a page of charts."""
    program = program_of(source, target_choice(target, settings))
    return Page(_core.estimate_page(program, Path(path_of(source)).name or "Estimate"))


def inspect(
    model: FilePath | Content,
    *,
    target: FilePath | None = None,
    settings: Settings | None = None,
    shape: Shapes | None = None,
    cut_at: Tensors = (),
    rounding: Rounding | None = None,
) -> Inspection:
    """Lists any .tflite model's operators and tensors, and where each runs or why it cannot."""
    content = _core.read_model(model) if isinstance(model, str | os.PathLike) else to_content(model)
    found = _core.inspect(
        content,
        path_of(model) or "model",
        import_options(shape, cut_at, rounding),
        target_choice(target, settings),
    )
    return cast(Inspection, json.loads(found)["models"][0])
