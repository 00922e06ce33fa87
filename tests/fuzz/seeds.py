"""Writes a fuzzer's first inputs, from the project's own files.

python3 tests/fuzz/seeds.py READER FOLDER
"""

import gzip
import math
import struct
import subprocess
import sys
import tempfile
import zlib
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
        "tokens}, {type: attention, heads: 3}, {type: global_average_pool}, {type: softmax",
    ):
        yield f"input: [1, 6, 5, 3]\nlayers: [{{type: {layer}}}]\n".encode()
    for layer in (
        "attention, heads: 2, head_size: 3}, {type: add, with: input",
        "layer_norm, name: a}, {type: dense, units: 5, activation: gelu",
    ):
        yield f"input: [2, 5, 4]\nlayers: [{{type: {layer}}}]\n".encode()


def topologies() -> Iterator[bytes]:
    yield (
        b"Layer name, IFMAP Height, IFMAP Width, Filter Height, Filter Width, Channels,"
        b" Num Filter, Strides, Sparsity,\nc, 6, 6, 3, 3, 2, 4, 2, 1:1,\nDP, 4, 4, 2, 2, 3, 1, 1,\n"
    )
    yield b'Title\r\nLayer;M;N;K\r\n# comment\r\n"a;b";4;"3";2\r\n'


def images() -> Iterator[bytes]:
    """The least that each format needs: for JPEG, one grey block with one code in each table."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        checksum = struct.pack(">I", zlib.crc32(kind + data))
        return struct.pack(">I", len(data)) + kind + data + checksum

    def segment(marker: int, data: bytes) -> bytes:
        return struct.pack(">BBH", 0xFF, marker, len(data) + 2) + data

    exif = b"MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)
    png = chunk(b"IHDR", struct.pack(">IIBBBBB", 2, 1, 8, 3, 0, 0, 0)) + chunk(b"PLTE", bytes(6))
    png += chunk(b"eXIf", exif) + chunk(b"IDAT", zlib.compress(b"\0\0\1")) + chunk(b"IEND", b"")
    yield b"\x89PNG\r\n\x1a\n" + png

    jpeg = segment(0xE1, b"Exif\0\0" + exif) + segment(0xDB, b"\0" + b"\1" * 64)
    jpeg += segment(0xC0, struct.pack(">BHHBBBB", 8, 8, 8, 1, 1, 0x11, 0))
    jpeg += b"".join(segment(0xC4, bytes([table, 1]) + bytes(16)) for table in (0x00, 0x10))
    yield b"\xff\xd8" + jpeg + segment(0xDA, b"\1\1\0\0\x3f\0") + b"\x3f\xff\xd9"

    for bits, colours in ((1, 2), (8, 3), (24, 0), (32, 0)):
        start = 54 + 4 * colours
        header = struct.pack(
            "<IIIIiiHHIIiiII", start + 8, 0, start, 40, 2, 1, 1, bits, 0, 8, 0, 0, colours, 0
        )
        yield b"BM" + header + bytes(4 * colours + 8)


def labels() -> Iterator[bytes]:
    yield from (b"a\nb\n2 c", b"id;name\r\n2;c\r\n0;a", b'0,"a""b"\n2,"c"', b"{0: 'a', 2: [b, c]}")


SEEDS = {
    "assembly": listings,
    "image": images,
    "labels": labels,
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
