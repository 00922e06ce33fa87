"""How cycles respond to the target: use of the multipliers by preset, and growing memory."""

import argparse

from product import Model, add_model_arguments, chosen_models, query

PRESETS = ("tiny", "ecp5", "zynq7020", "default", "large")
SWEEPS = {
    "on_chip_kib": (64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048, 4096),
    "memory.bytes_per_cycle": (1, 2, 4, 8, 12, 16),
}


def worst_setback(model: Model, key: str) -> float:
    """The most that a larger value costs against any smaller one, on the default target."""
    # Small memories would otherwise have narrow lanes, and leave more operators out of the count.
    arguments = [*model.arguments(), "--set=wide_lanes=true"]
    cycles = [query("estimate", *arguments, f"--set={key}={n}")["cycles"] for n in SWEEPS[key]]
    return max(float(count / min(cycles[: i + 1])) - 1 for i, count in enumerate(cycles))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_model_arguments(parser)
    columns = ["Model", *PRESETS, "Bus traffic", *(f"Cost of more {key}" for key in SWEEPS)]
    print(f"| {' | '.join(columns)} |\n|---{'|---:' * (len(columns) - 1)}|")
    for model in chosen_models(parser.parse_args()):
        runs = {name: query("estimate", *model.arguments(), f"--target={name}") for name in PRESETS}
        cells = [
            f"`{model.name}`",
            *(f"{run['utilisation']:.1%}" for run in runs.values()),
            f"{runs['default']['dram_bytes'] / 1e6:.2f} MB",
            *(f"{worst_setback(model, key):.2%}" for key in SWEEPS),
        ]
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
