"""Plants single-line faults in the RTL, one at a time, and reports which checks catch each.

    scripts/build && python3 tests/rtl/plant_faults.py [--each N] [--seed S] [FILE.sv ...]

Each fault costs a simulator build. Exits with 1 if one survives that is not known to be harmless:
it then changes no behaviour either, or shows a gap in the tests.
"""

import argparse
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from faults import RTL, Fault, chosen_faults, drawn_faults

BUILD = RTL.parent / "build"
BAD_INPUT = 2
VERIFY, OTHERS, NOTHING, HARMLESS = "verify --random", "other tests", "nothing", "harmless"

# Small targets that have every part of the RTL between them.
PLAIN = ["array.rows=8", "wide_lanes=true"]
PACKED = ["array.columns=8", "axi_bits=128", "pack_dsp=true"]
OTHER_TESTS = [
    "driver:*,registers:*",
    "random instructions agree on the tiny*",
    "*packed array*",
    "*wide lanes*",
]

# Faulty lines that change nothing at the pins, and why.
EQUIVALENT = {
    "line_index_t position_q = '1;": "a ring may start anywhere",
    "logic [INDEX_BITS-1:0] write_q = '1;": "a ring may start anywhere",
    "if (value <= 10'(lowest)) return lowest;": "at the bound, both ways give the bound",
    "weights_q  <= unsigned'({high_q, 16'b0}) + 25'(low_q);": "no operand of the sum is widened",
    "register_use_i.register_map == REGISTER_MAP_LANES && first_x_q;": "the next step waits anew",
    "address: '1,": "only a transfer's burst has an address",
}


def catcher_of(fault: Fault, folder: Path, graphs: int) -> str | None:
    """The first check that fails; None if the RTL no longer compiles."""
    rtl = shutil.copytree(RTL, folder / "rtl")
    lines = (rtl / fault.file).read_text().splitlines()
    lines[fault.line] = fault.text
    (rtl / fault.file).write_text("\n".join(lines) + "\n")
    environment = os.environ | {
        "SYSTOLIX_RTL_DIR": str(rtl),
        "SYSTOLIX_CACHE": str(folder),
        "PATH": "/usr/lib/ccache:" + os.environ["PATH"],  # half of a simulator seldom changes
    }

    def status(program: str, *arguments: str) -> int:
        command = [str(BUILD / program), *arguments]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True).returncode

    for target in [PACKED] if "packed" in fault.file else [PLAIN, PACKED]:
        verify = f"verify --random {graphs} --vary-target --target tiny".split()
        verify += [f"--set={setting}" for setting in target]
        for mode in (["--check-cycles"], ["--stalls", "1", "--seed", str(graphs)]):
            if result := status("systolix", *verify, *mode):
                return None if result == BAD_INPUT else VERIFY
    if any(status("tests/systolix_tests", "--abort", tests) for tests in OTHER_TESTS):
        return OTHERS
    return HARMLESS if fault.text.strip() in EQUIVALENT else NOTHING


def catchers_of(faults: Iterable[Fault], graphs: int) -> Iterator[str]:
    for fault in faults:
        with tempfile.TemporaryDirectory() as folder:
            catcher = catcher_of(fault, Path(folder), graphs)
        if catcher:
            place = f"{fault.file}:{fault.line + 1}"
            print(f"{catcher:16}{fault.kind:11}{place}: {fault.text.strip()}", flush=True)
            yield catcher


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="by default, every module")
    parser.add_argument("--each", type=int, default=2, help="faults drawn for each module")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--graphs", type=int, default=50, help="with and again without stalls")
    arguments = parser.parse_args()
    modules = [path for path in sorted(RTL.glob("*.sv")) if not path.stem.endswith("_pkg")]

    # Checks that fail on sound RTL would seem to catch everything.
    no_fault = Fault("none", modules[0].name, 0, modules[0].read_text().splitlines()[0])
    if list(catchers_of([no_fault], arguments.graphs)) != [NOTHING]:
        sys.exit("the checks fail without a fault")

    caught: Counter[str] = Counter()
    for file in (path.name for path in arguments.files or modules):
        chosen = [fault for fault in chosen_faults() if fault.file == file]
        caught.update(catchers_of(chosen, arguments.graphs))
        drawn = (fault for fault in drawn_faults(file, arguments.seed) if fault not in chosen)
        caught.update(itertools.islice(catchers_of(drawn, arguments.graphs), arguments.each))
    print(f"{caught.total()} faults:", ", ".join(f"{n} {name}" for name, n in caught.most_common()))
    return 1 if caught[NOTHING] else 0


if __name__ == "__main__":
    sys.exit(main())
