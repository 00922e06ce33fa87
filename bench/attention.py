"""The cycles of transformer blocks and of SOFTMAX on the default target, for many shapes."""

import argparse
import math
import tempfile
from pathlib import Path
from typing import Any

from product import query

TOKENS = (49, 196, 576, 1024)
HEAD_SIZES = (16, 32, 64)
WIDTH = 192
ROW_LENGTHS = (2, 4, 9, 16, 21, 64, 256, 1024)
SOFTMAX_ELEMENTS = 1 << 18


def estimate(shape: list[int], layers: list[str]) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "layers.yaml"
        file.write_text(f"input: {shape}\nlayers: [{', '.join(layers)}]\n")
        return query("estimate", file)


def encoder_block(head_size: int) -> list[str]:
    return [
        "{type: layer_norm}",
        f"{{type: attention, heads: {WIDTH // head_size}}}",
        "{type: add, with: input, name: attended}",
        "{type: layer_norm}",
        f"{{type: dense, units: {4 * WIDTH}, activation: gelu}}",
        f"{{type: dense, units: {WIDTH}}}",
        "{type: add, with: attended}",
    ]


def print_blocks() -> None:
    print("| Tokens |", " | ".join(f"Heads of {size}" for size in HEAD_SIZES), "|")
    print("|---:" * (1 + len(HEAD_SIZES)) + "|")
    for tokens in TOKENS:
        blocks = [estimate([1, tokens, WIDTH], encoder_block(size)) for size in HEAD_SIZES]
        print(f"| {tokens:,} |", " | ".join(f"{b['utilisation']:.0%}" for b in blocks), "|")


def print_softmax() -> None:
    per_row, per_vector = [], []
    for length in ROW_LENGTHS:
        rows = SOFTMAX_ELEMENTS // length
        result = estimate([1, rows, length], ["{type: softmax}"])
        vectors = math.ceil(length / result["target"]["array"]["columns"])
        per_row.append(f"{result['cycles'] / rows:.1f}")
        per_vector.append(f"{result['cycles'] / rows / vectors:.1f}")
    print("| Elements in a row |", " | ".join(f"{length:,}" for length in ROW_LENGTHS), "|")
    print("|---" + "|---:" * len(ROW_LENGTHS) + "|")
    print("| Cycles a row |", " | ".join(per_row), "|")
    print("| Cycles a vector, full or not |", " | ".join(per_vector), "|")


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    print_blocks()
    print()
    print_softmax()
