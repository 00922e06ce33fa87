"""Single-line faults of the RTL: some chosen, and the rest drawn from each module by rules."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

RTL = Path(__file__).parents[2] / "rtl"


@dataclass(frozen=True)
class Fault:
    kind: str
    file: str
    line: int  # from 0
    text: str  # what the line becomes


# What no rule can tell from the syntax: a kind, a file, a piece of a line, and its replacement.
CHOSEN = [
    ("rounding", "sx_requantizer.sv", " + 10'(window_q[0])", ""),
    ("rounding", "sx_requantizer.sv", "{30{down_q && !twice_q}}", "30'b0"),
    ("rounding", "sx_requantizer.sv", "rounding_i == ROUNDING_TWICE && shift_i[5]", "1'b0"),
    ("rounding", "sx_requantizer.sv", "down_q <= value_i[31] &&", "down_q <="),
    ("sign", "sx_cell.sv", "16'(column_operand_i)", "{8'b0, column_operand_i}"),
    ("sign", "sx_padder.sv", "{is_unsigned, 7'b0}", "{8'b0}"),
    ("padding", "sx_padder.sv", "{LANES{pad}}", "{LANES{8'b0}}"),
    (
        "padding",
        "sx_streamer.sv",
        "row_q < instruction_q.end_row",
        "row_q <= instruction_q.end_row",
    ),
    ("rounding", "sx_requantizer.sv", " + scaled_t'(window_q[0])", ""),
    ("sign", "sx_accumulators.sv", "16'(signed'(transposed_i[c]))", "16'(transposed_i[c])"),
    ("sign", "sx_line_totals.sv", "value < 0 ? LEAST : GREATEST", "LEAST"),
    ("padding", "sx_line_totals.sv", "c <= int'(step_i.last_lane)", "1'b1"),
    ("connection", "sx_weight_loader.sv", "own_i ? own_row_i : row_i", "row_i"),
    ("connection", "sx_accumulators.sv", "origins_i[c] - early_operands_i[c]", "origins_i[c]"),
    ("handshake", "sx_sequencer.sv", " && !(uses_registers && registers_busy_i)", ""),
    ("handshake", "sx_store_path.sv", "sent = w_valid_o && w_ready_i", "sent = w_valid_o"),
    ("handshake", "sx_burst_arbiter.sv", " || (aw_valid_q && !aw_ready_i);", ";"),
]

# For each kind, patterns and what takes their place.
RULES = {
    "off by one": [(r" [+-] 1('b1)?\b", ""), (r" < ", " <= "), (r" >= ", " > "), (r" > ", " >= ")],
    "sign": [(r" \+ ", " - "), (r" - ", " + "), (r" >>> ", " >> "), (r"\bsigned'", "unsigned'")],
    "inversion": [(r" == ", " != "), (r" != ", " == "), (r"!(?=[a-z])", ""), (r"~", "")],
    "condition": [(r" && ", " || "), (r" \|\| ", " && ")],
    "handshake": [(r" && !?[\w.]+(?=[;),]| [&|?])", ""), (r"\bif \((?!rst)\w+_i\) ", "")],
    "constant": [(r"(?<![\w)])'0", "'1")],
    "connection": [(r"(?<=_i)\([\w.]+\)(?=,?$)", "('0)")],
}

# Comments, assertions, what Verilator does not read, and what only shapes the design.
NO_LOGIC = re.compile(
    r"//.*|`ifndef SYNTHESIS[^`]*|`else[^`]*|^  if \(.*"
    r"|^.*\b(localparam|parameter|typedef|input|output|for|clk_i\(|begin : g_).*",
    re.MULTILINE,
)


def chosen_faults() -> Iterator[Fault]:
    for kind, file, right, wrong in CHOSEN:
        lines = (RTL / file).read_text().splitlines()
        [number] = [number for number, line in enumerate(lines) if right in line]
        yield Fault(kind, file, number, lines[number].replace(right, wrong))


def drawn_faults(file: str, seed: int) -> Iterator[Fault]:
    """All that the rules give, in a random order in which the kinds take turns."""
    logic = NO_LOGIC.sub(lambda match: "\n" * match[0].count("\n"), (RTL / file).read_text())
    kinds = [
        [
            Fault(kind, file, number, line[: at.start()] + wrong + line[at.end() :])
            for number, line in enumerate(logic.splitlines())
            for pattern, wrong in rules
            for at in re.finditer(pattern, line)
        ]
        for kind, rules in RULES.items()
    ]
    rng = random.Random(f"{file} {seed}")
    while kinds := [faults for faults in kinds if faults]:
        for faults in rng.sample(kinds, len(kinds)):
            yield faults.pop(rng.randrange(len(faults)))
