"""Tables in memory: arrays, dicts, records, and pandas, Polars and Arrow frames."""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvlr.errors import MvlrError
from mvlr.language import _
from mvlr.tables.cells import Batch, Cells, are_rounded, of_array, of_values, remembered
from mvlr.tables.readers.base import Reader

Pairs = list[tuple[str, Any]]
"""Each column's name and its values, in any container."""


class Frame(Reader):
    """Columns in memory, which are one batch. Numbers are used where they lie."""

    def __init__(self, pairs: Pairs, index: Any = None) -> None:
        super().__init__(name for name, _cells in pairs)
        self.columns, self.index = [cells for _name, cells in pairs], index
        if len(lengths := set(map(len, self.columns))) > 1:
            shown = [f"{name}: {len(cells)}" for name, cells in pairs]
            raise MvlrError(_("The columns differ in length ({lengths}).", lengths=shown))
        self.rows = min(lengths, default=0)

    def pieces(self) -> Iterator[Callable[[], Batch]]:
        columns, verbatim = self.columns, self.verbatim
        cells = remembered(lambda j: cells_of(columns[j], j in verbatim))
        yield lambda: Batch(self.rows, cells, last=True, index=_levels(self.index))


class Arrays(Reader):
    """Rows without names, and perhaps their targets. The columns are called x1, x2, … and y."""

    named, bare = False, True

    def __init__(
        self, X: NDArray[Any], y: Any = None, names: Sequence[str] = (), index: Any = None
    ) -> None:
        super().__init__((*names, "y") if names else _numbered(X.shape[1], y is not None))
        self.X, self.y, self.index, self.named = X, y, index, bool(names)

    def pieces(self) -> Iterator[Callable[[], Batch]]:
        X, y, verbatim = self.X, self.y, self.verbatim
        arrays = [X.T] if y is None else [X.T, y[np.newaxis]]
        if numeric := all(array.dtype.kind in "fiub" for array in arrays):
            cells = lambda j: Cells("number", X[:, j] if j < X.shape[1] else y)  # noqa: E731
        else:
            cells = remembered(lambda j: of_array(X[:, j] if j < X.shape[1] else y, j in verbatim))
        index = _levels(self.index)
        yield lambda: Batch(
            len(X), cells, last=True, arrays=arrays if numeric else None, index=index
        )


def is_array(data: Any) -> bool:
    """Whether the data is bare rows, without names for its columns."""
    if isinstance(data, np.ndarray):
        return data.dtype.names is None
    if isinstance(data, list | tuple):
        return not (data and isinstance(data[0], Mapping))
    named = ("collect", "columns", "to_frame")  # lazy frames, frames, series
    return not (isinstance(data, Mapping) or any(hasattr(type(data), a) for a in named))


def as_array(name: str, data: Any) -> NDArray[Any]:
    """An array of numbers with NaN for what is missing or, failing that, of other things."""
    if type(data) is np.ndarray and data.dtype.kind in "fiub" and data.ndim in (1, 2):
        return data
    if hasattr(data, "toarray"):
        raise MvlrError(_("{name} is sparse. Pass {name}.toarray().", name=name))
    try:
        array = np.asarray(data)
    except ValueError:
        raise MvlrError(_("The rows of {name} differ in length.", name=name)) from None
    if array.ndim not in (1, 2) or array.dtype.kind == "c":
        message = _(
            "{name} must be a column or a table of real numbers, but has shape {shape} and type "
            "{type}.",
            name=name,
            shape=str(array.shape),
            type=str(array.dtype),
        )
        raise MvlrError(message)
    if np.ma.is_masked(data):
        return np.where(data.mask, np.nan if array.dtype.kind in "fiub" else None, array)  # type: ignore[arg-type]
    # NumPy would turn the numbers among text into text.
    return np.asarray(data, dtype=object) if array.dtype.kind in "US" else array


def pairs_of(data: Any) -> tuple[Pairs, Any]:
    """The columns of any table that has names, and its pandas index if there is one."""
    if hasattr(type(data), "collect"):
        data = data.collect()
    if hasattr(type(data), "get_columns"):
        return list(zip(data.columns, data.get_columns(), strict=True)), None
    if hasattr(type(data), "to_frame"):
        return [(str(data.name or "x1"), data)], data.index if _is_pandas(data) else None
    if _is_pandas(data):
        return [(str(name), cells) for name, cells in data.items()], data.index
    if isinstance(data, np.ndarray):
        return [(name, data[name]) for name in data.dtype.names or ()], None
    if isinstance(data, list | tuple):
        names = dict.fromkeys(name for record in data for name in record)
        return [(str(name), [record.get(name) for record in data]) for name in names], None
    if isinstance(data, Mapping):
        return _of_mapping(data)
    if hasattr(data, "__arrow_c_stream__"):
        return _columnar().of_arrow(data), None
    raise MvlrError(_("A {type} is not a table. Pass a file or a frame.", type=type(data).__name__))


