"""New rows for a model: find its columns by name or by place, and read them as it was fitted."""

import dataclasses
import functools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from mvlr.errors import MvlrError
from mvlr.language import _
from mvlr.tables import names
from mvlr.tables.cells import BULK, Batch
from mvlr.tables.dates import ORDERS
from mvlr.tables.doubts import Context, Doubt, ambiguous
from mvlr.tables.evidence import AMOUNTS, Evidence, examine
from mvlr.tables.options import Options
from mvlr.tables.readers import is_stored, open_stored
from mvlr.tables.readers.base import Reader
from mvlr.tables.readers.frames import Arrays, Frame, as_array, is_array, pairs_of
from mvlr.tables.request import missing_of
from mvlr.tables.schema import Schema
from mvlr.tables.ways import proven_ways, votes, with_way

_FIGURES = ("number", "date")


class Reading(NamedTuple):
    """How a model's table was read.

    Attributes:
        schema: Its columns and terms.
        inputs: The columns of a new row that has no names.
        names: All the columns that the table had.
        named: Whether those names came with the table.
    """

    schema: Schema
    inputs: tuple[str, ...]
    names: tuple[str, ...]
    named: bool


class NewRows:
    """Rows in any container, or a single row, of which a model `needed` some columns.

    Attributes:
        places: Where the rows have each of the model's columns.
        unseen: A sentence on the first label that the model does not know.
        unseen_rows: How many rows so far have such a label.
    """

    def __init__(
        self, rows: Any, reading: Reading, needed: Sequence[str], options: Options
    ) -> None:
        schema, inputs, fitted, named = reading
        self.reader = reader = _open(rows, inputs, named, options)
        self.schema, self.needed, self.settled = schema, needed, set[str]()
        self.context = Context(options, reader.separator, reader.in_text)
        self.proven: set[str] = set()  # A column that is settled is not examined again.
        self.unseen, self.unseen_rows = "", 0
        if isinstance(reader, Arrays):
            by_name = False
        elif reader.named:
            by_name = named or any(name in reader.places for name in inputs)
        else:  # Made-up names hold only in a file laid out like the fitted one, target and all.
            by_name = not named and {*fitted} <= {*reader.names}
        if by_name:
            self.places = {}
            for name in schema.columns:
                if name in reader.places:
                    self.places[name] = reader.places[name]
                elif name in needed or len(names.matches(name, reader.names)) == 1:
                    self.places[name] = reader.places[names.find(name, reader.names)]
        elif len(reader.names) in (len(inputs), len(needed)):
            given = inputs if len(reader.names) == len(inputs) else needed
            self.places = dict(zip(given, reader.places.values(), strict=True))
        else:
            message = _(
                "Each row needs {count} values ({names!r}) and no leading 1 or target, but has "
                "{found}.",
                count=len(inputs),
                names=list(inputs),
                found=len(reader.names),
            )
            raise MvlrError(message)
        if reader.doubts:
            self.ask(list(reader.doubts))
        for name, cells in missing_of(options.missing, tuple(schema.columns)).items():
            self._change(name, missing=schema.columns[name].missing + cells)
        if not isinstance(reader, Arrays):
            labels = (column.name for column in schema.columns.values() if column.kind == "label")
            reader.keep_spelling({self.places[name] for name in labels if name in self.places})

    def __iter__(self) -> Iterator[Batch]:
        """The batches. As each comes, `schema` knows its decimal marks and orders of dates."""
        for batch in self.reader.batches():
            if not batch.arrays:
                self._settle(batch)
            yield batch

    def ask(self, doubts: list[Doubt]) -> None:
        """Raise the doubts. The model has settled what its columns are, so that is no answer."""
        given, fixed = self.context.options._asdict(), {"labels", "numbers", "ignore"}
        raise ambiguous(doubts, given, lambda option, _value: option not in fixed)

    def _settle(self, batch: Batch) -> None:
        """A new file may write its numbers in another way than the fitted one, and prove it."""
        evidence = self._evidence(batch)
        if not (marked := [name for name, each in evidence.items() if each.has_ways]):
            return
        columns = self.schema.columns
        unproven = any(len(votes(evidence[n], columns[n].kind)) > 1 for n in marked)
        if unproven and not batch.last:
            every = map(self._evidence, self.reader.batches())
            evidence = functools.reduce(lambda a, b: {n: a[n].merge(b[n]) for n in a}, every)
        self.proven |= proven_ways(columns, evidence)
        doubts = []
        for name in marked:
            column, found = with_way(columns[name], evidence[name], self.context, self.proven)
            if column.way in ORDERS and columns[name].way not in ("", column.way):
                note = _(
                    "The dates in {column!r} were read as {new}, where the fitted ones were {old}.",
                    column=name,
                    new=column.way,
                    old=columns[name].way,
                )
                self.reader.notes = [*self.reader.notes, note]
            self._change(name, way=column.way)
            self.settled.add(name)
            if name in self.needed:
                doubts += found
            elif found:  # The model can do without it.
                del self.places[name]
        if doubts:
            self.ask(doubts)

    def _evidence(self, batch: Batch) -> dict[str, Evidence]:
        found = {}
        for name, column in self.schema.columns.items():
            if name in self.places and name not in self.settled and column.kind in _FIGURES:
                cells = batch.cells(self.places[name])
                is_text = cells.words or cells.type in BULK
                found[name] = examine(cells, batch.lines, False, None) if is_text else AMOUNTS
        return found

    def _change(self, name: str, **fields: Any) -> None:
        columns = self.schema.columns | {name: self.schema.columns[name]._replace(**fields)}
        self.schema = dataclasses.replace(self.schema, columns=columns)


def _open(rows: Any, inputs: Sequence[str], named: bool, options: Options) -> Reader:
    if type(rows) is not np.ndarray and is_stored(rows):
        return open_stored(rows, options)
    if hasattr(type(rows), "to_frame"):  # A series is one row if the features label its values.
        labels = set(map(str, rows.index[: 10 * len(inputs)])) if hasattr(rows, "iloc") else ()
        is_row = named and labels and (len(inputs) > 1 or inputs[0] in labels)
        rows = dict(rows.items()) if is_row else rows.to_numpy()
    if not is_array(rows):
        return Frame(*pairs_of(rows))
    X = as_array("rows", rows)
    if not len(X):
        return Arrays(np.empty((0, len(inputs))))
    if X.ndim == 1:  # One row, unless a single feature makes it a column.
        X = X.reshape((-1, 1) if len(inputs) == 1 else (1, -1))
    return Arrays(X)
