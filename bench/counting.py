"""Which of Vela's cycles stand against ours: those of the operators that we do not leave out.

Our cycles leave out what runs on the host, so Vela's must leave out the same operators.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

Row = Mapping[str, str]  # of Vela's per-layer report


def plain(kind: str) -> str:
    """Vela spells ARG_MAX as ArgMax."""
    return kind.replace("_", "").lower()


@dataclass(frozen=True)
class HostWork:
    """What our host computes in one model."""

    results: frozenset[str]  # the names of its operators' outputs
    kinds: frozenset[str]  # the kinds of operator that run nowhere else

    @staticmethod
    def of(subgraph: Mapping[str, Any]) -> "HostWork":
        """From a subgraph as `inspect` describes it."""
        host = [op for op in subgraph["operators"] if op["runs_on"] == "host"]
        others = {op["name"] for op in subgraph["operators"] if op["runs_on"] != "host"}
        return HostWork(
            frozenset(subgraph["tensors"][index]["name"] for op in host for index in op["outputs"]),
            frozenset(plain(op["name"]) for op in host if op["name"] not in others),
        )

    def includes(self, row: Row) -> bool:
        """A row is named after its result, but Vela invents names for the steps of an operator."""
        return row["Name"] in self.results or plain(row["Original Operator"]) in self.kinds


def counted_cycles(reports: Iterable[Iterable[Row]], host: HostWork) -> int | None:
    """Of the report that leaves its CPU the fewest counted operators, and then of the faster.

    None if no report has any cycles.
    """
    candidates = []
    for report in reports:
        rows = [row for row in report if not host.includes(row)]
        cycles = sum(round(float(row["Op Cycles"])) for row in rows)
        if cycles > 0:
            candidates.append((sum(row["Target"] == "CPU" for row in rows), cycles))
    return min(candidates)[1] if candidates else None
