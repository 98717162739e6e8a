"""CSV, TSV and space-aligned text. Python splits it, but for the tidy parts of a large file."""

import csv
import functools
import importlib.util
import itertools
import re
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from mvlr.arrays import Codes
from mvlr.errors import MvlrError
from mvlr.language import _
from mvlr.tables.cells import Batch, of_text, remembered
from mvlr.tables.notation import parse
from mvlr.tables.options import Options
from mvlr.tables.readers import Source
from mvlr.tables.readers.base import Reader
from mvlr.tables.readers.dialect import find_separator, split
from mvlr.tables.readers.layout import TOP_ROWS, find_layout
from mvlr.tables.readers.text import Text

SMALL_BYTES = 1 << 21  # Python reads this much in the time that it takes to import Polars.
CHUNK_BYTES = 1 << 23
MOST_CHUNK_BYTES = 1 << 28
MOST_FOOTNOTES = 10


class Delimited(Reader):
    """A text file."""

    in_text = True
    separator: str

    def __init__(self, source: Source, options: Options) -> None:
        self.text = text = Text(source, options)
        lines = text.head(options.skip + 10 * TOP_ROWS)
        if re.match(r"(?i)\s*<(!doctype|html|table|meta|head|style|\?xml)", "".join(lines[:10])):
            message = _(
                "{file} is a web page or XML, whatever its name says. Open it in a spreadsheet, "
                "and save it as .xlsx or CSV.",
                file=text.name,
            )
            raise MvlrError(message)
        # NumPy's savetxt writes its header as a comment, and Excel may name the separator.
        lines = [re.sub(r"^# (?=[^,;\t]*$)", "", line) for line in lines]
        declared = lines and re.fullmatch(r'"?sep=(.)"?\s*', lines[0])
        lines[:1] = ["\n"] if declared else lines[:1]
        given = options.separator or (declared[1] if declared else None)
        self.separator = find_separator(given, lines[options.skip : options.skip + TOP_ROWS])

        head = list(self._records(lines, 1, strict=False))
        top = [row for _line, row in head[: options.skip + TOP_ROWS]]
        if self.separator != "," and _has_row_names(lines, top):
            top[0].insert(0, "")
        layout = find_layout(top, text.name, options, in_text=True)
        super().__init__(layout.header)
        self.fields, self.named, self.doubts = len(layout.header), layout.named, layout.doubts
        self.notes = layout.notes
        self.above = head[layout.start][0] - 1 if layout.start < len(head) else len(lines)
        if not text.utf8:
            note = _(
                "The text was read as {encoding}. If it looks wrong, use {option}.",
                encoding=text.encoding,
                option={"encoding": None},
            )
            self.notes = [*self.notes, note]
        self.splitter = None
        if (
            text.size > SMALL_BYTES
            and self.separator.isascii()
            and importlib.util.find_spec("polars")
        ):
            from mvlr.tables.readers.splitter import Splitter

            self.splitter = Splitter(self.separator, self.fields)

    def pieces(self) -> Iterator[Callable[[], Batch]]:
        def size(done: int) -> int:
            # Merging two summaries takes width³ steps, so it must not happen too often.
            width = max(self.fields, self.width if done else 0)
            wide = min(40 * width**2, MOST_CHUNK_BYTES)
            return max(CHUNK_BYTES, wide)

        for piece in self.text.chunks(self.above, self.separator, size):
            yield functools.partial(self._batch, *piece)

    def _batch(self, lines: range, chunk: bytes, last: bool) -> Batch:
        batch = self.splitter and self.splitter.batch(chunk, lines, self.verbatim, self.as_written)
        batch = batch or self._by_python(lines.start, chunk, last)
        batch.last, batch.in_text = last, True
        if batch.rows < len(lines) and b'"' in chunk:
            self._check_tall_rows(chunk.splitlines(), np.asarray(batch.lines), lines.start)
        return batch

    def _check_tall_rows(self, text: list[bytes], lines: Codes, first_line: int) -> None:
        """Two ditto marks are a pair of quotes, which makes one cell of all the rows between."""
        sign = self.separator.encode()
        for start, end in itertools.pairwise([*(lines - first_line).tolist(), len(text)]):
            if end - start < 2 or text[start + 1].count(sign) < self.fields - 1:
                continue
            own = (line.decode(errors="replace") for line in text[start:end])
            rows = list(filter(any, split((x.replace('"', "") for x in own), self.separator)))
            if len(rows) < 2 or any(len(row) != self.fields for row in rows):
                continue
            figures = (sum(bool(parse(x).values) for x in each) for each in zip(*rows, strict=True))
            if 2 * max(figures) > len(rows):
                message = _(
                    "A quotation mark on line {line:,} of {file} makes one cell of the rows down "
                    "to line {end:,}. If it is a ditto mark, write out what it stands for.",
                    line=first_line + start,
                    file=self.text.name,
                    end=first_line + end - 1,
                )
                raise MvlrError(message)

    def _by_python(self, first_line: int, chunk: bytes, last: bool) -> Batch:
        """The rows that are not empty. This is slower than Polars, but can name a line at fault."""
        records = self._records(self.text.lines(chunk, first_line), first_line)
        filled = [(line, row) for line, row in records if any(map(str.strip, row))]
        fields = self.fields
        # Footnotes are words that stand alone below the table.
        for _line, row in reversed(filled[-MOST_FOOTNOTES:]) if last else ():
            if len(row) >= fields or {parse(cell).form.kind for cell in row} != {"word"}:
                break
            row[:] = [self.separator.join(row), *[""] * (fields - 1)]
        for line, row in filled:
            if len(row) < fields or any(map(str.strip, row[fields:])):
                raise self._ragged(line, row)
        lines, rows = zip(*filled, strict=True) if filled else ((), ())
        columns, verbatim = list(zip(*rows, strict=False)) or [()] * fields, self.verbatim
        cells = remembered(lambda j: of_text(columns[j], j in verbatim))
        return Batch(len(rows), cells, np.array(lines), written=columns)

    def _records(
        self, lines: Iterable[str], first_line: int, strict: bool = True
    ) -> Iterator[tuple[int, list[str]]]:
        """Each row with the number of the line on which it starts."""
        line = first_line
        rows = split(lines, self.separator, strict)
        try:
            for row in rows:
                yield line, row
                line = first_line + rows.line_num
        except csv.Error:
            message = _(
                "Line {line:,} of {file} has a quotation mark that is not closed properly, or an "
                "overlong cell.",
                line=line,
                file=self.text.name,
            )
            raise MvlrError(message) from None

    def _ragged(self, line: int, row: list[str]) -> MvlrError:
        if len(row) < self.fields:
            advice = _("Fill in the missing cells, or delete the line if it is not data.")
        elif self.separator == ",":
            advice = _(
                "A decimal comma or another comma outside quotes is the likely cause. Save the "
                "file with semicolons or with quotes."
            )
        else:
            advice = _("Put quotes around a cell that holds the separator.")
        message = _(
            "Line {line:,} of {file} has {found} fields, but the table has {fields}: {text!r}. "
            "{advice} If the table was mistaken, use {separator} or {skip}.",
            line=line,
            file=self.text.name,
            found=len(row),
            fields=self.fields,
            text=self.separator.join(row)[:80],
            advice=advice,
            separator={"separator": None},
            skip={"skip": None},
        )
        return MvlrError(message)


def _has_row_names(lines: list[str], rows: list[list[str]]) -> bool:
    """R's write.table starts each row with its name in quotes, and gives those no heading."""
    longer = len(rows) > 1 and all(len(row) == len(rows[0]) + 1 and row[-1] for row in rows[1:])
    return longer and all(line.startswith('"') for line in lines[: len(rows)])
