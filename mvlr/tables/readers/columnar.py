"""Polars columns as raw cells, and with them Arrow tables and Parquet files."""

import contextlib
import functools
import json
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import polars as pl

from mvlr.errors import MvlrError
from mvlr.language import _
from mvlr.tables.cells import (
    BULK,
    PROBE_ROWS,
    Batch,
    Cells,
    bulk_type,
    of_array,
    of_values,
    remembered,
)
from mvlr.tables.options import Options
from mvlr.tables.readers import Source
from mvlr.tables.readers.base import Reader
from mvlr.tables.readers.frames import cells_of

BATCH_CELLS = 2**22


class Parquet(Reader):
    """A Parquet file, of which only the columns in use are read."""

    def __init__(self, source: Source, options: Options) -> None:
        self.source, self.progress = source, options.progress
        with self._readable():
            self.scan = pl.scan_parquet(source.path, glob=False)
            self.rows = self.scan.select(pl.len()).collect().item()
            schema = self.scan.collect_schema()
            pandas = pl.read_parquet_metadata(source.path).get("pandas")
        self.stored, self.index, self.categorical = _as_pandas_had(schema, pandas)
        # Columns are selected by their place, as Polars takes some names for patterns.
        self.order = {name: j for j, name in enumerate(schema)}
        super().__init__(self.stored)

    def pieces(self) -> Iterator[Callable[[], Batch]]:
        size = max(1, BATCH_CELLS // max(1, len(self.stored)))
        for start in range(0, self.rows or 1, size):
            self.progress(start / (self.rows or 1))
            yield functools.partial(self._batch, start, min(size, self.rows - start))

    def _batch(self, start: int, rows: int) -> Batch:
        def read(*names: str) -> dict[str, pl.Series]:
            chosen = self.scan.select(pl.nth(self.order[name]) for name in names)
            with self._readable():
                return chosen.slice(start, rows).collect().rechunk().to_dict()

        def cells(j: int) -> Cells:
            name = self.stored[j]
            series = loaded[name] if name in loaded else read(name)[name]
            series = _labels(series) if name in self.categorical else series
            return cells_of(series, j in self.verbatim)

        loaded = read(*(self.stored[j] for j in self.wanted or range(len(self.stored))))
        index = [of_polars(read(name)[name], False) for name in self.index]
        written = pl.DataFrame(loaded) if self.as_written else None
        last = start + rows >= self.rows
        return Batch(rows, remembered(cells), last=last, written=written, index=index)

    @contextlib.contextmanager
    def _readable(self) -> Iterator[None]:
        try:
            yield
        except pl.exceptions.PolarsError as error:
            reason = str(error).splitlines()[0]
            raise MvlrError(
                _("Cannot read {file}: {reason}.", file=self.source.name, reason=reason)
            ) from None


def of_arrow(table: Any) -> list[tuple[str, Any]]:
    """The columns of an Arrow table."""
    frame, metadata = pl.DataFrame(table), getattr(getattr(table, "schema", None), "metadata", None)
    names, _index, categorical = _as_pandas_had(frame.schema, (metadata or {}).get(b"pandas"))
    columns = frame.to_dict()
    return [(x, _labels(columns[x]) if x in categorical else columns[x]) for x in names]


def of_polars(series: pl.Series, verbatim: bool) -> Cells:
    """A column by its type. One of plain numbers is not copied."""
    dtype = type(series.dtype)
    if dtype in _NUMPY_HAS:
        return Cells("number", series.to_numpy())
    series = series.alias("")  # Polars takes some names for patterns.
    if dtype in (pl.Categorical, pl.Enum):
        return Cells("label", None, *_coded(series))
    if dtype is pl.String:
        return _of_text(series, verbatim)
    if dtype is pl.Boolean or series.dtype.is_numeric():
        kind = "boolean" if dtype is pl.Boolean else "number"
        return Cells(kind, series.cast(pl.Float64).to_numpy())
    if dtype in (pl.Date, pl.Datetime, pl.Duration, pl.Time):
        return of_array((series.cast(pl.Duration) if dtype is pl.Time else series).to_numpy())
    if isinstance(series.dtype, pl.Extension) and series.dtype.ext_name() == "pandas.period":
        import pandas as pd

        ordinals = series.ext.storage().fill_null(np.iinfo(np.int64).min).to_numpy()
        freq = json.loads(series.dtype.ext_metadata() or "")["freq"]
        return of_array(pd.PeriodIndex.from_ordinals(ordinals, freq=freq).to_timestamp().to_numpy())
    return of_values(series.to_list(), verbatim)


_STAMP = r"^([12][0-9]{3}-[0-9]{2}-[0-9]{2}[T ][0-9]{2}(:[0-5][0-9]){1,2}(\.[0-9]{1,6})?)Z?$"
_NUMPY_HAS = {pl.Float64, pl.Float32, pl.Int64, pl.Int32, pl.Int16, pl.Int8, pl.UInt32, pl.UInt64}


def _of_text(series: pl.Series, verbatim: bool) -> Cells:
    """The twin of `cells.of_text`, by the same patterns. It takes timestamps in bulk too."""
    probe = series.head(PROBE_ROWS)
    if not verbatim and probe.str.contains(_STAMP).any():
        stamps = series.str.extract(_STAMP).str.replace(" ", "T").str.replace("^.{16}$", "${0}:00")
        moments = stamps.str.to_datetime("%Y-%m-%dT%H:%M:%S%.f", time_unit="us", strict=False)
        rest = series.set(moments.is_not_null(), None)
        return Cells("date", of_array(moments.to_numpy()).numbers, *_coded(rest))
    name = "whole" if verbatim else bulk_type(probe.to_list())
    bare = series.str.contains(f"^(?:{BULK[name]})$")
    if not bare.any():
        return Cells(name, None, *_coded(series))
    pointed = series.str.replace(",", ".", literal=True) if name == "comma" else series
    numbers = pointed.cast(pl.Float64, strict=False)
    if bare.all():
        return Cells(name, numbers.to_numpy())
    bare = bare.fill_null(False)
    return Cells(name, numbers.set(~bare, None).to_numpy(), *_coded(series.set(bare, None)))


def _labels(series: pl.Series) -> pl.Series:
    if series.dtype in (pl.Categorical, pl.Enum):
        return series
    words = series.alias("").cast(pl.String)
    words = words.str.strip_suffix(".0") if series.dtype.is_float() else words
    return words.cast(pl.Enum(words.drop_nulls().unique()))


def _coded(series: pl.Series) -> tuple[Any, list[str]]:
    words = series.unique().drop_nulls().cast(pl.String)
    codes = series.cast(pl.Enum(words)).to_physical().cast(pl.Int32).fill_null(-1)
    return codes.to_numpy(), words.to_list()


def _as_pandas_had(
    schema: Any, metadata: str | bytes | None
) -> tuple[list[str], list[str], set[str]]:
    """The columns, the levels of an index that hold text, and the categorical columns."""
    saved = json.loads(metadata or "{}")
    index = [name for name in saved.get("index_columns", ()) if isinstance(name, str)]
    columns = saved.get("columns", ())
    categorical = {
        each.get("field_name") for each in columns if each.get("pandas_type") == "categorical"
    }
    texts = [name for name in index if schema.get(name) == pl.String]
    return [name for name in schema if name not in index], texts, categorical
