"""The accelerator's cycles on the default target, beside the physical limit and Arm's Ethos-U.

Without --vela, the peer's figures are those last recorded in cycles.tsv.
"""

import argparse
import csv
import math
import statistics
import sys
from pathlib import Path

import peers
from product import Model, add_model_arguments, chosen_models, query

RECORD = Path(__file__).with_name("cycles.tsv")
TOLERANCE = 1.01


def limit(model: Model, macs: int, multipliers: int, bus_rate: int) -> int:
    """Every multiplier busy, or every weight fetched once, whichever takes longer."""
    weights = {op["inputs"][1]: math.prod(shapes[1]) for op, shapes in model.products()}
    return math.ceil(max(macs / multipliers, sum(weights.values()) / bus_rate))


def measure_row(model: Model, options: argparse.Namespace, recorded_peer: str) -> dict[str, str]:
    estimate = query("estimate", *model.arguments())
    cycles = estimate["cycles"]
    if options.rtl:
        cycles = query("verify", *model.arguments(), "--engine=rtl", "--check-cycles")["cycles"]
    peer = str(peers.vela_cycles(model) or "") if options.vela else recorded_peer
    target = estimate["target"]
    multipliers = target["array"]["rows"] * target["array"]["columns"]
    least = limit(model, estimate["macs"], multipliers, estimate["bus_rate"])
    return {"model": model.name, "cycles": str(cycles), "limit": str(least), "ethos_u": peer}


def print_table(models: list[Model], rows: list[dict[str, str]]) -> None:
    print("| Model | Depthwise | Cycles | Limit | Ethos-U | Ethos-U / ours |")
    print("|---|---|---:|---:|---:|---:|")
    gains: dict[bool, list[float]] = {True: [], False: []}
    for model, row in zip(models, rows, strict=True):
        peer = " | "
        if row["ethos_u"]:
            gain = int(row["ethos_u"]) / int(row["cycles"])
            gains[model.has_depthwise_layers].append(gain)
            peer = f"{int(row['ethos_u']):,} | {gain:.2f}"
        depthwise = "yes" if model.has_depthwise_layers else "no"
        ours = f"{int(row['cycles']):,} | {int(row['limit']):,}"
        print(f"| `{model.name}` | {depthwise} | {ours} | {peer} |")
    kinds = {"yes": gains[True], "no": gains[False], "either": gains[True] + gains[False]}
    for depthwise, ratios in kinds.items():
        if ratios:
            mean = statistics.geometric_mean(ratios)
            print(f"| Geometric mean of {len(ratios)} | {depthwise} | | | | {mean:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_model_arguments(parser)
    parser.add_argument("--rtl", action="store_true", help="count on the RTL; no estimate")
    parser.add_argument("--vela", action="store_true", help="run Vela too")
    parser.add_argument("--check", action="store_true", help="fail if a count is over 1%% worse")
    parser.add_argument("--record", action="store_true", help="update cycles.tsv")
    options = parser.parse_args()

    with RECORD.open() as file:
        recorded = {row["model"]: row for row in csv.DictReader(file, delimiter="\t")}
    models = chosen_models(options)
    rows = [
        measure_row(model, options, recorded.get(model.name, {}).get("ethos_u", ""))
        for model in models
    ]
    print_table(models, rows)

    if options.record:
        with RECORD.open("w") as file:
            writer = csv.DictWriter(file, list(rows[0]), delimiter="\t", lineterminator="\n")
            writer.writeheader()
            merged = recorded | {row["model"]: row for row in rows}
            writer.writerows(merged[name] for name in sorted(merged))
    if options.check:
        compared = [(row, recorded[row["model"]]) for row in rows if row["model"] in recorded]
        worse = [
            f"{row['model']} takes {row['cycles']} cycles, but {before['cycles']} are recorded"
            for row, before in compared
            if int(row["cycles"]) > int(before["cycles"]) * TOLERANCE
        ]
        if worse or not compared:
            sys.exit("\n".join(worse) or "none of these models has a recorded count")


if __name__ == "__main__":
    main()
