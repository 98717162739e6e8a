"""Choose all the columns of a fit together: how each is read, and which are left out."""

from collections.abc import Mapping

from mvlr.errors import MvlrError
from mvlr.language import _
from mvlr.tables import choice, labels
from mvlr.tables.columns import Column
from mvlr.tables.doubts import Answer, Context, Doubt, leave_out
from mvlr.tables.evidence import AMOUNTS, MOST_DISTINCT, Evidence
from mvlr.tables.flaws import flaws, loose_months
from mvlr.tables.names import UNNAMED
from mvlr.tables.request import Request
from mvlr.tables.schema import too_many_labels
from mvlr.tables.terms import MAX_LABELS, MAX_TERMS, too_wide
from mvlr.tables.ways import proven_ways, with_way


def choose(
    request: Request, evidence: Mapping[str, Evidence], context: Context, bare: bool
) -> tuple[dict[str, Column], list[Doubt]]:
    """The columns that there is evidence of, and the doubts about those in use."""
    columns = {name: _typed(name, each, request, bare) for name, each in evidence.items()}
    proven, doubts = proven_ways(columns, evidence), []
    for name, each in evidence.items():
        column, found = columns[name], list[Doubt]()
        if each.has_ways and column.kind in ("number", "date"):
            column, found = with_way(column, each, context, proven)
        if column.kind == "label":
            as_written = name in request.labels or "label" in each.types
            column = labels.with_labels(column, each, as_written)
        elif each is not AMOUNTS and name not in request.numbers:
            found += flaws(column, each, context)
            found += () if bare else loose_months(column, each, context)
        if name in request.used[:-1] and not request.asked:
            column = column._replace(left_out=_unpromising(column, each, request))
        columns[name] = column
        if name in request.used and not column.left_out:
            doubts += found
    return columns, doubts + _limits(request, columns, evidence)


def wrong_target(name: str, columns: Mapping[str, Column], evidence: Evidence) -> Doubt:
    """The doubt about a target that holds no numbers."""
    texts = [*evidence.words, *(seen.text for seen in evidence.forms.values())]
    finding = _(
        "The target must be a column of numbers, but {column!r} holds values such as {value!r}.",
        column=name,
        value=texts[0][:60],
    )
    if not (numbers := [each for each in [*columns][::-1] if columns[each].kind == "number"]):
        raise MvlrError(finding)
    answers = [Answer(_("Predict {column!r}", column=x), {"target": x}) for x in numbers[:5]]
    return Doubt(finding, answers)


def _typed(name: str, evidence: Evidence, request: Request, bare: bool) -> Column:
    missing, baseline = request.missing.get(name, ()), request.baseline.get(name)
    if name in request.labels:
        return Column(name, "label", missing=missing, baseline=baseline)
    if evidence is AMOUNTS:
        return Column(name, missing=missing)
    column = choice.reading(name, evidence, name in request.numbers)
    if column.kind == "number" and not (bare or name in request.numbers or name == request.target):
        is_amount = name in request.amounts
        if labels.are_codes(name, evidence) and not is_amount:
            # A serial number that is asked for can only be meant as an amount.
            serial = request.asked and 2 * evidence.distinct > evidence.cells("number") >= 10
            column = column if serial else Column(name, "label")
        elif evidence.digits & {"day", "month"} and evidence.cells("number") and not is_amount:
            column = Column(name, "date")
    if column.kind == "boolean" and baseline is not None:
        column = Column(name, "label")
    return column._replace(missing=missing, baseline=baseline)


def _unpromising(column: Column, evidence: Evidence, request: Request) -> str:
    if column.name in request.labels | request.numbers:
        return ""
    if column.name == request.used[0] and UNNAMED.fullmatch(column.name):
        return _(
            "Left out {column!r}: it has no name, so it is taken for an index. To use it, name it "
            "in {option}.",
            column=column.name,
            option={"features": None},
        )
    return labels.identifies(column, evidence) if column.kind == "label" else ""


def _limits(
    request: Request, columns: dict[str, Column], evidence: Mapping[str, Evidence]
) -> list[Doubt]:
    """Leave out for now the columns that break a limit, so that other doubts are found too."""
    counts = {
        name: MOST_DISTINCT if evidence[name].distinct >= MOST_DISTINCT else len(column.labels)
        for name in request.used[:-1]
        if (column := columns[name]).kind == "label" and not column.left_out
    }
    doubts, total = [], len(request.features) - 1 - len(counts) + sum(counts.values())
    for name in sorted(counts, key=lambda name: -counts[name]):
        if counts[name] <= MAX_LABELS and total <= MAX_TERMS:
            break
        wide = counts[name] <= MAX_LABELS
        finding = too_wide(total, counts) if wide else too_many_labels(name, counts[name])
        doubts.append(Doubt(finding, [leave_out(name)]))
        columns[name] = columns[name]._replace(left_out=finding)
        total -= counts.pop(name)
    return doubts
