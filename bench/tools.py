"""The tools' own time, each beside its peer in the same run. Each part prints a table."""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import peers
import systolix
from product import SYSTOLIX, Model, add_model_arguments, chosen_models, measure, query

REPEATS = 5
SCALESIM_SECONDS = 240
BATCH_SECONDS = 1.0


def ms(seconds: float) -> str:
    return f"{seconds * 1e3:,.1f}"


def seconds_of(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def run_seconds(model: Model, engine: str, folder: Path, repeats: int = REPEATS) -> float:
    inputs = [f"--input={file}" for file in model.inputs]
    command = [SYSTOLIX, "run", *model.arguments(), *inputs, f"--engine={engine}", "-o", folder]
    return measure(command, repeats).seconds


def against_vela(model: Model, folder: Path) -> list[str]:
    # Otherwise numpy starts a thread for each core, whose idle spinning would count.
    vela = measure(["env", "OPENBLAS_NUM_THREADS=1", *peers.vela_command(model, "u85", folder)])
    ours = measure([SYSTOLIX, "compile", *model.arguments(), "-o", folder / "m.sxb"], REPEATS)
    ratio = vela.cpu_seconds / ours.cpu_seconds
    times = [ms(ours.cpu_seconds), ms(vela.cpu_seconds), f"{ratio:.1f}"]
    return [*times, f"{ours.megabytes:.0f}", f"{vela.megabytes:.0f}"]


def invoke_seconds(interpreter: Any, inputs: list[Any]) -> float:
    interpreter.allocate_tensors()
    for port, array in zip(interpreter.get_input_details(), inputs, strict=True):
        interpreter.set_tensor(port["index"], array)
    return min(seconds_of(interpreter.invoke) for _ in range(REPEATS))


def against_tflite(model: Model, _: Path) -> list[str]:
    inputs = [np.load(file) for file in model.inputs]
    tflite = invoke_seconds(peers.tflite_interpreter(model), inputs)
    cells = [f"{systolix.estimate(model.file)['macs'] / 1e6:,.0f}", ms(tflite)]
    for engine in ("reference", "isa"):
        ours = invoke_seconds(systolix.Interpreter(model.file, engine=engine), inputs)
        cells += [ms(ours), f"{tflite / ours:.1f}"]
    samples = 2 * round(BATCH_SECONDS / ours / 2 + 1)
    stacks = [np.repeat(array[None], samples, 0) for array in inputs]
    session = systolix.Session(model.file)
    return [*cells, ms(seconds_of(lambda: session.run(stacks)) / samples)]


def against_scalesim(model: Model, folder: Path) -> list[str]:
    limited = ["timeout", str(SCALESIM_SECONDS), *peers.scalesim_command(model, folder)]
    scalesim = measure(limited).seconds
    ours = [measure([SYSTOLIX, "estimate", *model.arguments()], REPEATS).seconds]
    ours += [run_seconds(model, engine, folder) for engine in ("rtl", "systemc")]
    return [ms(scalesim), *(cell for s in ours for cell in (ms(s), f"{scalesim / s:,.0f}"))]


def simulation_rates(model: Model, folder: Path) -> list[str]:
    cycles = query("estimate", *model.arguments())["cycles"]
    rates = [cycles / run_seconds(model, engine, folder, 2) for engine in ("rtl", "systemc")]
    return [f"{number:,.0f}" for number in (cycles, *rates)]


def single_commands(model: Model, folder: Path) -> list[str]:
    commands: list[list[str | Path]] = [["--help"], ["inspect", *model.arguments()]]
    commands += [["estimate", *model.arguments()], ["verify", *model.arguments(), "--engine=isa"]]
    times = [measure([SYSTOLIX, *command], REPEATS).seconds for command in commands]
    return [ms(s) for s in (*times, *(run_seconds(model, e, folder) for e in ("reference", "isa")))]


def first_simulation(model: Model, folder: Path) -> list[str]:
    command = ["env", f"SYSTOLIX_CACHE={folder}", SYSTOLIX, "verify", *model.arguments()]
    return [f"{measure(command).seconds:.1f}"]


@dataclass(frozen=True)
class Part:
    row: Callable[[Model, Path], list[str]]
    columns: str


PARTS = {
    "vela": Part(against_vela, "`compile`, ms | Vela, ms | Ratio | Our MB | Vela's MB"),
    "tflite": Part(
        against_tflite,
        "M MACs | TFLite, ms | `reference`, ms | Ratio | `isa`, ms | Ratio | `isa` in a batch, ms",
    ),
    "scalesim": Part(
        against_scalesim,
        "SCALE-Sim, ms | `estimate`, ms | Ratio | `rtl`, ms | Ratio | `systemc`, ms | Ratio",
    ),
    "rates": Part(simulation_rates, "Cycles | `rtl`, cycles/s | `systemc`, cycles/s"),
    "commands": Part(
        single_commands,
        "`--help` | `inspect` | `estimate` | `verify` on `isa` | `run` on `reference` | on `isa`",
    ),
    "build": Part(first_simulation, "`verify` with an empty cache, s"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    add_model_arguments(parser)
    options = parser.parse_args()

    part = PARTS[options.part]
    print(f"| Model | {part.columns} |\n|---|" + "---:|" * (part.columns.count("|") + 1))
    for model in chosen_models(options):
        with tempfile.TemporaryDirectory() as folder:
            try:
                cells = part.row(model, Path(folder))
            except (subprocess.CalledProcessError, RuntimeError, ValueError) as error:
                # A peer's refusal is a result, and so is its time limit. Ours is a fault.
                if isinstance(error, systolix.Error) or str(SYSTOLIX) in str(error):
                    raise
                cells = ["the peer gave no result"]
        print(f"| `{model.name}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
