"""Writes the RTL, a program as C, or a test bench. Each call returns the files in its folder.

An export takes the place of an earlier one, whole or not at all. Unless it is forced to, it refuses
to replace a file that has changed since.
"""

import json
from collections.abc import Callable

from . import _core
from ._convert import (
    FilePath,
    Inputs,
    Settings,
    checked_integer,
    path_of,
    target_choice,
    to_sample,
)
from .model import Source, program_of


def _files(report: str) -> list[str]:
    return list(json.loads(report)["files"])


def _export_program(
    export: Callable[..., str],
    source: Source,
    folder: FilePath,
    inputs: Inputs | None,
    target: _core.TargetChoice,
    seed: int,
    force: bool,
) -> list[str]:
    program = program_of(source, target)
    options = _core.FolderOptions(folder, force, path_of(source), target)
    sample = to_sample(program.inputs, inputs)
    return _files(export(program, sample, checked_integer("seed", seed, 32), options))


def export_rtl(
    folder: FilePath,
    *,
    target: FilePath | None = None,
    settings: Settings | None = None,
    board: str | None = None,
    force: bool = False,
) -> list[str]:
    """The RTL with the target's parameters, and a project for the `board` if one is named."""
    chosen = target_choice(target, settings)
    options = _core.FolderOptions(folder, force, "", chosen)
    return _files(_core.export_rtl(chosen, options, board or ""))


def export_c(
    source: Source,
    folder: FilePath,
    inputs: Inputs | None = None,
    *,
    target: FilePath | None = None,
    settings: Settings | None = None,
    seed: int = 0,
    force: bool = False,
) -> list[str]:
    """The program, the driver, and a main() that checks `inputs`, or random ones from `seed`."""
    chosen = target_choice(target, settings)
    return _export_program(_core.export_c, source, folder, inputs, chosen, seed, force)


def export_testbench(
    source: Source,
    folder: FilePath,
    inputs: Inputs | None = None,
    *,
    target: FilePath | None = None,
    settings: Settings | None = None,
    seed: int = 0,
    force: bool = False,
) -> list[str]:
    """The RTL, memory images and a plain SystemVerilog bench that runs the program."""
    chosen = target_choice(target, settings)
    return _export_program(_core.export_testbench, source, folder, inputs, chosen, seed, force)
