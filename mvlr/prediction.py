"""Apply a fit to new rows."""

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from mvlr.arrays import Array, Codes, Flags
from mvlr.errors import MvlrError
from mvlr.language import _, ngettext
from mvlr.solvers.design import Relation
from mvlr.tables import captions
from mvlr.tables.cells import Batch
from mvlr.tables.chunks import Chunk, Layout, times
from mvlr.tables.columns import Strays
from mvlr.tables.dates import DAY
from mvlr.tables.flaws import stray
from mvlr.tables.new_rows import NewRows, Reading
from mvlr.tables.options import Options
from mvlr.tables.passes import first_seen
from mvlr.tables.terms import Term
from mvlr.tables.threads import in_parts

MARGIN = 0.5  # A value is far outside once it is past the fitted range by this share of it.


class ExtrapolationWarning(UserWarning):
    """Some rows are unlike all that the model was fitted on."""


class Prediction(NamedTuple):
    """The predictions for some consecutive rows.

    Attributes:
        values: One value a row, or (value, low, high) with an interval. NaN where a value that
            the model needs is missing, or is a label that it has never seen.
        outside: For each row, whether it lies far outside the fitted range, or contradicts a
            column that was left out as constant or redundant.
        warning: A sentence on the first such row, or an empty string.
    """

    values: Array
    outside: Flags
    warning: str


class Plane(NamedTuple):
    r"""The fit about a point near its data, where large terms need not cancel.

    Attributes:
        height: The prediction at the origin.
        slopes: The coefficients, with 0 for the intercept and dates in microseconds.
        origin: The point, which is 0 in every column that is not far from zero.
        low: Each column's least fitted value.
        high: Each column's greatest fitted value.
        unit: What each column was divided by before its factor $R$ was inverted.
        inverse: For intervals, $R^{-1}$ or another root of the covariance over $\sigma^2$.
    """

    height: float
    slopes: Array
    origin: Array
    low: Array
    high: Array
    unit: Array
    inverse: Array


class Predictor:
    """A model's plane, ready for the chunks that its schema makes."""

    def __init__(
        self, terms: tuple[Term, ...], plane: Plane, reading: Reading, relations: list[Relation]
    ) -> None:
        self.terms, self.plane, self.reading, self.relations = terms, plane, reading, relations
        self.positions = {term.position for term in terms}
        self.schema = reading.schema.only(self.positions)
        self.needed = [name for name in reading.inputs if name in self.schema.columns]
        target = reading.schema.recipes.get(reading.schema.terms[-1])
        self.function = target[0].function if target else ""
        self.aligned: Aligned | None = None

    def open(self, rows: Any, options: Options) -> NewRows:
        """Find the model's columns in some rows."""
        return NewRows(rows, self.reading, self.needed, options)

    def batches(
        self, rows: NewRows, width: float | None, one_row: bool
    ) -> Iterator[tuple[Batch, Prediction]]:
        """Intervals reach `width` × √leverage to either side, or √(1 + leverage) for `one_row`."""
        any_predicted = False
        for batch in rows:
            as_fitted = rows.schema is self.reading.schema
            schema = self.schema if as_fitted else rows.schema.only(self.positions)
            chunk, strays = schema.chunk(batch, rows.places, known=True)
            if strays:
                _sort_strays(rows, batch, strays)
            # The labels are known, so every chunk has its columns in the same places.
            self.aligned = aligned = self.aligned or Aligned(self.terms, self.plane, chunk)
            values, outside, warning = aligned.predict(chunk, width, one_row)
            for relation in self.relations:
                broken = _contradictions(relation, rows, batch)
                if broken.any() and not warning:
                    warning = _(
                        "On {place}, {column!r} breaks a rule that held in every fitted row, so "
                        "the model cannot tell its effect.",
                        place=chunk.place(int(broken.argmax())),
                        column="*".join(dict.fromkeys(rows.schema.sources(relation.term))),
                    )
                outside |= broken
            if self.function:
                with np.errstate(over="ignore"):
                    values = np.exp(values) if self.function == "log" else values.clip(0) ** 2
            if rows.unseen or not batch.last:
                any_predicted = any_predicted or not np.isnan(values).all()
            if batch.last and rows.unseen and not any_predicted:
                break
            yield batch, Prediction(values, outside, warning)
        if rows.unseen and not any_predicted:
            raise MvlrError(rows.unseen)


