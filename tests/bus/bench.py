"""Runs exported C on the exported RTL, between bus models that others wrote: cocotbext-axi's.

The driver's port layer is an AXI4-Lite master and its memory an AXI4 RAM. All ten channels stall at
random. The RAM checks the 4 KiB boundary and WLAST, and obeys the write strobes.
"""

import ctypes
import logging
import mmap
import os
import random
import re
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, First, RisingEdge, Timer
from cocotbext.axi import AxiBus, AxiLiteBus, AxiLiteMaster, AxiRam

PERIOD_NS = 10
MEMORY_BYTES = 1 << 20
MEMORY_ADDRESS = 0x8000_0000
PASSED, FAILED = 0, 1  # main()'s exit statuses

Read = ctypes.CFUNCTYPE(ctypes.c_uint32, ctypes.c_void_p, ctypes.c_uint32)
Write = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_uint32, ctypes.c_uint32)


class Platform(ctypes.Structure):
    """struct systolix_platform, with the members of its port spelt out."""

    class Memory(ctypes.Structure):
        _fields_ = [
            ("data", ctypes.c_void_p),
            ("address", ctypes.c_uint32),
            ("bytes", ctypes.c_uint32),
        ]

    _fields_ = [
        ("context", ctypes.c_void_p),
        ("read", Read),
        ("write", Write),
        ("wait", Read),
        ("clean", ctypes.c_void_p),
        ("invalidate", ctypes.c_void_p),
        ("memory", Memory),
        ("time_limit", ctypes.c_uint32),
    ]


def stalls(rng: random.Random) -> Iterator[bool]:
    """Mostly short stretches, and a few that are long enough to fill the queues behind them."""
    while True:
        yield from [True] * rng.choice([0, 1, 1, 1, 2, 3, 3, rng.randrange(60)])
        yield from [False] * rng.randrange(1, 12)


def ports_of(dut: Any) -> SimpleNamespace:
    """The bus models list a module's signals, which in Verilator finds the ports' inner copies, and
    writing those has no effect. Looking a port up by name finds the real one."""
    names = re.findall(r"(?:m_axi|s_axil)_\w+", Path(os.environ["EXPORTED_TOP"]).read_text())
    ports = {name: getattr(dut, name) for name in names}
    return SimpleNamespace(_name=dut._name, _log=dut._log, **ports)


class Board:
    def __init__(self, dut: Any, seed: int) -> None:
        self.dut = dut
        rng = random.Random(seed)
        self.memory = mmap.mmap(-1, MEMORY_BYTES)
        self.memory[:] = rng.randbytes(MEMORY_BYTES)
        clocking = {"clock": dut.aclk, "reset": dut.aresetn, "reset_active_level": False}
        logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.WARNING)
        ports = ports_of(dut)
        self.ram = AxiRam(AxiBus.from_prefix(ports, "m_axi"), mem=self.memory, **clocking)
        self.host = AxiLiteMaster(AxiLiteBus.from_prefix(ports, "s_axil"), **clocking)
        for peer in (self.ram, self.host):
            writer, reader = peer.write_if, peer.read_if
            channels = [writer.aw_channel, writer.w_channel, writer.b_channel]
            for channel in [*channels, reader.ar_channel, reader.r_channel]:
                channel.set_pause_generator(stalls(rng))
        self.longest_burst = 0
        self.partial_beats = 0
        self.bursts_in_flight = 0
        self.bursts_at_timeout = 0

    async def reset(self) -> None:
        self.dut.aresetn.value = 0
        cocotb.start_soon(Clock(self.dut.aclk, PERIOD_NS, "ns").start())
        await ClockCycles(self.dut.aclk, 16)
        self.dut.aresetn.value = 1
        cocotb.start_soon(self.watch())

    async def watch(self) -> None:
        bus = {name: getattr(self.dut, f"m_axi_{name}") for name in ("rlast", "wstrb")}
        full = (1 << len(bus["wstrb"])) - 1

        def fires(channel: str) -> bool:
            signals = (getattr(self.dut, f"m_axi_{channel}{end}") for end in ("valid", "ready"))
            return all(signal.value for signal in signals)

        while True:
            await RisingEdge(self.dut.aclk)
            for channel in filter(fires, ("ar", "aw")):
                beats = int(getattr(self.dut, f"m_axi_{channel}len").value) + 1
                self.longest_burst = max(self.longest_burst, beats)
                self.bursts_in_flight += 1
            self.bursts_in_flight -= fires("b") + (fires("r") and bool(bus["rlast"].value))
            self.partial_beats += fires("w") and bus["wstrb"].value != full
            assert not (self.dut.irq.value and self.bursts_in_flight), "done with bursts in flight"

    async def read(self, _context: None, offset: int) -> int:
        return int(await self.host.read_dword(offset))

    async def write(self, _context: None, offset: int, value: int) -> None:
        await self.host.write_dword(offset, value)

    async def wait(self, _context: None, limit: int) -> int:
        if not self.dut.irq.value:
            timer = Timer(limit * PERIOD_NS, "ns")
            if await First(RisingEdge(self.dut.irq), timer) is timer:
                self.bursts_at_timeout += self.bursts_in_flight
                return limit
        return 0

    async def run_main(self, time_limit: int) -> int:
        """The C code runs in a thread, and each call of its port waits for the simulator."""
        library = ctypes.CDLL(os.environ["EXPORTED_LIBRARY"])
        platform = Platform.in_dll(library, "test_platform")
        callbacks = [
            kind(cocotb.function(action))
            for kind, action in ((Read, self.read), (Write, self.write), (Read, self.wait))
        ]
        platform.read, platform.write, platform.wait = callbacks
        data = ctypes.addressof(ctypes.c_char.from_buffer(self.memory))
        platform.memory = Platform.Memory(data, MEMORY_ADDRESS, MEMORY_BYTES)
        platform.time_limit = time_limit

        def main() -> int:
            return int(library.main())

        return int(await cocotb.external(main)())


async def aborts_then_runs(dut: Any) -> None:
    board = Board(dut, seed=1)
    await board.reset()
    # main() aborts a run that passes its time limit.
    for time_limit in range(400, 2000, 230):
        assert await board.run_main(time_limit) == FAILED
        assert board.bursts_in_flight == 0
    assert board.bursts_at_timeout > 0

    assert await board.run_main(1_000_000) == PASSED
    assert board.longest_burst == int(os.environ["MAX_BURST"])
    assert board.partial_beats > 0


test = cocotb.test(timeout_time=300_000 * PERIOD_NS, timeout_unit="ns")(aborts_then_runs)
