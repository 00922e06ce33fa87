import gzip
import os
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

os.environ["SYSTOLIX_ASSERT"] = "1"

ROOT = Path(__file__).parents[2]
SHAPES = ROOT / "examples/shapes/shapes.tflite"
TRIANGLE = np.load(ROOT / "examples/shapes/triangle.npy")
IS_TRIANGLE = [[-128, -128, 127, -128, -128]]


@dataclass
class Case:
    tags: list
    model: bytes
    inputs: list
    outputs: list


@pytest.fixture(scope="session")
def cases():
    """By name, from the archive that tests/fixtures/make_fixtures.py describes."""
    archive = gzip.open(ROOT / "tests/fixtures/cases.gz")  # noqa: SIM115

    def string():
        return archive.read(struct.unpack("<I", archive.read(4))[0])

    def array():
        dtype, *shape = string().decode().split()
        return np.frombuffer(string(), dtype).reshape([int(extent) for extent in shape])

    found = {}
    with archive:
        while archive.peek(1):
            name, inputs, outputs, *tags = string().decode().split()
            arrays = [range(int(inputs)), range(int(outputs))]
            found[name] = Case(tags, string(), *([array() for _ in count] for count in arrays))
    return found


@pytest.fixture
def images():
    return np.random.default_rng(0).integers(-128, 128, (7, 32, 32, 1), np.int8)
