"""A column of a batch as its reader found it, before anything is decided."""

import contextlib
import dataclasses
import datetime
import functools
import math
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvlr.arrays import Codes
from mvlr.tables.notation import Form, Reading, parse

# Text that a reader may turn into floats in bulk, as one form then tells all about each cell.
BULK = {
    "whole": r"(0|-?[1-9][0-9]{0,14})(\.0)?",
    "point": r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?",
    "comma": r"[-+]?[0-9]+(,[0-9]+)?([eE][-+]?[0-9]+)?",
    "thousandths": r"-?[1-9][0-9]{0,2}\.[0-9]{3}",
}
FORMS = {
    "whole": Form("number"),
    "point": Form("number", (".",)),
    "comma": Form("number", (",",)),
    "thousandths": Form("number", (".", ",")),
    "number": Form("number"),
    "percent": Form("number"),
    "duration": Form("number", unit="days"),
    "date": Form("date"),
    "boolean": Form("truth"),
}
PROBE_ROWS = 30


@dataclasses.dataclass
class Cells:
    """Each row holds one of the `numbers`, one of the `words`, or nothing.

    Attributes:
        type: What the numbers are, as a key of `FORMS`; or `"label"` for a categorical.
        numbers: NaN where the row holds none. It may be the caller's own array.
        codes: For each row, the index of its word, or -1.
        words: The different texts, so that each is parsed once.
    """

    type: str
    numbers: NDArray[Any] | None = None
    codes: Codes | None = None
    words: Sequence[str] = ()

    @functools.cached_property
    def readings(self) -> list[Reading]:
        """What each word can mean."""
        return list(map(parse, self.words))

    def take(self, rows: Codes) -> "Cells":
        """Some rows, where -1 gives an empty one."""
        numbers = None if self.numbers is None else np.concatenate([self.numbers, [np.nan]])[rows]
        codes = None if self.codes is None else np.concatenate([self.codes, [-1]])[rows]
        return Cells(self.type, numbers, codes, self.words)

    def spelled(self) -> "Cells":
        """The same with each number written out as a word."""
        if self.numbers is None:
            return self
        rows = np.flatnonzero(self.numbers == self.numbers)
        distinct, found = np.unique(self.numbers[rows], return_inverse=True)
        codes = np.full(len(self.numbers), -1) if self.codes is None else self.codes.astype(np.intp)
        codes[rows] = found + len(self.words)
        return Cells(self.type, None, codes, [*self.words, *map(self.spell, distinct.tolist())])

    def spell(self, number: float) -> str:
        """One of the numbers as text."""
        if self.type == "date":
            moment = str(np.datetime64(int(number), "us"))
            return moment.removesuffix(".000000").split("T00:00:00")[0]
        if self.type == "boolean":
            return "true" if number else "false"
        if self.type == "thousandths":
            return f"{number:.3f}"
        text = str(number + 0).removesuffix(".0")
        return text.replace(".", ",") if self.type == "comma" else text


@dataclasses.dataclass
class Batch:
    """Consecutive rows of a table.

    Attributes:
        rows: How many there are.
        cells: Gives the column at a place.
        lines: Where a person finds each row. By default they count from 1.
        start: How many rows came before.
        last: Whether it is known that none come after.
        in_text: Whether those are the lines of a text file.
        written: The cells as the file has them: a Polars frame, or a list of columns of text.
        arrays: For arrays of numbers, views of all the columns, a column to a row.
        index: The levels of a pandas index of text, which may mark a row of totals.
    """

    rows: int
    cells: Callable[[int], Cells]
    lines: Any = None
    start: int = 0
    last: bool = False
    in_text: bool = False
    written: Any = None
    arrays: list[NDArray[Any]] | None = None
    index: Sequence[Cells] = ()

    def without(self, skipped: Codes) -> "Batch":
        """The batch without these rows of the table, which then do not count."""
        if not len(skipped):
            return self
        kept = np.flatnonzero(~np.isin(np.arange(self.rows) + self.start, skipped))
        start = self.start - int(np.searchsorted(skipped, self.start))
        if len(kept) == self.rows:
            return dataclasses.replace(self, start=start)
        cells = remembered(lambda j: self.cells(j).take(kept))
        return Batch(len(kept), cells, np.asarray(self.lines)[kept], start, self.last, self.in_text)


def remembered(column: Callable[[int], Cells]) -> Callable[[int], Cells]:
    """Convert each column when it is first asked for. `functools.cache` is slower to set up."""
    known: dict[int, Cells] = {}
    return lambda j: known.get(j) or known.setdefault(j, column(j))


