"""The tools' own time, each beside its peer in the same run.

Ours are whole processes, start-up included. So are Vela and SCALE-Sim; TFLite is one `invoke`.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import peers
from product import SYSTOLIX, Model, add_model_arguments, chosen_models, measure, query

REPEATS = 3
SCALESIM_SECONDS = 240


def report(
    model: Model, job: str, ours: float, peer_name: str, peer: float, note: str = ""
) -> None:
    times = f"{ours * 1e3:,.1f} ms | {peer_name} | {peer * 1e3:,.1f} ms | {peer / ours:,.1f}"
    print(f"| `{model.name}` | {job} | {times} | {note} |", flush=True)


def run_seconds(model: Model, source: list[str | Path], engine: str, folder: Path) -> float:
    inputs = [f"--input={file}" for file in model.inputs]
    command = [SYSTOLIX, "run", *source, *inputs, f"--engine={engine}", "-o", folder / "outputs"]
    return measure(command, REPEATS).seconds


def against_vela(model: Model, folder: Path) -> None:
    ours = measure([SYSTOLIX, "compile", *model.arguments(), "-o", folder / "m.sxb"], REPEATS)
    vela = measure(peers.vela_command(model, "u85", folder))
    memory = f"{ours.megabytes:.0f} MB against {vela.megabytes:.0f} MB"
    report(model, "`compile`", ours.seconds, "Vela", vela.seconds, memory)


def against_tflite(model: Model, folder: Path) -> None:
    tflite = peers.tflite_seconds(model, REPEATS)
    query("compile", *model.arguments(), "-o", folder / "m.sxb")
    for engine, source in (("reference", model.arguments()), ("isa", [folder / "m.sxb"])):
        report(
            model, f"`{engine}`", run_seconds(model, [*source], engine, folder), "TFLite", tflite
        )


def against_scalesim(model: Model, folder: Path) -> None:
    note = ""
    try:
        limited = ["timeout", str(SCALESIM_SECONDS), *peers.scalesim_command(model, folder)]
        scalesim = measure(limited).seconds
    except subprocess.CalledProcessError as error:
        if error.returncode != 124:
            raise
        scalesim, note = SCALESIM_SECONDS, "SCALE-Sim was stopped"
    estimate = measure([SYSTOLIX, "estimate", *model.arguments()], REPEATS).seconds
    report(model, "`estimate`", estimate, "SCALE-Sim", scalesim, note)
    cycles = query("estimate", *model.arguments())["cycles"]
    for engine in ("rtl", "systemc"):
        seconds = run_seconds(model, model.arguments(), engine, folder)
        rate = f"{cycles / seconds:,.0f} cycles/s"
        report(model, f"`{engine}`", seconds, "SCALE-Sim", scalesim, rate)


def main() -> None:
    contests = {"vela": against_vela, "tflite": against_tflite, "scalesim": against_scalesim}
    parser = argparse.ArgumentParser(description=__doc__)
    add_model_arguments(parser)
    parser.add_argument("--peer", choices=contests, action="append", help="by default all")
    options = parser.parse_args()

    print("| Model | Job | Ours | Peer | Theirs | Ratio | |\n|---|---|---:|---|---:|---:|---|")
    for peer in options.peer or contests:
        for model in chosen_models(options):
            with tempfile.TemporaryDirectory() as folder:
                try:
                    contests[peer](model, Path(folder))
                except (subprocess.CalledProcessError, RuntimeError, ValueError):
                    print(f"| `{model.name}` | | | {peer} | | | did not run |")


if __name__ == "__main__":
    main()
