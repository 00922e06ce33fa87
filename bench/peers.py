"""Runs the peers: Arm's Vela, SCALE-Sim and TFLite's reference kernels."""

import csv
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from counting import HostWork, Row, counted_cycles
from product import Command, Model

HERE = Path(__file__).resolve().parent


def vela_command(model: Model, npu: str, output: Path) -> Command:
    """Compiles for an Ethos-U with the default target's multipliers, memory and bandwidth."""
    return [
        Path(sys.executable).with_name("vela"),
        model.file,
        f"--accelerator-config=ethos-{npu}-256",
        f"--config={HERE / 'vela.ini'}",
        "--system-config=Systolix",
        "--memory-mode=Dedicated_Sram",
        "--arena-cache-size=524288",
        "--optimise=Performance",
        f"--output-dir={output}",
    ]


def vela_report(model: Model, npu: str) -> list[Row]:
    """Vela's estimate, layer by layer. Empty if it refuses the model, or crashes on it."""
    with tempfile.TemporaryDirectory() as folder:
        command = [*vela_command(model, npu, Path(folder)), "--verbose-performance"]
        if subprocess.run(command, capture_output=True).returncode != 0:
            return []
        with next(Path(folder).glob("*per-layer.csv")).open() as file:
            return list(csv.DictReader(file))


def vela_cycles(model: Model) -> int | None:
    """Vela's estimate for the operators that our own cycles count."""
    reports = [vela_report(model, npu) for npu in ("u65", "u85")]
    return counted_cycles(reports, HostWork.of(model.subgraph))


def scalesim_command(model: Model, folder: Path) -> Command:
    """Estimates the model's array layers on a 16x16 weight-stationary array."""
    topology = [["name", "H", "W", "filter H", "filter W", "channels", "filters", "stride", ""]]
    for index, (op, (data, weights, result)) in enumerate(model.products()):
        if op["name"] == "FULLY_CONNECTED":
            sizes = [1, 1, 1, 1, weights[1], weights[0], 1]
        else:
            stride = max(round(data[1] / result[1]), 1)
            padded = [(result[axis] - 1) * stride + weights[axis] for axis in (1, 2)]
            sizes = [*padded, weights[1], weights[2], weights[3], weights[0], stride]
        name = f"DP{index}" if op["name"] == "DEPTHWISE_CONV_2D" else f"layer{index}"
        topology.append([name, *map(str, sizes), ""])
    with (folder / "topology.csv").open("w") as file:
        csv.writer(file).writerows(topology)
    (folder / "layout.csv").write_text("name,\n")
    return [
        *(sys.executable, "-m", "scalesim.scale"),
        *("-c", HERE / "scalesim.cfg"),
        *("-t", folder / "topology.csv"),
        *("-l", folder / "layout.csv"),
        *("-p", folder),
        *("-s", "N"),
    ]


def tflite_interpreter(model: Model) -> Any:
    """On the reference kernels and one thread."""
    import tensorflow as tf

    return tf.lite.Interpreter(
        str(model.file),
        num_threads=1,
        experimental_op_resolver_type=tf.lite.experimental.OpResolverType.BUILTIN_REF,
    )
