"""Estimates and verification. The results are what the commands print with --json."""

import json
import os
from typing import Any, Literal, TypedDict, cast

from . import _core
from ._convert import FilePath, Inputs, Settings, options_for, to_feeds
from .errors import UserError
from .model import ModelSource, Source, graph_of, program_of
from .session import engine_options


class Estimate(TypedDict):
    """The main keys."""

    cycles: int
    macs: int
    utilisation: float
    dram_bytes: int
    host_macs: int
    host_operators: list[str]
    layers: list[dict[str, Any]]


class Verification(TypedDict):
    """The main keys."""

    cycles: int
    estimated_cycles: int
    comparisons: list[dict[str, Any]]


def estimate(
    source: Source, *, target: FilePath | None = None, settings: Settings | None = None
) -> Estimate:
    """Counts cycles exactly, by layer, without simulating data."""
    report = _core.estimate(program_of(source, options_for(target, settings)))
    return cast(Estimate, json.loads(report))


def verify(
    model: ModelSource,
    inputs: Inputs | None = None,
    *,
    engine: Literal["isa", "rtl", "systemc"] = "rtl",
    target: FilePath | None = None,
    settings: Settings | None = None,
    seed: int = 0,
    rtl: FilePath | None = None,
    stalls: int = 0,
    check_cycles: bool = False,
) -> Verification:
    """Compares an engine with the reference, on `inputs` or on random ones from `seed`.

    A difference is a `RunError` that names the first wrong operator and element.
    """
    if not (0 <= seed < 2**32 and 0 <= stalls < 2**31):
        raise UserError("`seed` must be from 0 to 2**32 - 1, and `stalls` to 2**31 - 1", "usage")
    options = engine_options(engine, target, settings)
    options.seed = seed
    options.rtl = os.fspath(rtl or "")
    options.stalls = stalls
    options.check_cycles = check_cycles
    graph = graph_of(model)
    feeds = None if inputs is None else to_feeds(graph.inputs, inputs)
    return cast(Verification, json.loads(_core.verify(graph, feeds, options)))
