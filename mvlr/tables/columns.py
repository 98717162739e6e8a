"""How a column's cells become numbers. Fitting, predicting and the model file all share this."""

import functools
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mvlr.arrays import Codes
from mvlr.errors import MvlrError
from mvlr.language import _
from mvlr.tables import dates
from mvlr.tables.cells import BULK, FORMS, Cells
from mvlr.tables.notation import INVISIBLE, MISSING, Reading, multiple, parse

MOST_STRAYS = 12
TIMES = ("days", "h:mm", "h:mm:ss")

Strays = dict[str, Codes]
"""The texts that do not fit a column, each with the rows that hold it."""


class Column(NamedTuple):
    """How one column was read.

    Attributes:
        name: Its name.
        kind: `"number"`, `"date"`, `"boolean"` or `"label"`.
        unit: The currency or unit beside its numbers.
        way: Its decimal mark, or the order of its dates; empty if no cell needed one.
        multiples: Whether 1.2K and 1.2万 are multiplied out.
        missing: The cells that were declared missing.
        labels: Its labels, in order.
        spellings: Pairs of another spelling and the label that it counts as.
        baseline: The label that the others are compared with.
        gaps: How many rows lack its value, among those that have the target.
        left_out: Why the model does not use it; empty if it does.
    """

    name: str
    kind: Literal["number", "date", "boolean", "label"] = "number"
    unit: str = ""
    way: str = ""
    multiples: bool = False
    missing: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    spellings: tuple[tuple[str, str], ...] = ()
    baseline: str | None = None
    gaps: int = 0
    left_out: str = ""

    def numbers(self, cells: Cells) -> tuple[NDArray[Any], Strays]:
        """A value for each row, with NaN where it is missing or does not fit."""
        is_typed = cells.type == self.kind and not (cells.words or self.missing)
        if is_typed and cells.numbers is not None:
            return cells.numbers, {}
        if cells.numbers is not None and not self._at_face_value(cells):
            cells = cells.spelled()
        values, strays = cells.numbers, {}
        if values is not None and self.missing:
            values = self.blanked(cells)
        if cells.codes is not None:
            found = list(map(self._value, cells.words, cells.readings))
            table = np.array([*found, None], np.float64)[cells.codes]
            values = table if values is None else np.where(cells.codes < 0, values, table)
            strays = _strays(cells, (k for k, value in enumerate(found) if value is None))
        assert values is not None
        return values, strays

    def codes(self, cells: Cells, known: bool) -> tuple[Codes, list[str], Strays]:
        """For each row the index of its label or -1, and the labels.

        If the labels are `known`, any other is a stray. Otherwise they are those of this batch.
        """
        cells = cells.spelled()
        assert cells.codes is not None
        spellings = dict(self.spellings)
        words = [spellings.get(label, label) for label in map(tidy_label, cells.words)]
        words = ["" if self.is_missing(word) else word for word in words] if self.missing else words
        labels = list(self.labels) if known else sorted(set(words) - {""})
        index = {label: k for k, label in enumerate(labels)}
        strays = {}
        if known and (unknown := set(words) - {"", *labels}):
            for word in unknown:
                index[word] = index.get(self.known(word), -1)
            strays = _strays(cells, (k for k, word in enumerate(words) if index.get(word) == -1))
        table = np.array([*(index.get(word, -1) for word in words), -1], np.int32)
        return table.take(cells.codes), labels, strays

    def known(self, word: str) -> str:
        """The one label that differs from the word in spelling at most, or else nothing."""
        alike = [word] if word in self.labels else [x for x in self.labels if fold(x) == fold(word)]
        return alike[0] if len(alike) == 1 and same_label([word, *alike]) else ""

    def baseline_among(self, labels: Sequence[str]) -> str:
        """The label chosen or else, in order, the first that does not look like a missing value."""
        if self.baseline is None:
            return min(labels, key=lambda label: (looks_missing(label), label))
        if (label := self.known(self.baseline)) not in labels:
            message = _(
                "The baseline {label!r} is no label of {column!r} in the rows used. Its labels "
                "are {labels!r}.",
                label=self.baseline,
                column=self.name,
                labels=list(labels),
            )
            raise MvlrError(message)
        return label

    def is_missing(self, text: str) -> bool:
        """Whether the cell was declared missing, by its text or by the number that it surely is."""
        if " ".join(text.split()).casefold() in map(str.casefold, self.missing):
            return True
        (kind, ways, *_rest), values = parse(text)
        way = self.way if self.way in ways else ways[0] if len(ways) == 1 else ""
        return values.get(way) in self._codes(kind)

    def blanked(self, cells: Cells) -> NDArray[Any]:
        """The cells' numbers, with NaN for those that were declared missing."""
        values, declared = np.asarray(cells.numbers), self._codes(FORMS[cells.type].kind)
        codes = np.array(declared, values.dtype if values.dtype.kind == "f" else None)
        return np.where(np.isin(values, codes), np.nan, values) if len(codes) else values

    def accepts(self, unit: str) -> bool:
        """Whether a number with this unit belongs in the column."""
        if self.multiples and (unit == "%" or multiple(unit)[1] in ("", self.unit)):
            return True
        return not unit or unit_key(unit) == unit_key(self.unit)

    def _codes(self, kind: str = "number") -> list[float]:
        alike = (each for each in map(parse, self.missing) if each.form.kind == kind)
        return [each.values.get(".", each.figure) for each in alike if not each.form.unit]

    def _at_face_value(self, cells: Cells) -> bool:
        form = FORMS[cells.type]
        if (form.kind == "date") != (self.kind == "date"):
            return False
        if cells.type in BULK and self.unit == "%":
            return False
        return not form.ways or self.way in ("", form.ways[0])

    def _value(self, text: str, reading: Reading) -> float | None:
        """NaN for a missing value, and None for a stray."""
        if reading.form.kind == "missing" or (self.missing and self.is_missing(text)):
            return math.nan
        if self.kind == "date" and reading.form.kind == "number":
            reading = parse(dates.compact(text.strip()))
        kind, unit, values = reading.form.kind, reading.form.unit, reading.values
        value = values.get(self.way, values.get("")) if self.way else reading.figure
        if value is None or not math.isfinite(value) or (kind == "date") != (self.kind == "date"):
            return None
        if kind != "number":
            return value if kind == "date" or self.kind == "boolean" else None
        if not self.accepts(unit) or (self.unit == "%" and not unit and value):
            return None
        value = value / 100 if unit == "%" else value * (multiple(unit)[0] if self.multiples else 1)
        return math.nan if self.missing and float(f"{value:.15g}") in self._codes() else value


