"""Questions about a table that only its owner can answer, all asked in one error."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from mvlr.console import printable
from mvlr.errors import MvlrError
from mvlr.language import _, ngettext
from mvlr.tables.evidence import Seen
from mvlr.tables.options import Options

MOST_SHOWN = 20


class Answer(NamedTuple):
    """One way to read the table, in a few words, and the options that choose it."""

    words: str
    options: dict[str, Any]


def leave_out(column: str) -> Answer:
    """The answer that does without a column."""
    return Answer(_("Leave the column out"), {"ignore": [column]})


def as_written(column: str) -> Answer:
    """The answer that takes a column's numbers for amounts."""
    return Answer(_("Each cell means what it says"), {"numbers": [column]})


class Doubt(NamedTuple):
    """What was found and where, and the answers, the likeliest first."""

    finding: str
    answers: Sequence[Answer]


class Context(NamedTuple):
    """What bears on a column from outside it.

    Attributes:
        options: What the caller said.
        separator: That of a text file.
        in_text: Whether rows go by their lines.
    """

    options: Options
    separator: str | None
    in_text: bool

    def doubt(self, name: str, seen: Seen, problem: str, answers: Sequence[Answer]) -> Doubt:
        """A doubt about the first of some cells."""
        finding = _(
            "On {place}, column {column!r} holds {value!r}. {problem}",
            place=place([seen.line], self.in_text),
            column=name,
            value=seen.text[:60],
            problem=problem,
        )
        return Doubt(finding, answers)


class AmbiguousTableError(MvlrError):
    """The table can be read in more than one way, and the fits would differ.

    Attributes:
        doubts: Each `finding`, with its `answers`.
        options: The keywords that take the likelier answers.
    """

    def __init__(self, doubts: Sequence[Doubt], options: dict[str, Any]) -> None:
        super().__init__(doubts, options)
        self.doubts, self.options = doubts, options

    def findings(self) -> list[str]:
        """The lines of the message, but for the last."""
        lines = []
        for doubt in self.doubts[:MOST_SHOWN]:
            lines.append(doubt.finding)
            for words, options in doubt.answers:
                lines.append("  " + _("{answer}: {options}", answer=words, options=options))
        if (more := len(self.doubts) - MOST_SHOWN) > 0:
            lines.append(
                ngettext("There is {count:,} more doubt.", "There are {count:,} more doubts.", more)
            )
        return lines

    def __str__(self) -> str:
        advice = _("To take the likelier answers, pass: {options}", options=self.options)
        return printable("\n".join(self.findings() + [advice] * bool(self.options)))


def ambiguous(
    doubts: Iterable[Doubt], given: dict[str, Any], allows: Callable[[str, Any], bool]
) -> AmbiguousTableError:
    """The error, with only the answers whose option and value the caller `allows`."""

    def is_allowed(answer: Answer) -> bool:
        return all(itertools.starmap(allows, answer.options.items()))

    doubts = [Doubt(finding, list(filter(is_allowed, answers))) for finding, answers in doubts]
    return AmbiguousTableError(doubts, likelier(doubts, given))


def likelier(doubts: Iterable[Doubt], given: dict[str, Any]) -> dict[str, Any]:
    """The first answer to each doubt. A list of columns adds to the one that was given."""
    options: dict[str, Any] = {}
    for answer in (doubt.answers[0] for doubt in doubts if doubt.answers):
        for name, value in answer.options.items():
            if isinstance(value, list):
                options[name] = list(dict.fromkeys([*options.get(name, given[name] or ()), *value]))
            else:
                options.setdefault(name, value)
    return options


def place(lines: Sequence[int], in_text: bool) -> str:
    """Where a person finds some rows: by line in a text file, and by row in anything else."""
    if len(lines) == 1:
        return _("line {n:,}", n=lines[0]) if in_text else _("row {n:,}", n=lines[0])
    return _("lines {n}", n=list(lines)) if in_text else _("rows {n}", n=list(lines))
