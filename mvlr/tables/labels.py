"""Columns that name things: codes written as numbers, identifiers, and the spelling of labels."""

import functools
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Set

from mvlr.language import _
from mvlr.tables.columns import Column, fold, looks_missing, same_label, tidy_label
from mvlr.tables.evidence import MOST_DISTINCT, Evidence
from mvlr.tables.names import UNNAMED
from mvlr.tables.notation import parse

# A name only raises the question, and the values answer it.
_ENTITY = "order|student|serial|invoice|case|patient|customer|employee|account|record|row|user"
_HINTS = {
    "id": rf"(.* )?(id|zip|(zip|post|postal) ?code|plz|fips)|id .*|rownames"
    rf"|({_ENTITY}) ?(id|no|nr|num|number|#)|.*(邮编|邮政编码|[序编学工考证单]号)",
    "code": r"(?!.* of )(.* )?code|.*(编码|代码)",
    "serial": r"(?!day|week|month|year)((.* )?(no|nr)|.*#|.*号)|num|number|index|idx|row|case"
    r"|obs(ervation)?( number)?|serial|subject|respondent|participant",
}


@functools.lru_cache(maxsize=2**13)
def hint(name: str) -> str:
    """What a column's name suggests that its whole numbers are, if not amounts."""
    if UNNAMED.fullmatch(name):
        return "serial"
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\s_.-]+", " ", name).strip().lower()
    return next((what for what, pattern in _HINTS.items() if re.fullmatch(pattern, words)), "")


def are_codes(name: str, evidence: Evidence) -> bool:
    """Whether a column of numbers names things, such as postcodes, shops or the rows themselves."""
    rows, forms = evidence.cells("number"), evidence.of_kind("number")
    if "whole" not in evidence.digits or not rows:
        return False
    padded = [seen for form, seen in forms if form.padded]
    bare = [seen for form, seen in forms if not form.padded]
    # One 0500 among amounts of other widths is only a slip.
    narrow = padded and any(0 < seen.low < 10 ** (len(padded[0].text) - 1) for seen in bare)
    if hint(name) == "id" or (padded and (not narrow or 20 * padded[0].cells > rows)):
        return True
    if not hint(name) or any(form.unit for form, _seen in forms):
        return False
    if evidence.distinct < min(rows, MOST_DISTINCT):  # Some recur, as labels do.
        return hint(name) == "code" and 2 * evidence.distinct <= rows
    low = min(seen.low for _form, seen in forms)
    high = max(seen.high for _form, seen in forms)
    one_width = len(f"{low:.0f}") == len(f"{high:.0f}") > 5
    return rows > 2 and (high - low < 1.5 * rows or one_width or bool(UNNAMED.fullmatch(name)))


def with_labels(column: Column, evidence: Evidence, as_written: bool) -> Column:
    """Find the labels of a column, and give one spelling to those that a person reads alike."""
    if _share(evidence, with_units=False) > 0.5:
        # Among codes NA is missing, as it is among other numbers.
        gaps = (word.strip() for word in evidence.words if parse(word).form.kind == "missing")
        column = column._replace(missing=tuple(sorted({*column.missing, *gaps})))
    if evidence.distinct >= MOST_DISTINCT:
        return column
    counts: Counter[str] = Counter()
    for word, count in evidence.words.items():
        counts[tidy_label(word)] += count
    alike: dict[str, list[str]] = {}
    for label in sorted(counts, key=lambda label: (-counts[label], label)):
        alike.setdefault(label if as_written else fold(label), []).append(label)
    groups = [group for group in alike.values() if len(group) > 1 and same_label(group)]
    spellings = {other: usual for usual, *others in groups for other in others}
    found = {*counts, *evidence.spelled_numbers()} - {*spellings, *column.missing}
    return column._replace(labels=tuple(sorted(found)), spellings=tuple(sorted(spellings.items())))


def identifies(column: Column, evidence: Evidence) -> str:
    """Why a column of labels says nothing that carries over to other rows, if that is so."""
    rows = evidence.present
    labels = len(column.labels) if evidence.distinct < MOST_DISTINCT else rows
    if 2 * labels <= rows or not (labels >= 10 or labels == rows > 3):
        return ""
    return _(
        "Left out {column!r}: most rows have a value of their own in it, as with a name or a "
        "serial number. To use it, name it in {option}.",
        column=column.name,
        option={"features": None},
    )


def remarks(
    columns: list[Column], evidence: Mapping[str, Evidence], declared: Set[str]
) -> Iterator[str]:
    """What a reader should know about the columns of labels, unless they were `declared` so."""
    for column in columns:
        name = column.name
        if name not in declared and _share(evidence[name], with_units=True) > 0.9:
            yield _(
                "{column!r} holds codes such as {label!r}, so it was read as labels. For amounts, "
                "use {option}.",
                column=name,
                label=next(iter(column.labels), ""),
                option={"numbers": [name]},
            )
        for other, usual in column.spellings[:1]:
            yield _(
                "Spellings in {column!r} such as {other!r} and {usual!r} count as one label. To "
                "keep them apart, use {option}.",
                column=name,
                other=other,
                usual=usual,
                option={"labels": [name]},
            )
        folds = Counter(map(fold, column.labels))
        if twins := [label for label in column.labels if folds[fold(label)] > 1]:
            yield _(
                "The labels {labels!r} of {column!r} differ only in spelling, and were kept apart.",
                labels=twins,
                column=name,
            )
    if gaps := [(c.name, label) for c in columns for label in c.labels if looks_missing(label)]:
        names, words = (list(dict.fromkeys(each)) for each in zip(*gaps, strict=True))
        yield _(
            "In {columns!r}, {labels!r} was read as a label. If it marks a gap, use {option}.",
            columns=names,
            labels=words,
            option={"missing": words},
        )


def _share(evidence: Evidence, with_units: bool) -> float:
    """The share of a column's labels that are written as numbers."""
    counted = (seen for form, seen in evidence.of_kind("number") if with_units or not form.unit)
    cells = 0 if "label" in evidence.types else sum(seen.cells for seen in counted)
    return cells / (evidence.present or 1)
