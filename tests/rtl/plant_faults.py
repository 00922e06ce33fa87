"""Plants single-line faults in the RTL, one at a time, and reports which checks catch each.

    scripts/build && python3 tests/rtl/plant_faults.py [--count N] [--seed S] [FILE.sv ...]

The modules take turns, and a fault that does not compile is drawn again. Each costs a simulator
build. Exits with 1 if any survives: it then changes no behaviour, or shows a gap in the tests.
"""

import argparse
import itertools
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
BAD_INPUT = 2

# A pattern, and what takes its place.
MISTAKES = [
    (r" \+ ", " - "),
    (r" - ", " + "),
    (r" [+-] 1('b1)?\b", ""),
    (r" == ", " != "),
    (r" != ", " == "),
    (r" < ", " <= "),
    (r" >= ", " > "),
    (r" >>> ", " >> "),
    (r" && ", " || "),
    (r" \|\| ", " && "),
    (r" && !?[\w.]+(?=[;)]| [&|?])", ""),
    (r"!(?=[a-z])", ""),
    (r"~", ""),
    (r"(?<![\w)])'0", "'1"),
    (r"\bsigned'", "unsigned'"),
    (r"\bif \(\w+_i\) ", ""),
]
STATEMENT = re.compile(r"\bassign\b|\breturn\b|\bif \(| <?= ")
ELABORATION = re.compile(r"\b(localparam|parameter|genvar|assert|for)\b|\bg_\w+|\$error")


@dataclass(frozen=True)
class Fault:
    file: str
    line: int  # from 0
    text: str


def faults_in(path: Path) -> list[Fault]:
    faults = []
    for number, line in enumerate(path.read_text().splitlines()):
        code = line.split("//")[0]
        if STATEMENT.search(code) and not ELABORATION.search(code):
            for pattern, wrong in MISTAKES:
                for at in re.finditer(pattern, code):
                    text = code[: at.start()] + wrong + code[at.end() :]
                    faults.append(Fault(path.name, number, text))
    return faults


def in_turns(paths: list[Path], seed: int) -> Iterator[Fault]:
    rng = random.Random(seed)
    lists = [rng.sample(faults, len(faults)) for faults in map(faults_in, paths)]
    return filter(None, itertools.chain.from_iterable(itertools.zip_longest(*lists)))


def catcher_of(fault: Fault, folder: Path, graphs: int) -> str | None:
    """The first check that fails, or "nothing"; None if the RTL no longer compiles."""
    rtl = shutil.copytree(ROOT / "rtl", folder / "rtl")
    lines = (rtl / fault.file).read_text().splitlines()
    lines[fault.line] = fault.text
    (rtl / fault.file).write_text("\n".join(lines) + "\n")
    environment = os.environ | {"SYSTOLIX_RTL_DIR": str(rtl), "SYSTOLIX_CACHE": str(folder)}

    def status(program: str, *arguments: str) -> int:
        command = [str(ROOT / "build" / program), *arguments]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True).returncode

    # The smallest target with line buffers, and with the module in question.
    verify = f"verify --random {graphs} --vary-target --target tiny --set array.rows=8".split()
    verify += ["--set", f"pack_dsp={'packed' in fault.file}"]
    for mode in (["--check-cycles"], ["--stalls", "1", "--seed", str(graphs)]):
        if result := status("systolix", *verify, *mode):
            return None if result == BAD_INPUT else "verify --random"
    others = "driver:*,random instructions agree*"
    return "other tests" if status("tests/systolix_tests", others) else "nothing"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="by default, every module")
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--graphs", type=int, default=100, help="with and again without stalls")
    arguments = parser.parse_args()
    modules = [path for path in sorted(ROOT.glob("rtl/*.sv")) if not path.stem.endswith("_pkg")]

    caught: Counter[str] = Counter()
    for fault in in_turns(arguments.files or modules, arguments.seed):
        if caught.total() == arguments.count:
            break
        with tempfile.TemporaryDirectory() as folder:
            catcher = catcher_of(fault, Path(folder), arguments.graphs)
        if catcher:
            caught[catcher] += 1
            print(f"{catcher:16}{fault.file}:{fault.line + 1}: {fault.text.strip()}", flush=True)
    for catcher, count in caught.most_common():
        print(f"{count} of {caught.total()} caught by {catcher}")
    return 1 if caught["nothing"] else 0


if __name__ == "__main__":
    sys.exit(main())