def are_rounded(numbers: NDArray[Any] | None) -> bool:
    """Whether some are so large that whole numbers which differ may be the same float."""
    return numbers is not None and bool((np.abs(numbers, dtype=np.float64) >= 2**53).any())


def bulk_type(probe: Sequence[str | None]) -> str:
    """Which of `BULK` suits a column that begins with these cells.

    Once a fraction has proved the decimal mark, no other bare number can change the reading.
    """
    found = "whole"
    for text in filter(None, probe):
        for name in ("point", "comma", "thousandths"):
            if re.fullmatch(BULK[name], text) and (reading := parse(text)).form == FORMS[name]:
                if name != "thousandths" and reading.figure % 1:
                    return name
                found = name if name == "thousandths" else found
    return found


def of_text(texts: Sequence[str], verbatim: bool = False) -> Cells:
    """A column of text. If `verbatim`, only whole numbers lose their spelling."""
    name = "whole" if verbatim else bulk_type(texts[:PROBE_ROWS])
    bare = list(map(re.compile(BULK[name]).fullmatch, texts))
    pointed = [text.replace(",", ".") for text in texts] if name == "comma" else texts
    if all(bare):
        return Cells(name, np.array(pointed, np.float64))
    figures = [text if hit else "nan" for text, hit in zip(pointed, bare, strict=True)]
    rest = [None if hit else text for text, hit in zip(texts, bare, strict=True)]
    return Cells(name, np.array(figures, np.float64) if any(bare) else None, *_coded(rest))


def of_values(values: Sequence[Any], verbatim: bool = False) -> Cells:
    """A column of Python objects. Numbers stay numbers, and all else becomes text."""
    types = set(map(type, values))
    if types <= {float, int, np.float64, type(None)}:
        with contextlib.suppress(OverflowError):
            return Cells("number", np.array(values, np.float64))
        return of_values([math.inf if abs(x or 0) > 1e308 else x for x in values])
    if types == {str}:
        distinct = dict.fromkeys(values)
        if 2 * len(distinct) > len(values):
            return of_text(values, verbatim)
        return of_text(list(distinct), verbatim).take(_coded(values, blank=None)[0])
    numeric = {kind for kind in types if issubclass(kind, Real | Decimal)} - {bool, np.timedelta64}
    numbers = np.array([x if type(x) in numeric else None for x in values], np.float64)
    texts = [None if type(x) in numeric else _text(x) for x in values]
    if np.isnan(numbers).all():
        return of_values([text or "" for text in texts], verbatim)
    return Cells("number", numbers, *_coded(texts))


def of_array(array: NDArray[Any], verbatim: bool = False) -> Cells:
    """A column that is a NumPy array. One of numbers is not copied."""
    kind = array.dtype.kind
    if isinstance(array, np.ma.MaskedArray):
        shown = np.where(np.ma.getmaskarray(array), -1, np.arange(len(array)))
        return of_array(array.data, verbatim).take(shown)
    if kind in "fiub":
        return Cells("boolean" if kind == "b" else "number", array)
    if kind == "M":
        since_1970 = array.astype("M8[us]") - np.datetime64(0, "us")
        return Cells("date", since_1970 / np.timedelta64(1, "us"))
    if kind == "m":
        return Cells("duration", array / np.timedelta64(1, "D"))
    return of_values(array.tolist(), verbatim)


def _coded(texts: Sequence[str | None], blank: str | None = "") -> tuple[Codes, list[str]]:
    words = [text for text in dict.fromkeys(texts) if text is not None and text != blank]
    index: dict[str | None, int] = {None: -1, blank: -1} | {w: k for k, w in enumerate(words)}
    return np.fromiter(map(index.__getitem__, texts), np.intp, len(texts)), words


def _text(value: Any) -> str | None:
    if isinstance(value, str | bytes):
        return value if isinstance(value, str) else value.decode(errors="replace")
    if isinstance(value, list | dict | np.ndarray) and value is not np.ma.masked:
        return str(value)
    # NaN and NaT differ from themselves, and pandas' NA will not say.
    same = value == value
    if value is None or (same is not True and same is not np.True_):
        return None
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(abs(value.total_seconds()), 60)
        sign = "-" * (value.total_seconds() < 0)
        return f"{sign}{math.floor(minutes / 60)}:{minutes % 60:02.0f}:{seconds:09.6f}"
    return str(value).lower() if isinstance(value, bool | np.bool_) else str(value)
