"""A sheet of an Excel or OpenDocument workbook, read as a spreadsheet shows it."""

import contextlib
import io
import posixpath
import re
import zipfile
from collections.abc import Callable, Iterator
from datetime import datetime, time
from typing import Any
from xml.etree import ElementTree

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from mvlr.errors import MvlrError
from mvlr.language import _, ngettext
from mvlr.tables.cells import Batch, Cells, of_values, remembered
from mvlr.tables.doubts import place
from mvlr.tables.options import Options
from mvlr.tables.readers import Source
from mvlr.tables.readers.base import Reader
from mvlr.tables.readers.layout import TOP_ROWS, find_layout

DAY_ZERO = datetime(1899, 12, 31)


class Workbook(Reader):
    """One sheet: the one named, or else the first that is shown and holds a table."""

    def __init__(self, source: Source, options: Options) -> None:
        with source.open() as file:
            content = io.BytesIO(file.read())
        try:
            book = CalamineWorkbook.from_filelike(content)
            sheet = _choose_sheet(book, options.sheet, source.name)
            rows: list[list[Any]] = sheet.to_python(False, preserve_errors=True, empty_as_none=True)
        except CalamineError:
            message = _(
                "{file} is damaged, locked with a password or no workbook.", file=source.name
            )
            raise MvlrError(message) from None
        with contextlib.suppress(CalamineError):  # OpenDocument does not tell its merges.
            _unmerge(rows, sheet.merged_cell_ranges)
        head = [list(map(_shown, row)) for row in rows[: options.skip + TOP_ROWS]]
        layout = find_layout(head, source.name, options, in_text=False)
        super().__init__(layout.header)
        self.named, self.doubts, self.notes = layout.named, layout.doubts, layout.notes
        filled = [k for k in range(layout.start, len(rows)) if _is_filled(rows[k])]
        self.lines = np.array(filled, np.intp) + 1
        columns = zip(*(rows[k] for k in filled), strict=True)
        self.columns = list(columns) or [()] * len(layout.header)
        self.percent, hidden = _formats(content, sheet.name, self.lines)
        if len(book.sheet_names) > 1 and not options.sheet:
            note = _(
                "The sheet {sheet!r} was read. For another, use {option}.",
                sheet=sheet.name,
                option={"sheet": None},
            )
            layout.notes.append(note)
        if hidden:
            note = ngettext(
                "The sheet hides {count:,} row ({place}). It was used like the others.",
                "The sheet hides {count:,} rows ({place}). They were used like the others.",
                len(hidden),
                place=place(hidden[:9], in_text=False),
            )
            layout.notes.append(note)

    def pieces(self) -> Iterator[Callable[[], Batch]]:
        def cells(j: int) -> Cells:
            values, types = list(self.columns[j]), set(map(type, self.columns[j]))
            if CellError in types:
                values = [None if type(value) is CellError else value for value in values]
            if time in types:  # A time past midnight arrives as a date in 1900.
                values = [
                    x - DAY_ZERO if type(x) is datetime and x.year == 1900 else x for x in values
                ]
            found = of_values(values, j in self.verbatim)
            found.type = "percent" if j in self.percent and found.type == "number" else found.type
            return found

        lines = self.lines
        written = [list(map(_shown, each)) for each in self.columns] if self.as_written else None
        yield lambda: Batch(len(lines), remembered(cells), lines, last=True, written=written)


def _choose_sheet(book: CalamineWorkbook, given: str | None, name: str) -> Any:
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    chosen = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    if given is not None:
        wanted = given.strip().casefold()
        chosen = [each.name for each in sheets if each.name.strip().casefold() == wanted]
    if not chosen:
        message = _(
            "{file} has no sheet {sheet!r}. It has {sheets!r}.",
            file=name,
            sheet=given,
            sheets=book.sheet_names,
        )
        raise MvlrError(message)
    tried = []
    for sheet in (book.get_sheet_by_name(each, load_merged_cells=True) for each in chosen):
        if min(sheet.height, sheet.width) > 1:  # and so not a cover sheet
            return sheet
        tried.append(sheet)
    return max(tried, key=lambda sheet: sheet.height + sheet.width)


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return "" if value is None else str(value.value if type(value) is CellError else value).strip()


def _is_filled(row: list[Any]) -> bool:
    return float in map(type, row) or any(map(_shown, row))


def _unmerge(rows: list[list[Any]], merges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A merged cell holds for all its rows. Text that spans columns is a title, and stays one."""
    for (top, left), (bottom, right) in merges:
        if top < len(rows) and left < len(rows[top]):
            value = rows[top][left]
            end = left + 1 if isinstance(value, str) else min(right + 1, len(rows[top]))
            for row in rows[top : bottom + 1]:
                row[left:end] = [value] * (end - left)


def _formats(content: io.BytesIO, sheet: str, lines: Any) -> tuple[set[int], list[int]]:
    """The columns shown as percentages, and the hidden rows. Only .xlsx tells these."""
    try:
        with zipfile.ZipFile(content) as book:
            parts = (
                f"xl/{name}" for name in ("workbook.xml", "_rels/workbook.xml.rels", "styles.xml")
            )
            sheets, links, styles = (ElementTree.fromstring(book.read(part)) for part in parts)
            own = next(each for each in sheets.iterfind(".//{*}sheet") if each.get("name") == sheet)
            target = next(
                each.attrib["Target"] for each in links if each.get("Id") in own.attrib.values()
            )
            xml = book.read(posixpath.join("xl", target).lstrip("/"))
    except (zipfile.BadZipFile, KeyError, StopIteration):
        return set(), []
    custom = styles.iterfind("{*}numFmts/{*}numFmt")
    # A % sign in quotes or after a backslash is only a letter, and multiplies nothing.
    codes = {"9", "10"} | {
        x.get("numFmtId") for x in custom if "%" in re.sub(r'".*?"|\\.', "", x.attrib["formatCode"])
    }
    numbers = [
        str(k)
        for k, xf in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if xf.get("numFmtId") in codes
    ]
    pattern = rf'<c r="([A-Z]+)\d+" s="(?:{"|".join(numbers)})"'.encode()
    letters = set(re.findall(pattern, xml)) if numbers else set()
    percent = {sum(26**k * (c - 64) for k, c in enumerate(reversed(each))) - 1 for each in letters}
    hidden = re.findall(rb'<row r="(\d+)"[^>]* hidden="(?:1|true)"', xml)
    return percent, sorted(set(map(int, hidden)).intersection(lines.tolist()))
