"""The PYNQ class, on stand-ins for `MMIO` and `allocate` that are backed by the RTL."""

import ctypes
import os
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import systolix
from conftest import IS_TRIANGLE, SHAPES, TRIANGLE

BASE = 0x1680_0000
PAGE = 4096
STATUS, BUSY = 0x0C, 1


class Buffer(np.ndarray):
    """A cached copy of some of the board's memory, so that a missing call shows."""

    def flush(self):
        self.memory[:] = self

    def invalidate(self):
        self[:] = self.memory


class Board:
    def __init__(self):
        self.library = ctypes.CDLL(os.environ["SYSTOLIX_RTL_BOARD"])
        self.library.board_open.restype = ctypes.c_void_p
        self.memory = np.full(1 << 20, 0xA5, np.uint8)
        self.used = 0
        self.handle = ctypes.c_void_p(
            self.library.board_open(b"tiny", BASE, self.memory.ctypes, self.memory.size)
        )

    def read(self, offset):
        return self.library.board_read(self.handle, offset) & 0xFFFF_FFFF

    def write(self, offset, value):
        self.library.board_write(self.handle, offset, ctypes.c_uint32(value))

    def allocate(self, shape, dtype):
        buffer = np.zeros(shape, dtype).view(Buffer)
        buffer.device_address = BASE + self.used
        buffer.memory = self.memory[self.used :][: buffer.size]
        self.used += -(-buffer.size // PAGE) * PAGE
        return buffer


@pytest.fixture
def board(monkeypatch):
    board = Board()
    monkeypatch.setitem(sys.modules, "pynq", SimpleNamespace(allocate=board.allocate))
    yield board
    board.library.board_close(board.handle)


def test_a_program_file_runs_in_the_estimated_cycles(board, tmp_path):
    systolix.compile(SHAPES, target="tiny").save(tmp_path / "shapes.sxb")
    accelerator = systolix.pynq.Accelerator(tmp_path / "shapes.sxb", board)
    assert accelerator.run(TRIANGLE)[0].tolist() == IS_TRIANGLE
    assert accelerator.cycles == systolix.estimate(tmp_path / "shapes.sxb")["cycles"]


def test_a_stack_runs_sample_by_sample(board, images):
    model = systolix.Model(SHAPES, cut_at=[17])
    accelerator = systolix.pynq.Accelerator(systolix.compile(model, target="tiny"), board)
    assert np.array_equal(accelerator.run(images), systolix.run(model, images, engine="reference"))


def test_a_program_for_other_hardware_is_refused(board):
    with pytest.raises(systolix.UserError) as raised:
        systolix.pynq.Accelerator(systolix.compile(SHAPES), board).run(TRIANGLE)
    assert raised.value.code == "wrong-target"


def test_ctrl_c_leaves_the_accelerator_idle(board):
    interrupts = [KeyboardInterrupt]

    def read(offset):
        value = board.read(offset)
        if offset == STATUS and value & BUSY and interrupts:
            raise interrupts.pop()
        return value

    mmio = SimpleNamespace(read=read, write=board.write)
    accelerator = systolix.pynq.Accelerator(systolix.compile(SHAPES, target="tiny"), mmio)
    with pytest.raises(KeyboardInterrupt):
        accelerator.run(TRIANGLE)
    assert not board.read(STATUS) & BUSY
    assert accelerator.run(TRIANGLE)[0].tolist() == IS_TRIANGLE
