"""Sweeps targets, and chooses one."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from . import _core
from ._convert import FilePath, Settings, path_of, target_choice
from .errors import UserError
from .model import ModelSource, graph_of
from .page import Page

Setting = int | float | str | bool


class Exploration(dict[str, Any]):
    """The keys of `explore --json`. A notebook shows its `page`."""

    def __init__(self, found: _core.Exploration) -> None:
        super().__init__(json.loads(found.json()))
        self.page = Page(found.page())
        self._best_target: str | UserError
        try:
            self._best_target = found.best_target()
        except UserError as error:
            self._best_target = error

    def save_target(self, path: FilePath) -> None:
        """Writes the best target's file. If none meets the goal, an error says by how much."""
        if isinstance(self._best_target, UserError):
            raise self._best_target
        _core.write_file(path, self._best_target)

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
    A target on which the host does more than convert the ends meets no latency.
    """

    def texts(values: Iterable[Setting] | Setting) -> list[str]:
        if isinstance(values, str) or not isinstance(values, Iterable):
            return [str(values)]
        return list(map(str, values))

    sources = models if isinstance(models, list | tuple) else [models]
    graphs = [(path_of(each) or f"model {i}", graph_of(each)) for i, each in enumerate(sources)]
    variations = [(key, texts(values)) for key, values in (vary or {}).items()]
    base = target_choice(target, settings)
    return Exploration(_core.explore(graphs, base, variations, fit or "", max_latency))
