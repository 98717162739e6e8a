"""What a column's cells show. Evidence merges across batches, so their order cannot matter."""

import dataclasses
import itertools
import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mvlr.arrays import Array, Codes
from mvlr.tables.cells import FORMS, Cells
from mvlr.tables.columns import Column
from mvlr.tables.dates import ORDERS
from mvlr.tables.notation import WORD, Form, Reading, parse

MOST_DISTINCT = 50_000  # Past this many values, a column is counted as having one for each row.
FREE_TEXT = 2_000  # Of more different words than this in a batch, a few are parsed first.
DATED = frozenset({"day", "month", "year.m", "m.year"})
ALL_DIGITS = DATED | {"whole", "tenths"}
_NONE = np.empty(0)


class Seen(NamedTuple):
    """The cells of one form: how many, the first one, and the least and greatest figure."""

    cells: int
    line: int = 0
    text: str = ""
    low: float = 0
    high: float = 0

    def merge(self, later: "Seen") -> "Seen":
        """The cells of both."""
        low, high = min(self.low, later.low), max(self.high, later.high)
        return self._replace(cells=self.cells + later.cells, low=low, high=high)


class Evidence(NamedTuple):
    """All that the choice of a column's reading rests on.

    Attributes:
        forms: The forms of its cells.
        digits: What all its numbers are: `"whole"` and not negative, and perhaps even a `"day"`
            such as 20240315, with any time, or a `"month"` such as 202403 or 2024.03. These only
            may be months: `"year.m"` such as 2024.3, and `"m.year"` such as 3.2024. `"tenths"`
            have one decimal place, as ordinary amounts often do.
        words: How often each text occurs.
        numbers: The different bare numbers, if the column may be one of labels.
        types: The types of its bare numbers.
    """

    forms: dict[Form, Seen]
    digits: frozenset[str] = ALL_DIGITS
    words: Counter[str] = Counter()  # noqa: RUF012
    numbers: Array = _NONE
    types: frozenset[str] = frozenset()

    @property
    def distinct(self) -> int:
        """How many different values there are, or at least `MOST_DISTINCT`."""
        return len(self.words) + len(self.numbers)

    @property
    def present(self) -> int:
        """The cells that are not missing."""
        return sum(seen.cells for form, seen in self.forms.items() if form.kind != "missing")

    @property
    def has_ways(self) -> bool:
        """Whether some cell needs a decimal mark or an order of day and month."""
        return self is not AMOUNTS and any(form.ways or form.unit in ORDERS for form in self.forms)

    def cells(self, kind: str) -> int:
        """The cells of one kind."""
        return sum(seen.cells for _form, seen in self.of_kind(kind))

    def of_kind(self, kind: str) -> list[tuple[Form, Seen]]:
        """The forms of one kind, each with its cells."""
        return [(form, seen) for form, seen in self.forms.items() if form.kind == kind]

    def first_readings(self) -> Iterator[Reading]:
        """What the first thousand different texts can mean."""
        return map(parse, itertools.islice(self.words, 1000))

    def figures(self, unit: str) -> set[float]:
        """The numbers among those that have this unit."""
        return {each.figure for each in self.first_readings() if each.form.unit == unit}

    def spelled_numbers(self) -> list[str]:
        """The bare numbers as labels."""
        return list(map(Cells(min(self.types, default="")).spell, self.numbers.tolist()))

    def merge(self, later: "Evidence") -> "Evidence":
        """The evidence of both batches."""
        if self is later is AMOUNTS:
            return self
        forms = dict(self.forms)
        for form, seen in later.forms.items():
            forms[form] = forms[form].merge(seen) if form in forms else seen
        words, numbers = self.words, self.numbers
        if self.distinct < MOST_DISTINCT:
            words = words + later.words if later.words else words
            numbers = np.union1d(numbers, later.numbers) if len(later.numbers) else numbers
        return Evidence(forms, self.digits & later.digits, words, numbers, self.types | later.types)


# Typed numbers that can be nothing but amounts. Most columns are, so they are not even counted.
AMOUNTS = Evidence({Form("number"): Seen(1)}, frozenset())


def examine(
    cells: Cells, lines: range | Array, may_be_labels: bool, missing: Column | None
) -> Evidence:
    """The evidence of one batch, but for the cells that the column `missing` declares so.

    Different numbers are counted only if they `may_be_labels`.
    """
    if missing and cells.numbers is not None:
        cells = dataclasses.replace(cells, numbers=missing.blanked(cells))
    # Most columns are typed numbers whose very first one is no date.
    if cells.type == "number" and not (cells.words or may_be_labels) and cells.numbers is not None:
        first = float(cells.numbers[0]) if len(cells.numbers) else math.nan
        if not (first != first or _may_be_date(first)):
            return AMOUNTS
    evidence = Evidence({}, types=frozenset({cells.type} & {"label"}))
    if cells.words:
        evidence = evidence.merge(_of_words(cells, lines, missing))
        may_be_labels |= any(form.kind != "missing" for form in evidence.forms)
    if cells.numbers is None:
        return evidence
    return evidence.merge(_of_numbers(cells, lines, may_be_labels))


