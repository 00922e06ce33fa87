"""Runs programs on a board with PYNQ."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from . import _core
from ._convert import FilePath
from .model import Program
from .session import Session


class Registers(Protocol):
    """What `pynq.MMIO` and an overlay's IP blocks have."""

    def read(self, offset: int, /) -> int: ...

    def write(self, offset: int, value: int, /) -> None: ...


class Accelerator(Session):
    """A program on the accelerator behind `mmio`, through the C driver.

    `allocate` is `pynq.allocate`, unless another is given. The buffers last as long as this does.
    """

    def __init__(
        self,
        program: Program | FilePath,
        mmio: Registers,
        allocate: Callable[..., Any] | None = None,
    ) -> None:
        if allocate is None:
            import pynq

            allocate = pynq.allocate
        loaded = program if isinstance(program, Program) else Program.load(program)
        self._attach(
            _core.pynq_session(loaded._program, mmio, lambda size: allocate((size,), np.uint8))
        )
