"""Numbers that may be codes for a missing value, such as −999 among temperatures."""

import functools
import re
from typing import NamedTuple

import numpy as np

from mvlr.arrays import Array, Flags
from mvlr.language import _
from mvlr.summary.merging import Summary
from mvlr.summary.sample import Sample
from mvlr.tables.chunks import Chunk, Rows
from mvlr.tables.doubts import Answer, Doubt, as_written
from mvlr.tables.evidence import Seen
from mvlr.tables.table import Table
from mvlr.tables.terms import Term

_NINES = re.compile(r"(-9|-?99+)(\.9+)?")


class Apart(NamedTuple):
    """The rows of a column that hold a suspected code, and the extremes of its other rows."""

    codes: dict[float, Seen]
    low: float
    high: float

    def merge(self, later: "Apart") -> "Apart":
        """The same for both runs of rows."""
        both = {x: self.codes[x].merge(later.codes[x]) for x in self.codes.keys() & later.codes}
        codes = self.codes | later.codes | both
        return Apart(codes, min(self.low, later.low), max(self.high, later.high))


def code_doubts(table: Table, summary: Summary, sample: Sample) -> list[Doubt]:
    """All nines, or a repeated negative, that lies further from the other values than they span."""
    numbers, suspects = summary.numbers, {}
    lows, highs = summary.low[numbers].tolist(), summary.high[numbers].tolist()
    for j, (term, *ends) in enumerate(zip(sample.chunk.terms, lows, highs, strict=True)):
        codes = [x for x in ends if (x < 0 and x % 1 == 0) or ((x > 98 or x < -9) and _nines(x))]
        is_open = term.kind in ("number", "source") and term.column not in table.request.numbers
        if not (codes and is_open):
            continue
        # Most columns are cleared by the sample, which spares a pass.
        if codes := _far(_apart(sample.Z[1 + j], codes, sample.chunk.lines), codes):
            suspects[j] = codes
    if not suspects:
        return []
    found = table.reduce(
        functools.partial(_sweep, suspects), lambda a, b: {j: a[j].merge(b[j]) for j in a}
    )
    doubts = []
    for j, apart in found.items():
        far = [x for x in _far(apart, suspects[j]) if _nines(x) or apart.codes[x].cells > 1]
        cells = [seen for x, seen in apart.codes.items() if any(_near(x, code) for code in far)]
        if cells and apart.low < apart.high:
            doubts.append(_code_doubt(table, sample.chunk.terms[j], apart, cells))
    return doubts


def _code_doubt(table: Table, term: Term, apart: Apart, cells: list[Seen]) -> Doubt:
    problem = _(
        "Its other values lie between {low:g} and {high:g}, so this may be a code for a missing "
        "one.",
        low=apart.low,
        high=apart.high,
    )
    first = min(cells, key=lambda seen: seen.line)
    missing = sorted(f"{term.column}={seen.text}" for seen in cells)
    answers = [
        Answer(_("Such cells are missing"), {"missing": missing}),
        as_written(term.column),
    ]
    return table.context.doubt(term.column, first, problem, answers)


def _nines(value: float) -> bool:
    return bool(_NINES.fullmatch(f"{value:.7g}" if value % 1 else f"{value:.0f}"))


def _near(values: Array | float, code: float) -> Flags:
    """Codes come in runs, such as 997, 998 and 999."""
    gap = np.abs(values - np.float64(code))
    return (gap == 0) | (_nines(code) & ((gap == 1) | (gap == 2)))


def _far(apart: Apart, codes: list[float]) -> list[float]:
    span = apart.high - apart.low  # 99 is no code beside the years 92 to 95.
    return [x for x in codes if max(apart.low - x, x - apart.high) > max(span, abs(x) / 10)]


def _apart(values: Array, codes: list[float], lines: Rows) -> Apart:
    coded = np.logical_or.reduce([_near(values, code) for code in codes])
    found, first, counts = np.unique(values[coded], return_index=True, return_counts=True)
    rows = np.flatnonzero(coded)[first].tolist()
    seen = {
        x: Seen(count, int(lines[row]), f"{x:.7g}" if _nines(x) and x % 1 else f"{x:.15g}")
        for x, row, count in zip(found.tolist(), rows, counts.tolist(), strict=True)
    }
    others = values[~coded]
    low, high = np.fmin.reduce(others, initial=np.inf), np.fmax.reduce(others, initial=-np.inf)
    return Apart(seen, float(low), float(high))


def _sweep(suspects: dict[int, list[float]], chunk: Chunk) -> dict[int, Apart]:
    columns = [row for piece in chunk.pieces for row in piece]
    return {
        j: _apart(np.asarray(columns[j], np.float64), codes, chunk.lines)
        for j, codes in suspects.items()
    }
