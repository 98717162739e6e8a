"""The options of the command line, and their help."""

import argparse
from collections.abc import Callable
from typing import Any

from mvlr import datasets
from mvlr.console import printable
from mvlr.language import LANGUAGES, N_, _
from mvlr.tables.dates import ORDERS

_EXAMPLES = {
    "data": ["mvlr data houses"],
    "fit": [
        "mvlr fit houses.csv --target price --features sqft beds type",
        "mvlr fit houses.csv --target price --save model.json --report fit.html",
        'mvlr fit houses.csv --target "log(price)" --features "log(sqft)" city --penalty ridge',
    ],
    "predict": ["mvlr predict model.json houses.csv --interval prediction"],
}
# What argparse itself may say here. It looks its words up with gettext too.
ARGPARSE_WORDS = (
    N_("usage: "),
    N_("options"),
    N_("positional arguments"),
    N_("show this help message and exit"),
    N_("%(prog)s: error: %(message)s\n"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("unrecognized arguments: %s"),
    N_("the following arguments are required: %s"),
    N_("expected one argument"),
    N_("expected at least one argument"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
    N_("invalid %(type)s value: %(value)r"),
)


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def format_help(self) -> str:
        return printable(super().format_help())


def parser() -> argparse.ArgumentParser:
    vars(argparse)["_"] = lambda words: _(words) if words in ARGPARSE_WORDS else words
    main = argparse.ArgumentParser(
        prog="mvlr",
        description=_("Fit a linear regression to a table, and predict with it."),
        epilog=_examples(*_EXAMPLES),
        formatter_class=_Formatter,
    )
    main.add_argument("--version", action="store_true", help=_("print the version"))
    _add_language(main)
    commands = main.add_subparsers(dest="command", title=_("commands"))

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        how: dict[str, Any] = {"formatter_class": main.formatter_class, "allow_abbrev": False}
        sub = commands.add_parser(
            name, help=purpose, description=purpose, epilog=_examples(name), **how
        )
        _add_language(sub)
        return sub

    _add_fit(command("fit", _("fit a model to a table and explain it")))

    predict = command("predict", _("print each row of a table with its prediction, as CSV"))
    add = predict.add_argument
    add("model", metavar="MODEL", help=_("a file written by fit --save"))
    add("--interval", choices=["confidence", "prediction"], help=_("add a low and a high bound"))
    add("--level", type=float, default=0.95, help=_("the interval's coverage (default: 0.95)"))
    add("--output", metavar="CSV", help=_("write to a file"))
    _add_reading(predict)

    data = command("data", _("write one of the book's tables into this folder"))
    data.add_argument("name", choices=datasets.NAMES)
    return main


def _add_fit(fit: argparse.ArgumentParser) -> None:
    add = fit.add_argument_group(_("columns")).add_argument
    add(
        "--target",
        metavar="COLUMN",
        help=_("the column to predict, or its log(…) (default: the last)"),
    )
    _add_list(
        add,
        "--features",
        _("the columns or terms, such as log(a), a^2 or a*b (default: all others)"),
    )
    _add_list(add, "--ignore", _("columns to leave out"))
    _add_list(add, "--labels", _("columns whose numbers are names, such as regions 1 to 9"))
    _add_list(add, "--numbers", _("columns of amounts that look like codes or dates"))
    _add_list(
        add, "--baseline", _("the label that a column's others are compared with"), "COLUMN=LABEL"
    )
    add = fit.add_argument_group(_("method")).add_argument
    add("--no-intercept", dest="intercept", action="store_false", help=_("fit through the origin"))
    add("--solver", choices=["exact", "gd"], default="exact", help=_("gd is gradient descent"))
    add("--cv", type=int, metavar="FOLDS", help=_("measure the error by cross-validation"))
    add("--groups", metavar="COLUMN", help=_("hold out together the rows that share its value"))
    add("--penalty", choices=["ridge", "lasso"], help=_("pull the coefficients towards zero"))
    add("--strength", type=float, help=_("of the penalty (default: chosen by cross-validation)"))
    add("--robust", action="store_true", help=_("standard errors for residuals that fan out (HC3)"))
    add = fit.add_argument_group(_("output")).add_argument
    add("--json", action="store_true", help=_("print the result as JSON"))
    add("--save", metavar="MODEL", help=_("write the model to a JSON file"))
    add("--report", metavar="PAGE", help=_("write an HTML page with plots"))
    purpose = _("what to do with rows that look like totals")
    _add_reading(fit)("--totals", choices=["drop", "keep"], help=purpose)


def _add_reading(command: argparse.ArgumentParser) -> Callable[..., object]:
    formats = _("CSV, TSV, text, Excel or Parquet; - for standard input")
    command.add_argument("file", metavar="FILE", help=formats)
    add = command.add_argument_group(_("reading (found from the file unless given)")).add_argument
    _add_list(
        add,
        "--missing",
        _("more cells that mark a gap, such as NR, or age=99 for one column"),
        "CELL",
    )
    add("--encoding", metavar="NAME", help=_("such as utf-8, gb18030 or cp1252"))
    add("--separator", metavar="SIGN", help=_("one character, or tab, or space"))
    add("--decimal", choices=[".", ","], metavar="SIGN", help=_("the decimal mark: . or ,"))
    add("--dates", choices=ORDERS, help=_("the order of day, month and year"))
    add("--header", action=argparse.BooleanOptionalAction, help=_("whether the first row is names"))
    add("--skip", type=int, metavar="N", help=_("the number of rows above the table"))
    add("--sheet", metavar="NAME", help=_("the sheet of a workbook"))
    return add


def _add_language(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--lang", choices=LANGUAGES, help=_("the language (default: the system's)")
    )


def _add_list(add: Callable[..., object], flag: str, purpose: str, each: str = "COLUMN") -> None:
    add(flag, nargs="+", action="extend", metavar=each, help=purpose)


def _examples(*commands: str) -> str:
    return "\n  ".join([_("examples:"), *(line for name in commands for line in _EXAMPLES[name])])
