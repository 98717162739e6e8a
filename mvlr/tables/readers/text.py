"""A text file in any encoding, as its first lines or as UTF-8 a few megabytes at a time."""

import codecs
import io
import os
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import chardet
import numpy as np

from mvlr.errors import MvlrError
from mvlr.language import _, current
from mvlr.tables.options import Options
from mvlr.tables.readers import Source

_UTF8 = ("ascii", "utf-8", "utf-8-sig")
_UNICODE = (*_UTF8, "utf-16", "utf-16-le", "utf-16-be")
# A few Chinese labels among English names are too little to go by, so the language is a hint.
_LEGACY = {"en": ("gb18030", "cp1252"), "zh": ("gb18030",)}


class Text:
    """A file of text, and the encoding that it is read in."""

    def __init__(self, source: Source, options: Options) -> None:
        self.source, self.name, self.progress = source, source.name, options.progress
        with source.open() as file:
            start, self.size = file.read(200_000), os.fstat(file.fileno()).st_size
        legacy = _LEGACY[current()]
        choices: Any = {"include_encodings": (*_UNICODE, *legacy), "no_match_encoding": legacy[-1]}
        found = options.encoding or chardet.detect(start, **choices)["encoding"]
        if not found:
            message = _(
                "{file} is not text, Excel or Parquet. If it is packed, unpack it.", file=self.name
            )
            raise MvlrError(message)
        try:
            "".encode(found)  # Unlike a look-up, this refuses codecs such as zip.
        except LookupError:
            raise MvlrError(
                _("There is no encoding {name!r}. Try utf-8 or gb18030.", name=found)
            ) from None
        self.utf8 = codecs.lookup(found).name in _UTF8
        self.encoding = "utf-8-sig" if self.utf8 else found
        # Polars reads such bytes as they are; others are decoded first.
        self.as_stored = self.utf8 and not re.search(rb"\r[^\n]", start)

    def head(self, most: int) -> list[str]:
        """The first lines: no more than fill a quarter of a megabyte, but ten at least."""
        with io.TextIOWrapper(self.source.open(), self.encoding, errors="replace") as file:
            try:
                lines = file.readlines(1 << 18)[:most]
            except UnicodeError:
                raise self._undecodable(1) from None
            return [*lines, *islice(file, max(0, 10 - len(lines)))]

    def chunks(
        self, skip: int, separator: str, size: Callable[[int], int]
    ) -> Iterator[tuple[range, bytes, bool]]:
        """Pieces that end with a row, each with its lines' numbers and whether it is last."""
        with self.source.open() as raw, io.TextIOWrapper(raw, self.encoding) as text:
            line = 1

            def take(size: int = 0) -> bytes:
                """So many bytes or letters, and then the rest of the line. -1 takes them all."""
                if self.as_stored and size < 0:
                    return raw.read()
                if self.as_stored:  # Finding the end first spares a copy of the whole piece.
                    start = raw.tell()
                    raw.seek(size, os.SEEK_CUR)
                    size += len(raw.readline())
                    raw.seek(start)
                    return raw.read(size)
                try:
                    return (text.read(size) + text.readline()).encode()
                except UnicodeError:
                    raise self._undecodable(line) from None

            if self.as_stored and raw.read(3) != codecs.BOM_UTF8:
                raw.seek(0)
            for _line in range(skip):
                take()
            line, last = skip + 1, False
            while not last:
                chunk = take(wanted := size(line - skip - 1))
                if last := self.size - raw.tell() <= wanted // 64:  # Keep footnotes in one piece.
                    chunk += take(-1)
                inside, rest = _in_quotes(chunk, separator, False), list[bytes]()
                while inside and len(rest) < 1000:  # or else the quote is never closed
                    rest.append(take())
                    inside = _in_quotes(rest[-1], separator, True)
                chunk += b"".join(rest)
                self.progress(raw.tell() / (self.size or 1))
                lines = range(line, line + count(chunk, "\n") + (not chunk.endswith(b"\n")))
                yield lines, chunk, last
                line = lines.stop

    def lines(self, chunk: bytes, first_line: int) -> io.StringIO:
        """The lines of a piece."""
        try:
            return io.StringIO(chunk.decode(), newline=None)
        except UnicodeDecodeError as error:
            raise self._undecodable(first_line + chunk.count(b"\n", 0, error.start)) from None

    def _undecodable(self, line: int) -> MvlrError:
        message = _(
            "From line {line:,} on, {file} is not all {encoding} text. Name its encoding, as in "
            "{chinese} or {western}.",
            line=line,
            file=self.name,
            encoding=self.encoding.removesuffix("-sig"),
            chinese={"encoding": "gb18030"},
            western={"encoding": "cp1252"},
        )
        return MvlrError(message)


def _in_quotes(lines: bytes, separator: str, began_inside: bool) -> bool:
    """Whether a quoted cell goes on below these lines. A quote opens one only at its start."""
    starts, turned, end = (b"\n", separator.encode()), False, len(lines)
    while (end := lines.rfind(b'"', 0, end)) >= 0:
        window = lines[max(0, end - 200) : end]
        before = window.rstrip(b'"')
        others = len(window) - len(before)
        end -= others
        if others % 2:  # Doubled quotes stand for one in the text.
            continue
        bare = before.rstrip(b" ")
        if bare and not (before.endswith(starts) or bare.endswith(starts)):
            return turned  # This one closes a cell, or is a stray such as that of 12" pipe.
        turned = not turned
    return began_inside != turned


def count(chunk: bytes, sign: str) -> int:
    """As `bytes.count`, but faster. Short runs keep the comparison in the cache."""
    codes, size = np.frombuffer(chunk, np.uint8), 1 << 19
    runs = (codes[start : start + size] for start in range(0, len(codes), size))
    return sum(int(np.count_nonzero(run == ord(sign))) for run in runs)
