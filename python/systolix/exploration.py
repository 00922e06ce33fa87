"""Sweeps targets, and chooses one."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from . import _core
from ._convert import FilePath, Settings, path_of, target_choice
from .model import ModelSource, graph_of
from .page import Page

Setting = int | float | str | bool


class Exploration(dict[str, Any]):
    """The keys of `explore --json`. A notebook shows its `page`."""

    def __init__(self, found: _core.Exploration) -> None:
        super().__init__(json.loads(found.json()))
        self._found = found
        self.page = Page(found.page())

    def save_target(self, path: FilePath) -> None:
        """Writes the best target's file. If none meets the goal, an error says by how much."""
        _core.write_file(path, self._found.best_target())

    def _repr_html_(self) -> str:
        return self.page._repr_html_()


def explore(
    models: ModelSource | list[ModelSource] | tuple[ModelSource, ...],
    *,
    target: FilePath | None = None,
    settings: Settings | None = None,
    vary: Mapping[str, Iterable[Setting] | Setting] | None = None,
    fit: str | None = None,
    max_latency: float | None = None,
) -> Exploration:
    """Compiles and times one model or several on many targets, on all cores.

    `vary` replaces the usual range: {"array": ["8x8", "16x16"], "on_chip_kib": [64, 128]}.
    The goal is to `fit` an FPGA part, to run each model in `max_latency` milliseconds, or both.
    """

    def texts(values: Iterable[Setting] | Setting) -> list[str]:
        return [str(values)] if isinstance(values, Setting) else list(map(str, values))

    sources = models if isinstance(models, list | tuple) else [models]
    graphs = [(path_of(each) or f"model {i}", graph_of(each)) for i, each in enumerate(sources)]
    variations = [(key, texts(values)) for key, values in (vary or {}).items()]
    base = target_choice(target, settings)
    return Exploration(_core.explore(graphs, base, variations, fit or "", max_latency))