@functools.lru_cache(maxsize=2**10)
def unit_key(unit: str) -> str:
    """What the spellings of a unit share, as in year and Years. mPa and MPa stay apart."""
    if unit in TIMES:
        return TIMES[0]
    ordinary = len(unit) > 1 and (unit.islower() or unit.isupper() or unit.istitle())
    ordinary &= not re.fullmatch("[KMGT]b", unit)  # bits, and not bytes
    return re.sub(r"(?<=..)s$", "", unit.lower()) if ordinary else unit


def tidy_label(text: str) -> str:
    """A label without stray spaces, and with one form for each accented letter."""
    return unicodedata.normalize("NFC", text.strip().strip(INVISIBLE))


@functools.lru_cache(maxsize=2**13)
def fold(label: str) -> str:
    """What is left of a label without its spacing, width, letter case and final full stop."""
    return _plain(label).casefold()


def same_label(spellings: list[str]) -> bool:
    """Whether labels that fold alike are one. In codes such as Aa and mPa, case has meaning."""
    cases = set(map(_plain, spellings))
    word = min(cases).casefold()
    if len(cases) == 1 or word == "no":
        return True
    ordinary = {word, word.upper(), word.title(), word.capitalize()}
    return len(word) > 2 and not re.match(r"(.)\1(.)\2", word) and len(cases - ordinary) < 2


def unspaced(text: str) -> str:
    """Text with single spaces, and none of those that pad a short Chinese word, as in 北 京."""
    wide = r"[\u4e00-\u9fff\uff01-\uff60]"  # Chinese characters and full-width signs
    return re.sub(f"(?<={wide}) (?={wide})", "", " ".join(text.split()))


def looks_missing(label: str) -> bool:
    """Whether a label may stand for a gap. None is a common answer, as for the type of a garage."""
    return label.lower() in MISSING and label.lower() != "none"


def _plain(label: str) -> str:
    plain = unspaced(unicodedata.normalize("NFKC", label))
    return plain.removesuffix(".") if plain[:1].isalpha() else plain


def _strays(cells: Cells, indices: Iterable[int]) -> Strays:
    """Only the first few are told apart; the last entry takes the rows of all the rest."""
    assert cells.codes is not None
    if not (odd := list(indices)):
        return {}
    strays: Strays = {}
    rows = np.flatnonzero(np.isin(cells.codes, odd))
    while len(rows):
        k = cells.codes[rows[0]]
        alike = (cells.codes[rows] == k) | (len(strays) == MOST_STRAYS)
        strays[cells.words[k]], rows = rows[alike], rows[~alike]
    return strays
