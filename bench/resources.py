#!/usr/bin/env python3
"""Holds the resource model to Yosys, on the targets of resources.csv.

    bench/resources.py               prints the model's error on each target
    bench/resources.py --measure     first synthesizes them all again, at minutes each
    bench/resources.py --fit         prints weights for synth/resource_model.cpp; needs numpy

Only rows whose use is "fit" shape the weights. Those marked "check" are held out.
"""

import argparse
import csv
import json
import math
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TABLE = ROOT / "bench/resources.csv"
KEYS = [
    "part",
    "array.rows",
    "array.columns",
    "on_chip_kib",
    "axi_bits",
    "pack_dsp",
    "wide_lanes",
    "banks",
]
FIGURES = ["luts", "flip_flops", "dsps", "block_rams"]

# Counted from the RTL, since small arrays cannot tell a cell's cost from a column's. A cell has an
# 8-bit select and an adder; it registers two weights, its operand, its product and its sum.
CELL = {"luts": 8 + 18, "flip_flops": 2 * 9 + 8 + 16 + 18}

Row = dict[str, str]


def systolix(row: Row, *arguments: str) -> Any:
    settings = [f"--set={key}={row[key]}" for key in KEYS]
    command = [str(ROOT / "build/systolix"), *arguments, "--json", *settings]
    return json.loads(subprocess.check_output(command))


def terms(row: Row) -> list[float]:
    """As terms_of in synth/resource_model.cpp."""
    rows, columns = int(row["array.rows"]), int(row["array.columns"])
    bus = int(row["axi_bits"]) // 8
    rotators = sum(size * math.log2(size) for size in (rows, columns, bus, bus))
    banks = int(row["banks_in_use"]) * max(rows, columns, bus)
    wide_lanes = columns if row["wide_lanes"] == "true" else 0
    return [1, rows * columns, columns, rotators + banks, wide_lanes]


def fit(rows: list[Row], figure: str) -> str:
    """Least squares on the relative error."""
    import numpy as np

    measured = np.array([float(row[figure]) for row in rows])
    matrix = np.array([terms(row) for row in rows]) / measured[:, None]
    rest = 1 - CELL[figure] * matrix[:, 1]
    fitted = np.linalg.lstsq(np.delete(matrix, 1, axis=1), rest, rcond=None)[0]
    weights = np.insert(fitted, 1, CELL[figure])
    return ", ".join(f"{weight:.4g}" for weight in weights)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--measure", action="store_true")
    parser.add_argument("--fit", action="store_true")
    options = parser.parse_args()
    with TABLE.open() as file:
        rows = list(csv.DictReader(file))

    if options.measure:
        for row in rows:
            measured = systolix(row, "synth", "--no-route")
            row.update({figure: str(measured[figure]) for figure in FIGURES})
        with TABLE.open("w") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)

    if options.fit:
        for family, is_ecp5 in ("ECP5", True), ("AMD", False):
            chosen = [
                r for r in rows if r["use"] == "fit" and r["part"].startswith("LFE") == is_ecp5
            ]
            print(f"{family}: {{{fit(chosen, 'luts')}}}, {{{fit(chosen, 'flip_flops')}}}")
        return

    for row in rows:
        layers = str(ROOT / "examples/layers.yaml")
        model = systolix(row, "explore", layers, f"--vary=banks={row['banks']}")["points"][0]
        errors = [f"{name} {model[name] / float(row[name]) - 1:+6.1%}" for name in FIGURES]
        print(f"{row['use']:6}{' '.join(row[key] for key in KEYS):42}", *errors, sep="  ")


if __name__ == "__main__":
    main()
