"""Exports a model and its hardware, builds both, and runs bench.py on them."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from cocotb.runner import get_results, get_runner

HERE = Path(__file__).resolve().parent


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systolix")
    parser.add_argument("model")
    parser.add_argument("--max-burst", default="16")
    arguments, target = parser.parse_known_args()
    target += ["--set", f"max_burst={arguments.max_burst}"]

    with tempfile.TemporaryDirectory() as name:
        rtl, code = Path(name, "rtl"), Path(name, "c")
        export = [arguments.systolix, "export"]
        subprocess.run([*export, "rtl", *target, "-o", rtl], check=True)
        subprocess.run([*export, "c", arguments.model, *target, "-o", code], check=True)
        shutil.copy(HERE.parent / "support/test_port.c", code / "ports/test.c")
        flags = ["PORT=test", "CFLAGS=-fPIC", "CXXFLAGS=-fPIC", "LDFLAGS=-shared"]
        subprocess.run(["make", "-s", "-j2", *flags], cwd=code, check=True)

        runner = get_runner("verilator")
        runner.build(
            sources=[rtl / file for file in (rtl / "files.f").read_text().split()],
            hdl_toplevel="systolix_top",
            build_args=["--timescale", "1ns/1ps", "--assert"],
            build_dir=Path(name, "simulator"),
        )
        results = runner.test(
            test_module="bench",
            hdl_toplevel="systolix_top",
            extra_env={
                "EXPORTED_LIBRARY": str(code / "run_model"),
                "EXPORTED_TOP": str(rtl / "systolix_top.v"),
                "MAX_BURST": arguments.max_burst,
            },
        )
        tests, failures = get_results(results)
    return 0 if tests > 0 and failures == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
