"""Writes a fuzzer's first inputs, from the project's own files.

python3 tests/fuzz/seeds.py model|program|target|npy FOLDER
"""

import gzip
import shutil
import struct
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[2]
LARGEST_MODEL = 4096


def fixture_models() -> Iterator[bytes]:
    """The small models among the strings of the archive that make_fixtures.py describes."""
    archive = gzip.decompress((ROOT / "tests/fixtures/cases.gz").read_bytes())
    end = 0
    while end < len(archive):
        start = end + 4
        end = start + struct.unpack_from("<I", archive, end)[0]
        if archive[start + 4 : start + 8] == b"TFL3" and end - start <= LARGEST_MODEL:
            yield archive[start:end]


def main(kind: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if kind == "model":
        for index, model in enumerate(fixture_models()):
            (folder / f"{index}.tflite").write_bytes(model)
    elif kind == "program":
        for index, model in list(enumerate(fixture_models()))[::8]:
            path = folder / f"{index}.tflite"
            path.write_bytes(model)
            command = [ROOT / "build/systolix", "compile", path, "-o", path.with_suffix(".sxb")]
            subprocess.run(list(map(str, command)), capture_output=True)  # some are refused
            path.unlink()
    else:
        for path in ROOT.glob({"target": "targets/*.yaml", "npy": "examples/*/*.npy"}[kind]):
            shutil.copy(path, folder)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
