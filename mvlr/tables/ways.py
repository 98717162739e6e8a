"""A column's decimal mark or order of dates. Act on proof; where two ways differ, ask."""

import math
import re
from collections import Counter
from collections.abc import Mapping

from mvlr.language import _, current
from mvlr.tables.columns import Column
from mvlr.tables.dates import ORDERS
from mvlr.tables.doubts import Answer, Context, Doubt
from mvlr.tables.evidence import Evidence, Seen


def votes(evidence: Evidence, kind: str) -> list[str]:
    """The ways that fit the most cells of this kind. If there is just one, the column proves it."""
    counts: Counter[str] = Counter()
    for form, seen in evidence.of_kind(kind):
        counts.update(dict.fromkeys(form.ways, seen.cells))
    return sorted(way for way in counts if counts[way] == max(counts.values()))


def proven_ways(columns: Mapping[str, Column], evidence: Mapping[str, Evidence]) -> set[str]:
    """The decimal marks and orders of dates that any of the columns proves."""
    best = (votes(each, columns[name].kind) for name, each in evidence.items() if each.has_ways)
    return {ways[0] for ways in best if len(ways) == 1}


def with_way(
    column: Column, evidence: Evidence, context: Context, proven: set[str]
) -> tuple[Column, list[Doubt]]:
    """Settle the decimal mark or the order of dates. A way that the column has is a last resort."""
    best = votes(evidence, column.kind)
    unsure = [(form, seen) for form, seen in evidence.of_kind(column.kind) if len(form.ways) > 1]
    given = context.options.dates if column.kind == "date" else context.options.decimal
    rare = {form.unit: seen for form, seen in evidence.of_kind("date") if form.unit in ORDERS}
    if (asked := given or column.way) in rare and _all_fit(evidence, asked):
        # A model does not record the form of its dates, so its order alone settles nothing.
        doubts = [] if given else [_which_order(column, rare[asked], [asked, "dmy"], context)]
        return column._replace(way=asked), doubts
    if not unsure:
        usual = next(iter(best), "" if rare else column.way)
        return column._replace(way=given if given in best else usual), []
    if given:
        return column._replace(way=given), []
    form, seen = min(unsure, key=lambda pair: pair[1].line)
    proven = proven & set(form.ways)
    if len(best) == 1 and (column.kind == "date" or proven <= set(best)):
        return column._replace(way=best[0]), []
    if len(best) > 1 and (way := _by_custom(column, evidence, context, proven & set(best))):
        return column._replace(way=way), []

    if column.kind == "date":
        best.sort(key=lambda order: (order == "ymd") != (current() == "zh"))
        best.sort(key=lambda order: not _all_fit(evidence, order))
        return column._replace(way=best[0]), [_which_order(column, seen, best, context)]
    problem = _("Its sign could be a decimal mark, or could mark thousands.")
    # Exactly three digits after the sign, in cell after cell, is what thousands look like.
    best = best if len(best) == 1 else [","] if context.separator == ";" else [form.ways[1]]
    marks = {".": _("The decimal mark is a point"), ",": _("The decimal mark is a comma")}
    answers = [Answer(marks[x], {"decimal": x}) for x in dict.fromkeys([*best, *marks])]
    return column._replace(way=best[0]), [context.doubt(column.name, seen, problem, answers)]


def _by_custom(column: Column, evidence: Evidence, context: Context, proven: set[str]) -> str:
    """The way for a column that proves none, if its surroundings leave no real doubt."""
    if proven:
        return proven.pop() if len(proven) == 1 else ""
    if column.kind == "date":
        return column.way if column.way in votes(evidence, "date") else ""
    if column.way:  # A file that is parted by commas was hardly written with decimal ones.
        return "" if column.way == context.separator else column.way
    if re.search("[$£¥元万]", column.unit):
        return "."
    signs = {form.ways[0] for form, _seen in evidence.of_kind("number") if form.ways}
    hundreds = any(not form.ways and s.high >= 100 for form, s in evidence.of_kind("number"))
    if "€" in column.unit or context.separator == ";" or ("." in signs and hundreds):
        return ""
    return "." if signs == {"."} or context.separator == "," else ""


def _which_order(column: Column, seen: Seen, orders: list[str], context: Context) -> Doubt:
    problem = _("Its day, month and year could be in more than one order.")
    words = {"dmy": _("Day first"), "mdy": _("Month first"), "ymd": _("Year first")}
    answers = [Answer(words[order], {"dates": order}) for order in orders]
    return context.doubt(column.name, seen, problem, answers)


def _all_fit(evidence: Evidence, order: str) -> bool:
    """Whether each of the first dates has a value in this order."""
    dates = (each.values for each in evidence.first_readings() if each.form.kind == "date")
    return all(math.isfinite(each.get(order, each.get("", math.nan))) for each in dates)
