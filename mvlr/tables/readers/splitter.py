"""Polars splits the tidy pieces of a large text file, and parses their bare numbers."""

import io
import itertools
import re
from collections.abc import Set

import numpy as np
import polars as pl

from mvlr.arrays import Flags
from mvlr.tables.cells import PROBE_ROWS, Batch, Cells, bulk_type, remembered
from mvlr.tables.chunks import Rows
from mvlr.tables.notation import parse
from mvlr.tables.readers.columnar import of_polars
from mvlr.tables.readers.dialect import split
from mvlr.tables.readers.text import count

_WHOLE = re.compile("(-?[0-9]+)?")
_DTYPES = {"whole": pl.Int64, "point": pl.Float64, "comma": pl.Float64, "": pl.String}


class Splitter:
    """Each column that starts with bare numbers is parsed as such, until a cell in it is none.

    Several threads split at once. What one learns only ever grows, and only saves the others time.
    """

    def __init__(self, separator: str, fields: int) -> None:
        self.separator, self.fields = separator, fields
        self.markers: dict[int, str] = {}  # the word for a missing value in a column of numbers
        self.wordy: set[int] = set()

    def batch(
        self, chunk: bytes, span: range, verbatim: frozenset[int], as_written: bool
    ) -> Batch | None:
        """The rows that are not empty, or None if the piece is not tidy enough for Polars."""
        if self.separator == " ":
            chunk = _single_spaced(chunk)
        elif b'"' in chunk and f'{self.separator} "'.encode() in chunk:
            return None  # Polars would keep the quotes of a field that follows a space.
        # Asked for decimal commas, Polars takes points too, which may mark thousands.
        kind = "point" if b"." in chunk else "comma"
        types = self._types(chunk, kind, verbatim | self.wordy)
        rows = self._parse(chunk, types, kind) if types else None
        failed = types if rows is None else {}
        if rows is None and (rows := self._parse(chunk, {}, "point")) is None:
            return None
        written = self._parse(chunk, {}, "point") if as_written else None
        height = rows.height
        lines: Rows = span
        if height != len(span) or not (kept := _filled(rows)).all():
            if self.markers:
                return None  # A row of nothing but NA is no empty row.
            inner = (pl.col(pl.String).str.count_matches("\n", literal=True), pl.lit(0))
            tall = 1 + rows.with_columns(pl.sum_horizontal(*inner).alias("n"))["n"].to_numpy()
            kept = _filled(rows)
            if tall.sum() != len(span):
                return None
            lines = (span.start + tall.cumsum(dtype=np.int64) - tall)[kept]
            rows, written = rows.filter(kept), written if written is None else written.filter(kept)
        if self.separator == " " and any(rows.null_count().row(0)):
            return None  # Spaces cannot hold an empty cell, so one was doubled or a row is short.
        # Polars pads a short row with nulls, which would hide cells that have slipped left.
        if rows.to_series(-1).has_nulls() and not self._even(chunk, height):
            return None
        columns = rows.get_columns()

        def cells(j: int) -> Cells:
            if columns[j].dtype == pl.String:
                return of_polars(columns[j], j in verbatim)
            return Cells(types[j], columns[j].to_numpy())

        batch = Batch(rows.height, remembered(cells), lines, written=written)
        for j in failed:  # What stopped a column here is likely to come again.
            words = batch.cells(j).words
            if len(words) == 1 and parse(words[0]).form.kind == "missing":
                self.markers[j] = words[0]
            elif words:
                self.wordy.add(j)
        return batch

    def _types(self, chunk: bytes, kind: str, spared: Set[int]) -> dict[int, str]:
        """The columns that start with numbers of this kind, or with whole ones."""
        lines = (each.decode(errors="replace") for each in io.BytesIO(chunk))
        probe = [row for row in split(itertools.islice(lines, PROBE_ROWS), self.separator) if row]
        types = {}
        for j, cells in enumerate(itertools.islice(zip(*probe, strict=False), self.fields)):
            if j not in spared and any(cells) and all(map(_WHOLE.fullmatch, cells)):
                types[j] = "whole"
            elif j not in spared and bulk_type(cells) == kind:
                types[j] = kind
        if "whole" in types.values() and self._has_codes(chunk):
            return {j: found for j, found in types.items() if found != "whole"}
        return types

    def _has_codes(self, chunk: bytes) -> bool:
        """Whether any cell is like 007 or +5, or too long, which an integer would not show."""
        start = rf'(?m)(^|\x{ord(self.separator):02x})[" \t]*'
        text = pl.Series([chunk.decode(errors="replace")])
        return text.str.contains(start + r"(\+|-?0[0-9]|-?[0-9]{16})").item()

    def _parse(self, chunk: bytes, types: dict[int, str], kind: str) -> pl.DataFrame | None:
        markers = {str(j): self.markers[j] for j in types if j in self.markers}
        schema = {str(j): _DTYPES[types.get(j, "")] for j in range(self.fields)}
        try:
            return pl.read_csv(
                chunk,
                has_header=False,
                separator=self.separator,
                schema=schema,
                decimal_comma=kind == "comma",
                null_values=markers or None,
            )
        except pl.exceptions.PolarsError:
            return None

    def _even(self, chunk: bytes, height: int) -> bool:
        """Whether each line is blank or has all its separators."""
        separators = self.fields - 1
        if count(chunk, self.separator) == height * separators and b'"' not in chunk:
            return True
        lines = pl.Series([chunk.decode()]).str.replace_all('"[^"]*"', "q").str.split("\n")[0]
        counts = lines.str.count_matches(self.separator, literal=True)
        return ((counts == separators) | (lines.str.strip_chars() == "")).all()


def _filled(rows: pl.DataFrame) -> Flags:
    """Which rows hold anything at all."""
    filled = np.zeros(rows.height, bool)
    for column in map(rows.to_series, range(rows.width)):
        present = column.str.contains(r"\S") if column.dtype == pl.String else column.is_not_null()
        filled |= present.fill_null(False).to_numpy()
        if filled.all():
            break
    return filled


def _single_spaced(chunk: bytes) -> bytes:
    """Aligned text with one space between fields, since Polars cannot take runs of them."""
    if not re.search(rb"\t|  |^ |\n | \r?\n", chunk[:10_000]):
        return chunk
    text = pl.Series([chunk.decode(errors="replace")]).str.replace_all(r"[ \t]{2,}|\t", " ")
    return str(text.str.replace_all(r"(?mR)^ | $", "").item()).encode()
