"""The command line: the only part of mvlr that prints."""

import atexit
import gc
import io
import json
import os
import re
import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import mvlr
from mvlr import arguments, commands, datasets, report
from mvlr.console import printable
from mvlr.errors import MvlrError
from mvlr.files import same_file, write_atomically
from mvlr.language import _, speaking
from mvlr.method import Method
from mvlr.report.terminal import harmless
from mvlr.tables.doubts import AmbiguousTableError
from mvlr.tables.options import Options, options_of


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    atexit.register(gc.freeze)  # Python's last search for garbage takes a tenth of a short run.
    words = list(sys.argv[1:] if argv is None else argv)
    # The help is made before the options are read, and must already be in the right language.
    lang = re.findall(r"(?:^|\0)--lang[=\0](en|zh)(?=\0|$)", "\0".join(words))
    with speaking(lang[-1] if lang else None), commands.in_shell(), _ending_tidily():
        try:
            _run(words)
        except BrokenPipeError:
            # The reader, such as `head`, has had enough. Python would flush again on its way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 141
        except AmbiguousTableError as error:
            lines, end = error.findings(), words.index("--") if "--" in words else len(words)
            again = ["mvlr", *words[:end], *commands.flags(error.options), *words[end:]]
            _warn(_("error: {message}", message=lines[0]), *lines[1:])
            if error.options:
                _warn(_("To take the likelier answers, run:"), commands.command(again))
        except (MvlrError, OSError) as error:
            _warn(_("error: {message}", message=str(error)))
        except MemoryError:
            problem = _(
                "There is not enough memory. Choose fewer features, or save a workbook as CSV."
            )
            _warn(_("error: {message}", message=problem))
        except KeyboardInterrupt:
            return 130
        else:
            return 0
    return 1


def _run(words: list[str]) -> None:
    parser = arguments.parser()
    args = parser.parse_args(words)
    if args.version:
        from importlib.metadata import version

        _say(f"mvlr {version('mvlr')}")
    elif args.command:
        {"fit": _fit, "predict": _predict, "data": _data}[args.command](args)
    else:
        parser.print_help()
    sys.stdout.flush()


def _fit(args: Namespace) -> None:
    _protect([args.file], [args.save, args.report])
    if args.baseline:
        if not all("=" in pair for pair in args.baseline):
            raise MvlrError(_("--baseline needs a column and its label, as in type=Condo."))
        args.baseline = dict(pair.split("=", 1) for pair in args.baseline)
    with _progress() as args.progress:
        model = mvlr.fit(args.file, args.target, **_given(args, *Method._fields, *Options._fields))
    if args.save:
        model.save(args.save)
    if args.report:
        write_atomically(args.report, report.html_page(model))
    if args.json:
        plain = (sys.stdout.encoding or "").lower() != "utf-8"
        _say(json.dumps(report.record(model), indent=2, ensure_ascii=plain))
        return
    if args.target is None:
        _say(
            harmless(_("The target is the last column: {name} (see --target).", name=model.target))
        )
    _say(report.text(model))
    if written := list(filter(None, (args.save, args.report))):
        _say("\n" + _("Wrote {files}.", files=written))


def _predict(args: Namespace) -> None:
    from mvlr.report.sheet import Sheet

    _protect([args.model, args.file], [args.output])
    model = mvlr.load(args.model)
    reach = model.reach(args.interval, args.level)
    with _progress() as args.progress:
        rows = model.predictor.open(args.file, options_of(_given(args, *Options._fields)))
        sheet = Sheet(model, rows, *reach)
        if args.output:
            write_atomically(args.output, sheet.pieces(for_excel=True))
        else:
            sys.stdout.buffer.writelines(sheet.pieces())
            sys.stdout.flush()
    _warn(*(_("note: {message}", message=note) for note in sheet.notes()))


def _data(args: Namespace) -> None:
    original = datasets.path(args.name)
    copy, content = Path(original.name), original.read_bytes()
    if not copy.exists():
        write_atomically(copy, [content])
    elif copy.read_bytes() != content:
        raise MvlrError(
            _("A different {file} is already here. Move it, or use another folder.", file=str(copy))
        )
    rows = content.count(b"\n") - 1
    _say(_("Wrote {file}, with {rows:,} rows.", file=str(copy), rows=rows))


def _given(args: Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(args, name) for name in names if hasattr(args, name)}


@contextmanager
def _ending_tidily() -> Iterator[None]:
    """Turn a request to end into an exit, which removes half-written and temporary files."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    numbers = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, lambda number, _frame: sys.exit(128 + number))
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


@contextmanager
def _progress() -> Iterator[Callable[[float], object]]:
    """Show a bar to a person who has waited for a second."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    from tqdm import tqdm

    layout = _("reading") + " {percentage:3.0f}% |{bar}| {elapsed}"
    with tqdm(total=1, delay=1, leave=False, miniters=0, bar_format=layout) as bar:
        yield lambda share: bar.update(share - bar.n)


def _protect(inputs: Sequence[str], outputs: Sequence[str | None]) -> None:
    """Refuse, before any work, an output that would replace an input or cannot be written."""
    taken = [Path(name).expanduser() for name in inputs if name != "-"]
    for path in (Path(name).expanduser() for name in outputs if name):
        if path.is_dir() or not path.parent.is_dir():
            raise MvlrError(
                _("Cannot write {file}: name a file in a folder that exists.", file=str(path))
            )
        if any(_same(path, other) for other in taken) or ("-" in inputs and _is_stdin(path)):
            raise MvlrError(
                _("{file} is already in use by this command. Name another output.", file=str(path))
            )
        taken.append(path)


def _same(one: Path, other: Path) -> bool:
    return same_file(one, other) or one.resolve() == other.resolve()


def _is_stdin(path: Path) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()))
    except (FileNotFoundError, io.UnsupportedOperation):
        return False


def _say(words: str) -> None:
    print(printable(words), flush=True)


def _warn(*lines: str) -> None:
    for line in lines:
        print(harmless(line), file=sys.stderr)
