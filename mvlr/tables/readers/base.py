"""What every format offers: named columns, and batches of raw cells that can be read again."""

import functools
import itertools
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from mvlr.tables import names
from mvlr.tables.cells import Batch
from mvlr.tables.doubts import Doubt

T = TypeVar("T")

AHEAD = 2  # batches; with one, the cores would wait while Python prepares it


class Reader:
    """A table as it is stored. A reader only splits its format into cells.

    Attributes:
        places: Each column's tidy name and its place.
        notes: What was skipped or assumed.
        doubts: What had to be guessed in order to read on.
        named: Whether the names came with the table.
        bare: Whether it is an array, whose numbers are amounts and whose rows are observations.
        separator: That of a text file.
        in_text: Whether rows go by their lines.
        file: The path of the file, if there is one.
        verbatim: The places of the columns whose numbers must keep their spelling.
        wanted: The places of the columns that will be asked for, if that is known.
        as_written: Whether batches must keep the text of every cell, to write it out again.
        width: The terms that the table makes. A wide one is better off with long batches.
    """

    notes: Sequence[str] = ()
    doubts: Sequence[Doubt] = ()
    named = True
    bare = False
    separator: str | None = None
    in_text = False
    file: str | None = None
    verbatim: frozenset[int] = frozenset()
    wanted: Sequence[int] = ()
    as_written = False
    width = 0
    _first: Batch | None = None

    def __init__(self, header: Iterable[str | None]) -> None:
        self.places = names.tidy(tuple(header))
        self.names = tuple(self.places)

    def pieces(self) -> Iterator[Callable[[], Batch]]:
        """For each batch, of which there is at least one, a call that makes it."""
        raise NotImplementedError

    @property
    def first(self) -> Batch:
        """The first batch, which is kept."""
        if self._first is None:
            self._first = placed(next(self.pieces())(), 0)
        return self._first

    def batches(self) -> Iterator[Batch]:
        """All the rows."""
        first, start = self.first, 0
        if first.last:
            yield first
            return
        later = itertools.islice(self.pieces(), 1, None)
        for batch in _ahead(itertools.chain([lambda: first], later)):
            yield placed(batch, start)
            start += batch.rows

    def reduce(self, work: Callable[[Batch], T], merge: Callable[[T, T], T]) -> T:
        """Turn each batch into something small, and merge those in order."""
        return functools.reduce(merge, map(work, self.batches()))

    def keep_spelling(self, places: set[int]) -> bool:
        """Read these columns verbatim from now on; true if any of them was not."""
        if places <= self.verbatim:
            return False
        self.verbatim, self._first = self.verbatim | places, None
        return True


def placed(batch: Batch, start: int) -> Batch:
    """Tell a batch how many rows came before it."""
    batch.start = start
    if batch.lines is None:
        batch.lines = range(start + 1, start + 1 + batch.rows)
    return batch


def _ahead(pieces: Iterator[Callable[[], Batch]]) -> Iterator[Batch]:
    """Make the next batches while the caller works on this one."""
    if sys.platform == "emscripten":  # A browser has no threads.
        yield from (make() for make in pieces)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(AHEAD) as pool:
        coming = [pool.submit(make) for make in itertools.islice(pieces, AHEAD)]
        while coming:
            coming += map(pool.submit, itertools.islice(pieces, 1))
            yield coming.pop(0).result()