def _of_numbers(cells: Cells, lines: range | Array, may_be_labels: bool) -> Evidence:
    assert cells.numbers is not None
    values, first = cells.numbers, 0
    if len(values) and math.isnan(high := float(values.max())):
        present = values == values
        values, first = values[present], int(present.argmax())
        high = float(values.max(initial=-math.inf))
    if not len(values):
        return Evidence({})
    line, low = int(lines[first]), float(values.min())
    text = cells.spell(values[0]) if cells.type in ("thousandths", "date") else f"{values[0]:.15g}"
    forms = {FORMS[cells.type]: Seen(len(values), line, text, low, high)}
    is_bare = cells.type in ("whole", "point", "number")
    digits = _digits(values, low, high) if is_bare else frozenset()
    numbers = np.unique(values)[:MOST_DISTINCT] if may_be_labels else _NONE
    return Evidence(forms, digits, Counter(), numbers, frozenset([cells.type]))


def _of_words(cells: Cells, lines: range | Array, missing: Column | None) -> Evidence:
    assert cells.codes is not None
    counts = np.bincount(cells.codes + 1, minlength=len(cells.words) + 1)[1:]
    used = np.flatnonzero(counts).tolist()
    if missing:
        used = [k for k in used if not missing.is_missing(cells.words[k])]
    words = Counter({cells.words[k]: int(counts[k]) for k in used[:MOST_DISTINCT]})
    for blank in list(filter(str.isspace, words)):
        del words[blank]
    few = [parse(cells.words[k]) for k in used[:: 1 + len(used) // 200]]
    if len(used) > FREE_TEXT and all(each is WORD for each in few):
        return Evidence({WORD.form: Seen(int(counts[used].sum()))}, words=words)

    groups: dict[Form, list[int]] = {}
    for k in used:
        groups.setdefault(cells.readings[k].form, []).append(k)
    if groups.keys() <= {WORD.form, Form("missing")}:
        forms = {form: Seen(int(counts[ks].sum())) for form, ks in groups.items()}
        return Evidence(forms, words=words)
    first = np.zeros(len(counts) + 1, np.intp)
    first[cells.codes[::-1]] = np.arange(len(cells.codes))[::-1]  # The last write stands.
    forms, digits = {}, ALL_DIGITS
    for form, ks in groups.items():
        k, figures = ks[first[ks].argmin()], np.array([cells.readings[k].figure for k in ks])
        low, high = float(figures.min()), float(figures.max())
        line, text = int(lines[int(first[k])]), cells.words[k].strip()
        forms[form] = Seen(int(counts[ks].sum()), line, text, low, high)
        if form.kind == "number":
            digits &= _digits(figures, low, high) - (DATED if form.unit else set())
    return Evidence(forms, digits, words)


def _may_be_date(x: float) -> bool:
    fraction = x % 1
    return 1900 < x < 2100 or (1 < x < 13 and 0.19 < fraction < 0.21) or (x > 19e4 and not fraction)


def _digits(values: Array, low: float, high: float) -> frozenset[str]:
    if low < 0 or high == np.inf:
        return frozenset()
    if values.dtype.kind == "f" and (values != values.round()).any():
        return _of_fractions(values, low, high)
    found = {"whole"}
    if low >= 190_001 and high <= 209_912 and _within(values % 100, 12):
        found.add("month")
    for size in 1, 100, 10**4, 10**6:  # of the time of day: none, hh, hhmm or hhmmss
        if low >= 19e6 * size and high < 21e6 * size:
            days, times = np.divmod(values.astype(np.int64), size)
            on_clock = (100 * times < 24 * size) & (times % 100 < 60) & (times // 100 % 100 < 60)
            if _within(days // 100 % 100, 12) and _within(days % 100, 31) and on_clock.all():
                found.add("day")
    return frozenset(found)


def _of_fractions(values: Array, low: float, high: float) -> frozenset[str]:
    if not (1900 < low <= high < 2100 or 1 < low <= high < 13):
        return frozenset()
    fractions = np.float64(10_000) * (values % 1)
    if not np.allclose(fractions, after := fractions.round(), rtol=0, atol=1e-4):
        return frozenset()
    if high < 13:
        return frozenset({"m.year"} if after.min() > 1900 and after.max() < 2100 else ())
    tenths = (after % 1000 == 0) & (after > 0)
    month = (after % 100 == 0) & (after > 0) & (after <= 1200)
    tests = {"month": month, "tenths": tenths, "year.m": tenths | (month & (after >= 1000))}
    return frozenset(name for name, passed in tests.items() if passed.all())


def _within(values: Array | Codes, most: int) -> bool:
    return bool(values.min() >= 1 and values.max() <= most)
