"""What the benchmarks share: the models, and calls to the systolix command."""

import argparse
import json
import os
import resource
import struct
import subprocess
import time
from ast import literal_eval
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

SYSTOLIX = Path(__file__).resolve().parent.parent / "build" / "systolix"
PRODUCTS = {"CONV_2D", "DEPTHWISE_CONV_2D", "TRANSPOSE_CONV", "FULLY_CONNECTED"}

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Model:
    """A folder with `model.tflite`, and optionally inputs in `noise/input_K.npy`."""

    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def file(self) -> Path:
        return self.folder / "model.tflite"

    @property
    def inputs(self) -> list[Path]:
        files = self.folder.glob("noise/input_*.npy")
        return sorted(files, key=lambda file: int(file.stem.removeprefix("input_")))

    def arguments(self) -> list[str | Path]:
        """The file, with the inputs' shapes in case it leaves some axis open."""
        return [self.file, *(f"--shape={k}={shape_of(file)}" for k, file in enumerate(self.inputs))]

    @cached_property
    def subgraph(self) -> Any:
        """What `inspect` says of the model's operators and tensors."""
        return query("inspect", *self.arguments())["models"][0]["subgraphs"][0]

    @property
    def has_depthwise_layers(self) -> bool:
        return any(op["name"] == "DEPTHWISE_CONV_2D" for op in self.subgraph["operators"])

    def products(self) -> Iterator[tuple[dict[str, Any], list[list[int]]]]:
        """Each operator with weights, and the shapes of its input, weights and output."""
        for op in self.subgraph["operators"]:
            if op["name"] in PRODUCTS:
                data = op["inputs"][2 if op["name"] == "TRANSPOSE_CONV" else 0]
                tensors = (data, op["inputs"][1], op["outputs"][0])
                yield op, [self.subgraph["tensors"][index]["shape"] for index in tensors]


def shape_of(npy: Path) -> str:
    with npy.open("rb") as file:
        (length,) = struct.unpack("<8xH", file.read(10))
        return ",".join(map(str, literal_eval(file.read(length).decode())["shape"]))


def query(command: str, *arguments: str | Path) -> Any:
    """The JSON result of a systolix command."""
    return json.loads(subprocess.check_output([SYSTOLIX, command, *arguments, "--json"]))


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", help="models to measure; by default all")
    folder = os.environ.get("SYSTOLIX_MODELS")
    parser.add_argument(
        "--models",
        type=Path,
        default=folder,
        required=folder is None,
        help="a folder of NAME/model.tflite; by default SYSTOLIX_MODELS",
    )


def chosen_models(options: argparse.Namespace) -> list[Model]:
    found = sorted(file.parent.name for file in options.models.glob("*/model.tflite"))
    return [Model(options.models / name) for name in options.names or found]


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    megabytes: float


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: Command, repeats: int = 1) -> Usage:
    """The least wall time, processor time and peak memory of a whole process."""

    def once() -> tuple[float, float, float]:
        start, cpu_start = time.perf_counter(), cpu_seconds_of_children()
        # GNU time is small. A child of this process would inherit its peak.
        result = subprocess.run(
            ["time", "--format=%M", *command],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            check=True,
        )
        megabytes = int(result.stderr.split()[-1]) / 1024
        return time.perf_counter() - start, cpu_seconds_of_children() - cpu_start, megabytes

    return Usage(*map(min, zip(*(once() for _ in range(repeats)), strict=True)))
