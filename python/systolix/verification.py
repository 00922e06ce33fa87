"""Compares an engine with the reference. Each dict is what the command prints with --json."""

import json
from typing import Any, Literal, TypedDict, cast

from . import _core
from ._convert import FilePath, Inputs, Settings, checked_integer, target_choice, to_sample
from .errors import UserError
from .model import ModelSource, graph_of

CheckedEngine = Literal["isa", "rtl", "systemc"]


class Verification(TypedDict):
    """The main keys."""

    cycles: int
    estimated_cycles: int
    comparisons: list[dict[str, Any]]


class RandomVerification(TypedDict):
    """The main keys."""

    passed: int
    operators: int
    tensors_compared: int
    cycle_differences: list[int]


def _options(
    target: _core.TargetChoice,
    engine: CheckedEngine,
    rtl: FilePath | None,
    stalls: int,
    seed: int,
    check_cycles: bool,
) -> _core.VerifyOptions:
    chosen = _core.EngineChoice(engine, rtl or "", checked_integer("stalls", stalls, 31))
    return _core.VerifyOptions(target, chosen, checked_integer("seed", seed, 32), check_cycles)


def verify(
    model: ModelSource,
    inputs: Inputs | None = None,
    *,
    engine: CheckedEngine = "rtl",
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
    options = _options(target_choice(target, settings), engine, rtl, stalls, seed, check_cycles)
    graph = graph_of(model)
    found = _core.verify(graph, to_sample(graph.inputs, inputs), options)
    return cast(Verification, json.loads(found))


def verify_random(
    graphs: int,
    *,
    engine: CheckedEngine = "rtl",
    target: FilePath | None = None,
    settings: Settings | None = None,
    seed: int = 0,
    rtl: FilePath | None = None,
    stalls: int = 0,
    check_cycles: bool = False,
    shard: tuple[int, int] = (1, 1),
    vary_target: bool = False,
    keep_going: bool = False,
    folder: FilePath = "",
) -> RandomVerification:
    """Verifies the random graphs from `seed` upward, on all cores.

    A graph that fails is shrunk and saved in `folder`, and a `RunError` then describes it.
    `shard=(i, n)` takes only the ith of every n graphs.
    """
    index, count = shard
    if not 1 <= index <= count < 2**32:
        raise UserError("`shard` is (i, n), with i from 1 to n", "usage")
    options = _options(target_choice(target, settings), engine, rtl, stalls, seed, check_cycles)
    graphs = checked_integer("graphs", graphs, 31)
    found = _core.verify_random(
        graphs, (index - 1, count), vary_target, keep_going, folder, options
    )
    return cast(RandomVerification, json.loads(found))
