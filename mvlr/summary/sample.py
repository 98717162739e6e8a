"""A few real rows from all over the table, for plots and checks of the residuals."""

from typing import NamedTuple

import numpy as np

from mvlr.arrays import Array
from mvlr.summary.chance import reservoir
from mvlr.tables.chunks import Block, Chunk, Indicators, Rows, as_array, complete

MAX_ROWS = 1_200
MAX_CELLS = 2**18


class Sample(NamedTuple):
    """The complete ones among some rows.

    Attributes:
        chunk: The rows, which are a copy.
        Z: Their number columns below a row of ones, as in a block.
        places: Where each is in the table.
        end: How many rows the table has up to here.
    """

    chunk: Chunk
    Z: Array
    places: Rows
    end: int

    def merge(self, later: "Sample") -> "Sample":
        """The sample of both, which is the one that a single batch would have given."""
        places = np.concatenate([as_array(self.places), as_array(later.places)])
        chosen = reservoir(0, later.end, _size(len(self.Z)))
        kept = np.flatnonzero(np.isin(places, chosen, assume_unique=True))
        labels = []
        for a, b in zip(self.chunk.labels, later.chunk.labels, strict=True):
            terms = [*(a.terms[k] for k in a.codes), *(b.terms[k] for k in b.codes)]
            index = {term: k for k, term in enumerate(dict.fromkeys(terms))}
            codes = np.array([index[term] for term in terms], np.intp)
            labels.append(Indicators(a.column, list(index), codes[kept]))
        lines = np.concatenate([as_array(self.chunk.lines), as_array(later.chunk.lines)])[kept]
        Z = np.hstack([self.Z, later.Z])[:, kept]
        return Sample(_chunk(self.chunk, Z, labels, lines), Z, places[kept], later.end)


def sample_of(chunk: Chunk, whole: Block | None = None) -> Sample:
    """The chunk's share of the sample. `whole` is the block of all its rows, if there is one."""
    end, height = chunk.start + len(chunk.rows), 1 + len(chunk.terms)
    rows = chunk.rows if end <= _size(height) else reservoir(chunk.start, end, _size(height))
    if whole and rows is chunk.rows:
        Z, codes, rows = whole[:3]
    elif whole and whole.rows is chunk.rows:  # It has no gaps.
        Z, codes = whole.Z.take(rows, axis=1), []
    elif len(rows):
        Z, codes, rows = complete(chunk.block(rows))[:3]
    else:
        Z, codes = np.empty((height, 0)), [each.codes[:0] for each in chunk.labels]
    labels = [Indicators(*each[:2], own) for each, own in zip(chunk.labels, codes, strict=True)]
    places, lines = _at(range(chunk.start, end), rows), _at(chunk.lines, rows)
    return Sample(_chunk(chunk, Z, labels, lines), Z, places, end)


def _chunk(like: Chunk, Z: Array, labels: list[Indicators], lines: Rows) -> Chunk:
    return Chunk(like.terms, [Z[1:]], labels, range(Z.shape[1]), 0, lines, like.in_text)


def _at(values: Rows, rows: Rows) -> Rows:
    if isinstance(rows, range):
        return values[rows.start : rows.stop]
    return rows + values.start if isinstance(values, range) else values[rows]


def _size(height: int) -> int:
    return min(MAX_ROWS, MAX_CELLS // height)
