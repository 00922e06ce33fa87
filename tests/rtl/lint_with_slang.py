"""Lints the exported RTL, top and test bench of every preset with slang.

    python3 tests/rtl/lint_with_slang.py build/systolix

It also looks for two things that slang and Verilator accept and vendors' tools do not.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyslang import analysis, ast, driver

ROOT = Path(__file__).resolve().parents[2]

# Every warning is an error, but for these.
WAIVED = {
    "sign-conversion": "vectors of bytes are cut into signed lanes, and joined again",
    "sign-compare": "a size cast of an int parameter stays signed, though it is never negative",
    "arith-op-mismatch": "the same",
    "bitwise-op-mismatch": "the same",
    "useless-cast": "a cast that does nothing on one target is needed on another",
    "packed-array-conv": "shift registers are written as concatenations",
    "case-redundant-default": "a default leads out of a state that the enum does not name",
    "empty-output-connection": "that is how an unused output is marked",
    "unused-package-parameter": "some constants of the instruction set are for the software",
    "unused-port": "the top ignores BID and RID; Verilator checks all other ports",
}

# Vivado and Yosys define SYNTHESIS. Quartus does not, but skips what lies between the comments.
HIDING_ASSERTIONS = {
    "`ifndef SYNTHESIS": "-D SYNTHESIS",
    "synthesis translate_off": "--translate-off-format synthesis,translate_off,translate_on",
}


def read(folder: Path, options: str) -> Any:
    slang = driver.Driver()
    slang.addStandardArgs()
    command = f'slang --threads 1 -F "{folder}/files.f" {options}'
    if not (slang.parseCommandLine(command) and slang.processOptions() and slang.parseAllSources()):
        sys.exit(f"slang cannot run: {command}")
    return slang


def nodes_of(compilation: Any, kinds: type | tuple[type, ...]) -> list[Any]:
    nodes: list[Any] = []
    compilation.getRoot().visit(
        lambda node: nodes.append(node) if isinstance(node, kinds) else None
    )
    return nodes


def place(slang: Any, location: Any) -> str:
    sources = slang.sourceManager
    return f"{Path(sources.getFileName(location)).name}:{sources.getLineNumber(location)}"


def assertions_in_synthesis(folder: Path) -> Iterator[str]:
    """Quartus refuses an assertion."""
    for guard, option in HIDING_ASSERTIONS.items():
        slang = read(folder, f"--top systolix_top {option}")
        compilation = slang.createCompilation()
        if any(diagnostic.isError() for diagnostic in compilation.getAllDiagnostics()):
            yield f"the RTL needs something that is behind {guard}"
        kinds = (ast.ImmediateAssertionStatement, ast.ConcurrentAssertionStatement)
        for assertion in nodes_of(compilation, kinds):
            yield f"{place(slang, assertion.sourceRange.start)}: put this behind {guard}"


def initialised_flip_flops(folder: Path) -> Iterator[str]:
    """VCS takes an initial value for a second driver, which always_ff does not allow."""
    slang = read(folder, "--top sx_tb")
    compilation = slang.createCompilation()
    compilation.getAllDiagnostics()
    variables = [node for node in nodes_of(compilation, ast.VariableSymbol) if node.initializer]
    compilation.freeze()
    manager = analysis.AnalysisManager()
    manager.analyze(compilation)
    for variable in variables:
        sources = {each.source for each in manager.getDrivers(variable)}
        if analysis.DriverSource.AlwaysFF in sources and variable.lifetime.name == "Static":
            yield f"{place(slang, variable.location)}: always_ff drives this initialised variable"


def findings(folder: Path) -> Iterator[str]:
    warnings = "-Weverything -Werror " + " ".join(f"-Wno-{name}" for name in WAIVED)
    top = "--top systolix_top -Wno-unused-def"  # the bench is left over
    bench = "--top sx_tb -Wno-unused -Wno-conversion"  # it ignores some ports, and counts in ints
    for options in (top, bench):
        if not read(folder, f"{warnings} {options}").runFullCompilation(quiet=True):
            yield f"slang fails with {options}"
    yield from assertions_in_synthesis(folder)
    yield from initialised_flip_flops(folder)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systolix")
    systolix = parser.parse_args().systolix
    export = [systolix, "export", "testbench", str(ROOT / "examples/shapes/shapes.tflite")]
    failed = False
    for preset in sorted(path.stem for path in (ROOT / "targets").glob("*.yaml")):
        with tempfile.TemporaryDirectory() as folder:
            command = [*export, "--target", preset, "-o", folder]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            for finding in sorted(set(findings(Path(folder)))):
                print(f"{preset}: {finding}", file=sys.stderr)
                failed = True
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