class Aligned:
    """A plane, lined up with the columns of a chunk."""

    def __init__(self, terms: tuple[Term, ...], plane: Plane, chunk: Chunk) -> None:
        self.plane, self.layout = plane, Layout(terms, chunk)
        self.slopes = self.layout.weigh(plane.slopes)
        self.origin = self.layout.pick(plane.origin) if plane.origin.any() else None
        low = self.layout.pick(plane.low, -np.inf)[:, 0]
        high = self.layout.pick(plane.high, np.inf)[:, 0]
        self.fitted, margin = (low, high), MARGIN * (high - low)
        self.low, self.high = low - margin, high + margin

    @functools.cached_property
    def whitening(self) -> tuple[Array, list[Array]]:
        """The weights whose squares add up to a row's leverage."""
        return self.layout.weigh(self.plane.inverse.T / self.plane.unit)

    def predict(self, chunk: Chunk, width: float | None, one_row: bool) -> Prediction:
        """The predictions on the fitted scale."""
        values = np.empty(len(chunk.rows) if width is None else (len(chunk.rows), 3))
        outside = np.zeros(len(chunk.rows), dtype=bool)

        def work(part: Chunk) -> None:
            room = 0 if width is None else self.layout.spare
            for Z, codes, span, low, high, gaps, *_rest in part.blocks(room):
                rows = slice(span[0], span[-1] + 1)
                for j in np.flatnonzero(~((low >= self.low) & (high <= self.high))):
                    outside[rows] |= (Z[j] < self.low[j]) | (Z[j] > self.high[j])
                with np.errstate(over="ignore", invalid="ignore"):
                    if self.origin is not None:
                        Z -= self.origin
                    found = times(self.slopes, Z, codes) + self.plane.height
                    if gaps is not None:
                        found[gaps] = np.nan
                    if width is not None:
                        W = times(self.whitening, Z, codes)
                        reach = width * np.sqrt(one_row + np.einsum("ij,ij->j", W, W))
                        found = np.column_stack([found, found - reach, found + reach])
                values[rows] = found

        in_parts(chunk, work)
        warning = self._warning(chunk, int(outside.argmax())) if outside.any() else ""
        return Prediction(values, outside, warning)

    def _warning(self, chunk: Chunk, row: int) -> str:
        x = np.concatenate([[1], *(piece[:, row] for piece in chunk.pieces)])
        j = int(((x < self.low) | (x > self.high)).argmax())
        term, where = chunk.terms[j - 1], chunk.place(row)
        if term.kind == "derived":
            return _(
                "On {place}, {term} is far outside its fitted range.", place=where, term=term.name
            )
        value, low, high = (_shown(each[j], term) for each in (x, *self.fitted))
        return _(
            "On {place}, {column} = {value} is far outside the fitted range of {low} to {high}.",
            place=where,
            column=term.column,
            value=value,
            low=low,
            high=high,
        )


def outside_note(first: str, count: int) -> str:
    """Count the rows that are marked, given a sentence on the first."""
    if count == 1:
        return first
    return _("{first} In all, {count:,} rows are unlike the fitted ones.", first=first, count=count)


def unseen_note(rows: NewRows) -> str:
    """Count the rows whose label is new to the model."""
    return ngettext(
        "{first} That row has no prediction.",
        "{first} In all, {count:,} rows have such a label, and so no prediction.",
        rows.unseen_rows,
        first=rows.unseen,
    )


def _sort_strays(rows: NewRows, batch: Batch, strays: dict[str, Strays]) -> None:
    """A caption is a gap, and a new label is counted. Any other stray is an error."""
    doubts, unseen = [], list[Codes]()
    for name, found in strays.items():
        column = rows.schema.columns[name]
        odd = {
            text: each for text, each in found.items() if not captions.is_caption(text, column.kind)
        }
        cells = list(first_seen(odd, batch).values())
        if cells and column.kind != "label":
            doubts.append(stray(column, cells, 0, rows.context))
        elif cells:
            problem = _(
                "The model has never seen that label. It knows {labels!r}.",
                labels=list(column.labels),
            )
            rows.unseen = rows.unseen or rows.context.doubt(name, cells[0], problem, []).finding
            unseen += odd.values()
    if doubts:
        rows.ask(doubts)
    rows.unseen_rows += len(np.unique(np.concatenate(unseen))) if unseen else 0


def _contradictions(relation: Relation, rows: NewRows, batch: Batch) -> Flags:
    """The rows that break a relation. A column that was left out may be absent, or have gaps."""
    broken = np.zeros(batch.rows, dtype=bool)
    schema = rows.schema.only({term.position for term in relation.weights})
    if schema.columns.keys() <= rows.places.keys():
        chunk, strays = schema.chunk(batch, rows.places, known=True)
        layout = Layout(list(relation.weights), chunk)
        weights = layout.weigh(np.array([*relation.weights.values()]))
        for block in chunk.complete_blocks():
            broken[block.rows] = np.abs(times(weights, block.Z, block.codes)) > 1
        for each in strays.get(relation.term.column, {}).values():
            broken[each] = True
    return broken


def _shown(value: float, term: Term) -> str:
    return str(np.datetime64(int(value // DAY), "D")) if term.kind == "date" else f"{value:.10g}"
