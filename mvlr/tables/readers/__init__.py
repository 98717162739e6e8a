"""Choose the reader for a path, a stream or a table in memory. Each is imported on use."""

import io
import os
import sys
from typing import IO, Any

from mvlr.errors import MvlrError
from mvlr.language import _
from mvlr.tables.options import Options
from mvlr.tables.readers.base import Reader


def is_stored(data: Any) -> bool:
    """Whether the table is read from somewhere, so that no other values can be joined to it."""
    return isinstance(data, str | os.PathLike | io.IOBase) or _is_dask(data)


def open_stored(data: Any, options: Options) -> Reader:
    """The reader that suits the content, whatever a file is called. `"-"` is standard input."""
    if _is_dask(data):
        from mvlr.tables.readers.partitions import Partitions

        return Partitions(data)
    if isinstance(data, io.TextIOBase):
        data, options = io.BytesIO(data.read().encode()), options._replace(encoding="utf-8")
    if isinstance(data, io.IOBase) or data == "-":
        name = _("the stream") if isinstance(data, io.IOBase) else _("standard input")
        return _of_stream(sys.stdin.buffer if data == "-" else data, name, options)
    path = os.path.abspath(os.path.expanduser(data))
    name = os.path.basename(data) or os.fspath(data)
    try:
        if os.path.isfile(path):
            reader = _of_file(Source(path, name), options)
            reader.file = path
            return reader
        with open(path, "rb") as pipe:
            return _of_stream(pipe, name, options)
    except OSError as error:
        message = _("Cannot read {file}: {reason}.", file=os.fspath(data), reason=error.strerror)
        raise MvlrError(message) from None


class Source:
    """A file that can be read many times, and what messages call it."""

    def __init__(self, path: str, name: str) -> None:
        self.path, self.name = path, name

    def open(self) -> IO[bytes]:
        """The file from its start."""
        return open(self.path, "rb")


def _is_dask(data: Any) -> bool:
    return hasattr(type(data), "map_partitions") and hasattr(data, "columns")


def _of_stream(stream: Any, name: str, options: Options) -> Reader:
    import shutil
    import tempfile
    import weakref

    # A table may be read more than once, and a stream cannot be.
    folder = tempfile.mkdtemp(prefix="mvlr-")
    source = Source(os.path.join(folder, "table"), name)
    weakref.finalize(source, shutil.rmtree, folder, ignore_errors=True)
    with open(source.path, "wb") as copy:
        shutil.copyfileobj(stream, copy)
    return _of_file(source, options)


def _of_file(source: Source, options: Options) -> Reader:
    with source.open() as file:
        signature = file.read(4)
    if signature == b"PAR1":
        from mvlr.tables.readers.columnar import Parquet

        return Parquet(source, options)
    if signature in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        from mvlr.tables.readers.workbook import Workbook

        return Workbook(source, options)
    if signature.startswith((b"\x1f\x8b", b'{"', b"[{")):
        message = _(
            "{file} is packed or is JSON. Save it as CSV, Excel or Parquet.", file=source.name
        )
        raise MvlrError(message)
    from mvlr.tables.readers.delimited import Delimited

    return Delimited(source, options)
