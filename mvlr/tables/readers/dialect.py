"""Find what separates the fields of a text file, and cut lines with it."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from mvlr.errors import MvlrError
from mvlr.language import _

_NAMED = {"tab": "\t", "\\t": "\t", "space": " "}
# Numbers side by side, where the gap is not one between thousands.
_CROWDED = re.compile(r"[-+\d.,eE]*\d\.? +(?!\d{3}\b)[-+]?\d[-+\d.,eE ]*")


def split(lines: Iterable[str], separator: str, strict: bool = False) -> Any:
    """A `csv.reader`, for which a run of spaces is one separator."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def find_separator(given: str | None, lines: Sequence[str]) -> str:
    """The separator that cuts the most rows into one and the same number of fields."""
    if given is not None:
        given = _NAMED.get(given, given)
        if len(given) != 1 or given in '"\r\n':
            message = _(
                "The separator must be one character, tab or space, not {given!r}.", given=given
            )
            raise MvlrError(message)
        return given
    cuts = {separator: _Cut(lines, separator) for separator in "\t;|,"}
    best = max(cuts, key=lambda separator: cuts[separator].share)
    cut, spaces = cuts[best], _Cut(lines, " ")
    if cut.share < 0.5:
        one_column = spaces.lone_heading and not cut.crowded
        if spaces.share > 0.5 and not one_column:
            return " "
        if cut.share:
            return best
        return "，" if _Cut(lines, "，").share == 1 else ","  # as a Chinese keyboard types it
    aligned_by_tabs = best == "\t" and cut.share < spaces.share == 1
    return " " if aligned_by_tabs or (cut.crowded and spaces.share >= cut.share) else best


class _Cut:
    """How well a separator suits some lines.

    Attributes:
        share: The largest share of the rows that it gives one number of fields, two at least.
        crowded: Whether it leaves numbers side by side in one cell.
        lone_heading: Whether it leaves the first row whole.
    """

    def __init__(self, lines: Sequence[str], separator: str) -> None:
        rows = []
        with suppress(csv.Error):
            rows = [row for row in split(lines, separator) if any(row)]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        self.share = max(widths.values(), default=0) / (len(rows) or 1)
        self.crowded = any(_CROWDED.fullmatch(cell) for row in rows[-5:] for cell in row)
        self.lone_heading = bool(rows) and len(rows[0]) == 1
