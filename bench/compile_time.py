"""How the CPU time of `compile` and `estimate` grows when a model has ten times the operators.

Tensors are tiny, so that the time is the compiler's own and thousands can be on chip at once.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from product import SYSTOLIX, cpu_seconds_of_children

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests" / "fixtures"))
from builder import SAME, Model, Type, options

BYTE = Type("int8", 1 / 32)
CHANNELS = 16
IMAGE = (1, 2, 2, CHANNELS)


def convolution(model: Model, x: int) -> int:
    weights = model.constant(model.random((CHANNELS, 1, 1, CHANNELS)), Type("int8", 1 / 256))
    table = options("Conv2D", padding=SAME, strideH=1, strideW=1)
    return model.op("CONV_2D", [x, weights, model.constant([0] * CHANNELS)], BYTE, table)


def total(model: Model, terms: list[int]) -> list[int]:
    result = terms[0]
    for term in terms[1:]:
        result = model.op("ADD", [result, term], BYTE)
    return [result]


def fan_out(model: Model, count: int) -> list[int]:
    x = model.input(IMAGE, BYTE)
    return [convolution(model, x) for _ in range(count)]


def join(model: Model, parts: list[int], axis: int) -> int:
    return model.op("CONCATENATION", parts, BYTE, options("Concatenation", axis=axis))


def split(model: Model, count: int) -> list[int]:
    x = model.input((count, *IMAGE[1:]), BYTE)
    table = options("Split", numSplits=count)
    return model.ops("SPLIT", [model.constant(0), x], [BYTE] * count, table)


def chain(model: Model, count: int, between: Callable[[int], int] = lambda x: x) -> list[int]:
    x = model.input(IMAGE, BYTE)
    for _ in range(count):
        x = between(convolution(model, x))
    return [x]


def segments(model: Model, count: int) -> list[int]:
    """SOFTMAX runs on the host."""
    chances, table = Type("int8", 1 / 256, -128), options("Softmax", beta=1.0)
    return chain(model, count, lambda x: model.op("SOFTMAX", [x], chances, table))


def reshapes(model: Model, count: int) -> list[int]:
    x, results = model.input(IMAGE, BYTE), []
    for _ in range(count):
        x = model.op("RESHAPE", [x, model.constant(IMAGE)], BYTE)
        results.append(convolution(model, x))
    return results


def fragments(model: Model, count: int) -> list[int]:
    """Every other branch ends first, which leaves the scratchpad full of small gaps."""
    branches = fan_out(model, count)
    return [convolution(model, x) for x in branches[::2] + branches[1::2]]


def rnn(model: Model, count: int) -> list[int]:
    states = [model.input(IMAGE, BYTE)]
    for step in split(model, count):
        (sums,) = total(model, [convolution(model, step), convolution(model, states[-1])])
        states.append(model.op("TANH", [sums], Type("int8", 1 / 32)))
    return [join(model, states[1:], 0)]


FAMILIES: dict[str, Callable[[Model, int], list[int]]] = {
    "chain": chain,
    "branches": lambda m, n: total(m, fan_out(m, n)),
    "shuffled_branches": lambda m, n: total(
        m, np.random.default_rng(0).permutation(fan_out(m, n)).tolist()
    ),
    "concatenation": lambda m, n: [convolution(m, join(m, fan_out(m, n), 2))],
    "split_and_join": lambda m, n: [join(m, split(m, n)[::-1], 0)],
    "split_to_tables": lambda m, n: [m.op("TANH", [x], BYTE) for x in split(m, n)],
    "inputs": lambda m, n: total(m, [m.input(IMAGE, BYTE) for _ in range(n)]),
    "outputs": fan_out,
    "reshapes": reshapes,
    "segments": segments,
    "fragments": fragments,
    "rnn": rnn,
}
# Only tensors that stay on chip leave gaps there.
SETTINGS = {"fragments": ["--set=on_chip_kib=8192"]}


def cpu_seconds(*command: str | Path) -> float:
    before = cpu_seconds_of_children()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return cpu_seconds_of_children() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(FAMILIES)}; by default all")
    parser.add_argument("--size", type=int, default=500, help="the smaller count of parts")
    parser.add_argument("--repeats", type=int, default=3, help="runs, of which the best counts")
    parser.add_argument("--systolix", type=Path, default=SYSTOLIX, help="the command to measure")
    parser.add_argument("--keep", type=Path, help="a folder to leave the models in")
    chosen = parser.parse_args()
    sizes = (chosen.size, 10 * chosen.size)
    print(f"| Model | Command | {sizes[0]} parts | {sizes[1]} parts | Ratio |")
    print("|---|---|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as temporary:
        folder = chosen.keep or Path(temporary)
        for name in chosen.names or FAMILIES:
            settings = SETTINGS.get(name, [])
            files = [folder / f"{name}_{size}.tflite" for size in sizes]
            for file, size in zip(files, sizes, strict=True):
                model = Model(name, "int8", 0, for_oracle=False)
                file.write_bytes(model.finish(FAMILIES[name](model, size)))
            for command, *rest in (["compile", f"--output={temporary}/p.sxb"], ["estimate"]):
                small, large = (
                    min(
                        cpu_seconds(chosen.systolix, command, file, *rest, *settings)
                        for _ in range(chosen.repeats)
                    )
                    for file in files
                )
                figures = f"{small:.3f} s | {large:.3f} s | {large / small:.1f}"
                print(f"| `{name}` | `{command}` | {figures} |")


if __name__ == "__main__":
    main()