def aligned(index: Any, values: Any) -> Any:
    """A pandas column in the order of the table's rows; any other as it is."""
    if index is None or not _is_pandas(values) or index.equals(values.index):
        return values
    unique = index.is_unique and values.index.is_unique
    if not (unique and len(index) == len(values) and index.isin(values.index).all()):
        message = _(
            "The columns label their rows differently, so they cannot be paired. Give them the "
            "same index or, to pair them in order, pass y.to_numpy()."
        )
        raise MvlrError(message)
    return values.reindex(index)


def cells_of(values: Any, verbatim: bool) -> Cells:
    """A column in any container. Its type is believed, and only text is left to be parsed."""
    cells = _typed(values, verbatim)
    if verbatim and cells.type == "number" and are_rounded(cells.numbers):
        each = values.to_pylist() if hasattr(values, "to_pylist") else values
        return of_values([str(x) if isinstance(x, Integral) else x for x in each], verbatim)
    return cells


def _typed(values: Any, verbatim: bool) -> Cells:
    if hasattr(type(values), "to_physical"):
        return _columnar().of_polars(values, verbatim)
    if getattr(values, "ndim", 1) != 1:
        shape = str(values.shape)
        message = _("A column must have one dimension, but one has the shape {shape}.", shape=shape)
        raise MvlrError(message)
    if isinstance(values, np.ndarray):
        return of_array(values, verbatim)
    if hasattr(values, "factorize"):
        return _of_pandas(values, verbatim)
    return of_values(values.to_pylist() if hasattr(values, "to_pylist") else list(values), verbatim)


def _of_pandas(values: Any, verbatim: bool) -> Cells:
    dtype = values.dtype
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return of_array(values.values)
    array = getattr(values, "array", values)
    if dtype.name == "category":
        words = cells_of(array.categories, True).spelled()
        return Cells("label", None, words.take(array.codes).codes, words.words)
    if dtype.name.startswith("period"):
        return of_array(array.to_timestamp().to_numpy())
    if dtype.kind in "Mm":
        return of_array(array.to_numpy(f"{dtype.kind}8[us]"))
    if dtype.kind in "iufb":
        kind = "boolean" if dtype.kind == "b" else "number"
        return Cells(kind, array.to_numpy(float, na_value=np.nan))
    try:
        codes, distinct = array.factorize()
    except TypeError:  # Cells such as lists cannot be hashed.
        return of_values(values.tolist(), verbatim)
    distinct = distinct.tolist()
    if not set(map(type, distinct)) <= {str}:  # pandas takes True for 1.
        return of_values(values.tolist(), verbatim)
    return of_values(distinct, verbatim).take(codes)


def _of_mapping(data: Mapping[Any, Any]) -> tuple[Pairs, Any]:
    index = next((cells.index for cells in data.values() if _is_pandas(cells)), None)
    nested = [cells for cells in data.values() if isinstance(cells, Mapping)]
    keys = dict.fromkeys(key for cells in nested for key in cells)
    pairs = []
    for name, cells in data.items():
        has_length = hasattr(cells, "__len__") and getattr(cells, "ndim", 1) > 0
        if isinstance(cells, Mapping):
            cells = [cells.get(key) for key in keys]
        elif isinstance(cells, str | bytes) or not has_length:
            cells = [cells]
        pairs.append((str(name), aligned(index, cells)))
    return pairs, list(keys) if nested else index


def _levels(index: Any) -> list[Cells]:
    if isinstance(index, list):
        return [of_values(index)]
    if index is None or index.dtype.kind != "O":
        return []
    return [cells_of(index.get_level_values(k), False) for k in range(index.nlevels)]


@functools.cache
def _columnar() -> Any:
    """The module that imports Polars. An import statement for each column would be slow."""
    from mvlr.tables.readers import columnar

    return columnar


def _is_pandas(data: Any) -> bool:
    return hasattr(type(data), "iloc")


@functools.lru_cache(maxsize=16)
def _numbered(n: int, with_target: bool) -> tuple[str, ...]:
    return (*(f"x{j + 1}" for j in range(n)), *["y"] * with_target)
