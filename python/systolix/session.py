"""Runs models and programs on numpy arrays."""

from typing import Literal

from . import _core
from ._convert import Array, FilePath, Inputs, Settings, target_choice, to_array, to_feeds
from .model import Source, graph_of, program_of, to_tensors

Engine = Literal["reference", "isa", "rtl", "systemc"]


def open_session(
    source: Source,
    engine: _core.EngineChoice,
    target: _core.TargetChoice,
    keeps_tensors: bool = False,
) -> _core.Session:
    if engine.name != "reference":
        return _core.program_session(program_of(source, target), engine, keeps_tensors)
    target.check()  # it has no effect, but a mistake in it is still reported
    return _core.reference_session(graph_of(source), keeps_tensors)


class Session:
    """A model or a program, made ready to run on one engine. Threads may share one."""

    def __init__(
        self,
        source: Source,
        *,
        engine: Engine = "isa",
        target: FilePath | None = None,
        settings: Settings | None = None,
    ) -> None:
        chosen = _core.EngineChoice(engine, "", 0)
        self._attach(open_session(source, chosen, target_choice(target, settings)))

    def _attach(self, session: _core.Session) -> None:
        self._session = session
        self._ports = session.inputs
        self.inputs = to_tensors(self._ports)
        self.outputs = to_tensors(session.outputs)
        self.cycles = 0
        """Of one sample in the last run: the estimate's on "isa", and 0 on the reference."""

    def run(self, inputs: Inputs) -> list[Array]:
        """The outputs for an array, a list with one for each input, or a dict by name or index.

        A list is refused if two of its arrays could trade places, since converters reorder inputs.
        An array may be a stack of samples, which then run on all cores, and give stacked outputs.
        """
        execution = self._session.run(to_feeds(self._ports, inputs))
        self.cycles = execution.cycles
        return [to_array(value) for value in execution.outputs]


def run(
    source: Source,
    inputs: Inputs,
    *,
    engine: Engine = "isa",
    target: FilePath | None = None,
    settings: Settings | None = None,
) -> list[Array]:
    """Makes a `Session`, and runs it once."""
    return Session(source, engine=engine, target=target, settings=settings).run(inputs)
