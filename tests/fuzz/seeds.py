"""Writes a fuzzer's first inputs, from the project's own files.

python3 tests/fuzz/seeds.py READER FOLDER
"""

import gzip
import math
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[2]
LARGEST_SEED = 4096


def models() -> Iterator[bytes]:
    """The models among the strings of the archive that make_fixtures.py describes."""
    archive = gzip.decompress((ROOT / "tests/fixtures/cases.gz").read_bytes())
    end = 0
    while end < len(archive):
        start = end + 4
        end = start + struct.unpack_from("<I", archive, end)[0]
        if archive[start + 4 : start + 8] == b"TFL3":
            yield archive[start:end]


def made_by_command(name: str, sources: list[bytes], *options: str) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "source"), Path(folder, "result")
        for content in sources:
            source.write_bytes(content)
            command = [str(ROOT / "build/systolix"), name, str(source), "-o", str(result), *options]
            if subprocess.run(command, capture_output=True).returncode == 0:  # some are refused
                yield result.read_bytes()


def programs() -> Iterator[bytes]:
    return made_by_command("compile", list(models())[::4], "--target", "tiny")


def listings() -> Iterator[bytes]:
    return made_by_command("disasm", list(programs()))


def targets() -> Iterator[bytes]:
    yield from (path.read_bytes() for path in sorted(ROOT.glob("targets/*.yaml")))
    yield b'\xef\xbb\xbf---\r\narray:\r\n  rows: &n "8" # r\r\n  columns: *n\r\npack_dsp: yes\r\n'
    yield b"banks: 3\naccumulator_depth: 64\nweight_buffer_kib: !!int 16\nclock_mhz: 1.5e2\n"


def arrays() -> Iterator[bytes]:
    for descr in ("|i1", "|u1", "|b1", "<i2", "<i4", "<i8", "<f4", "<f8", ">f4"):
        for shape in ((), (3,), (0, 2), (2, 3, 2)):
            header = {"descr": descr, "fortran_order": len(shape) > 2, "shape": shape}
            text = f"{header}\n".encode()
            data = bytes(range(math.prod(shape) * int(descr[2])))
            yield b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text + data


def layer_lists() -> Iterator[bytes]:
    for layer in (
        "conv, filters: 2, kernel: [1, 3], stride: 2, dilation: 1, padding: valid, name: a",
        "depthwise, kernel: 3, multiplier: 2, activation: relu6",
        "max_pool, kernel: 2}, {type: average_pool, kernel: 2, stride: 1, from: input",
        "add, with: input, activation: relu",
        "global_average_pool}, {type: dense, units: 3",
    ):
        yield f"input: [1, 6, 5, 3]\nlayers: [{{type: {layer}}}]\n".encode()


def topologies() -> Iterator[bytes]:
    yield (
        b"Layer name, IFMAP Height, IFMAP Width, Filter Height, Filter Width, Channels,"
        b" Num Filter, Strides, Sparsity,\nc, 6, 6, 3, 3, 2, 4, 2, 1:1,\nDP, 4, 4, 2, 2, 3, 1, 1,\n"
    )
    yield b'Title\r\nLayer;M;N;K\r\n# comment\r\n"a;b";4;"3";2\r\n'


SEEDS = {
    "assembly": listings,
    "layers": layer_lists,
    "model": models,
    "npy": arrays,
    "program": programs,
    "target": targets,
    "topology": topologies,
}


def main(reader: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for index, seed in enumerate(SEEDS[reader]()):
        if len(seed) <= LARGEST_SEED:
            (folder / f"seed-{index}").write_bytes(seed)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
