"""What a caller can say about how a table is to be read."""

from collections.abc import Callable, Iterable, Mapping
from numbers import Integral
from typing import Any, NamedTuple

from mvlr.errors import MvlrError
from mvlr.language import _
from mvlr.tables.dates import ORDERS

CHOICES = {
    "decimal": (".", ","),
    "dates": ORDERS,
    "header": (True, False),
    "totals": ("drop", "keep"),
}
LISTS = ("features", "ignore", "labels", "numbers", "missing")


class Options(NamedTuple):
    """The keywords of `fit` that concern the table. What is not given is found from the table."""

    features: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    baseline: tuple[tuple[str, str], ...] = ()
    groups: str | None = None
    totals: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    dates: str | None = None
    header: bool | None = None
    skip: int = 0
    sheet: str | None = None
    progress: Callable[[float], object] = lambda share: None


DEFAULTS = Options()


def options_of(keywords: Mapping[str, Any]) -> Options:
    """Check the keywords. None stands for a default, and one name for a list of one."""
    given = {name: value for name, value in keywords.items() if value is not None}
    if not given:
        return DEFAULTS
    for name, value in given.items():
        if name not in Options._fields:
            message = _(
                "There is no option {name!r}. Those for reading are: {known}.",
                name=name,
                known=", ".join(Options._fields),
            )
            raise MvlrError(message)
        if name in CHOICES:
            check_choice(name, value, CHOICES[name])
        elif name in ("encoding", "separator", "sheet"):
            given[name] = str(value)
        elif name in LISTS:
            is_list = isinstance(value, Iterable) and not isinstance(value, str)
            given[name] = tuple(map(str, value if is_list else [value]))
    if not isinstance(skip := given.get("skip", 0), Integral) or skip < 0:
        raise MvlrError(_("skip counts the rows above the table, so it must be 0 or more."))
    if not isinstance(baseline := given.pop("baseline", {}), Mapping):
        raise MvlrError(_("baseline needs a label for a column, as in {'type': 'Condo'}."))
    return Options(**given, baseline=tuple((str(c), str(label)) for c, label in baseline.items()))


def check_choice(name: str, value: object, allowed: tuple[object, ...]) -> None:
    """Refuse a value that is none of those allowed."""
    if value not in allowed:
        message = _(
            "{name} must be one of {allowed!r}, but is {value}.",
            name=name,
            allowed=list(allowed),
            value=repr(value),
        )
        raise MvlrError(message)
