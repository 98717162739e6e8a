"""From a column's evidence to its reading. Act on proof; where two readings differ, ask."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mvlr.language import _, current
from mvlr.tables.columns import TIMES, Column, unit_key
from mvlr.tables.dates import ORDERS
from mvlr.tables.doubts import Answer, Doubt, as_written, leave_out, place
from mvlr.tables.evidence import Evidence, Seen
from mvlr.tables.notation import MONEY, Form, Reading, multiple, parse
from mvlr.tables.options import Options

# Beside these a number is an amount, and beside the others it names a class.
_MEASURE = re.compile(
    rf"(.*{MONEY}.*|[A-Z]{{3}}|%|°[CF]?|℃|㎡|h:mm(:ss)?|days|[mµ]?g|(?i:kg|[kmcµ]?(m[23²³]?|l)|ft[2²]?"
    r"|sq ?(ft|m)|in|mi|lbs?|oz|kwh?|hp|mph|km/h|kcal|[gmt]b|ms|sec|mins?|hrs?|yrs?"
    r"|(hour|day|week|month|year)s?)|[百千]?[万亿]?(元.*|块)?|万|平方?米?|[千厘毫]?[米克升]|公[里斤]"
    r"|[斤吨岁天人次个件度分秒]|小时|分钟|个月)"
)
_CLASS = re.compile(r"(?i:st|nd|rd|th)|年级|号.?|[班组级区类队届期型线月]")
# Among a few numbers, such a band of them shows that all are classes, as in 1, 2, 3+.
_BAND = re.compile(
    r"(?i)\d+ ?(\+|or more|.?及?以[上下]|(-|–|~|to) ?\d+)|([<>≤≥]=?|over|under) ?\d+"
)
FEW = 12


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


def reading(name: str, evidence: Evidence, as_numbers: bool) -> Column:
    """The kind and unit that most cells have, so that one word never makes labels of numbers."""
    present = evidence.present
    if "label" in evidence.types and not as_numbers:
        return Column(name, "label")
    if evidence.cells("truth") == present > 0:
        return Column(name, "boolean")
    column = _with_unit(name, evidence, as_numbers)
    if as_numbers or not present:
        return column
    if 2 * evidence.cells("date") > present:
        return Column(name, "date")
    amounts = [
        seen
        for form, seen in _forms(evidence, "number")
        if column.accepts(form.unit) or _MEASURE.fullmatch(form.unit)
    ]
    share = sum(seen.cells for seen in amounts) / present
    if evidence.distinct <= FEW and any(map(_BAND.fullmatch, evidence.words)):
        return Column(name, "label")
    if share >= 0.5:
        return column
    # One word for "not measured" may fill most rows of a column that is otherwise amounts.
    spread = max((seen.high - seen.low for seen in amounts), default=0)
    words = sum(parse(word).form.kind == "word" for word in list(evidence.words)[:100])
    if share >= 0.1 and 0 < words <= 2 and (spread > 20 or "whole" not in evidence.digits):
        return column
    return Column(name, "label")


def votes(evidence: Evidence, kind: str) -> list[str]:
    """The ways that fit the most cells of this kind. If there is just one, the column proves it."""
    counts: Counter[str] = Counter()
    for form, seen in _forms(evidence, kind):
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
    unsure = [(form, seen) for form, seen in _forms(evidence, column.kind) if len(form.ways) > 1]
    given = context.options.dates if column.kind == "date" else context.options.decimal
    rare = {form.unit: seen for form, seen in _forms(evidence, "date") if form.unit in ORDERS}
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


def flaws(column: Column, evidence: Evidence, context: Context) -> Iterator[Doubt]:
    """Doubts about cells that each fit the column, but may not mean what they seem to."""
    name, units = column.name, {form.unit: seen for form, seen in _forms(evidence, column.kind)}
    drop = leave_out(name)
    sized = sorted((multiple(unit)[0], -seen.high, seen) for unit, seen in units.items())
    if column.multiples and sized and sized[0][0] == 1 < sized[-1][0]:
        bare, (factor, _high, least) = sized[0][2], next(each for each in sized if each[0] > 1)
        # 8500 beside 1.2万 is short of the next 万, but 380 beside 350万 has only lost its sign.
        alike = least.low >= 30 and least.low / 3 < bare.high < 3 * least.high
        if bare.high > 0 and (alike or bare.high < factor / 10):
            others = [seen.text for size, _high, seen in sized if size > 1]
            problem = _("Beside {others!r}, it may have lost its multiple.", others=others)
            yield context.doubt(name, bare, problem, [drop, as_written(name)])
    if column.multiples and units.keys() & {"k", "K"}:
        for unit in sorted(units.keys() & {"m", "B", "W"}):
            if not any(figure % 1 for figure in _figures(evidence, unit)):  # unlike 1.2m
                problem = _(
                    "Its {unit} could be a multiple, or a unit such as metres or bytes. Write all "
                    "cells alike.",
                    unit=unit,
                )
                as_multiple = Answer(_("It is a multiple"), {"numbers": [name]})
                yield context.doubt(name, units[unit], problem, [drop, as_multiple])
    if column.unit and not column.multiples:
        yield from _other_unit(column, evidence)
    if "h:mm" in units and "h:mm:ss" in units:
        problem = _("Other cells have seconds, so this could be hours or minutes. Write all alike.")
        as_hours = Answer(_("It is hours and minutes"), {"numbers": [name]})
        yield context.doubt(name, units["h:mm"], problem, [drop, as_hours])
    if "short" in units and not context.options.dates:
        months = {word.strip()[:3] for word in evidence.words}
        years = {word.strip()[-2:] for word in evidence.words}
        if len(years) > len(months) and all("01" <= year <= "31" for year in years):
            problem = _("It could be a month and a year, or a month and a day with no year.")
            as_years = Answer(_("It is a month and a year"), {"dates": "dmy"})
            yield context.doubt(name, units["short"], problem, [drop, as_years])


def loose_months(column: Column, evidence: Evidence, context: Context) -> Iterator[Doubt]:
    """The doubt about numbers such as 2024.3 and 3.2024. As a number, 2024.10 is 2024.1."""
    if column.kind != "number" or not evidence.digits & {"year.m", "m.year"}:
        return
    cells = [seen for _form, seen in _forms(evidence, "number")]
    # Tenths are ordinary, and so is an exchange rate that stays near 1.2.
    varied = cells and max(seen.high for seen in cells) - min(seen.low for seen in cells) > 0.5
    if varied and "tenths" not in evidence.digits and evidence.cells("number") > 4:
        problem = _("The column may hold months. If so, write them as in 2024-03.")
        answers = [leave_out(column.name), as_written(column.name)]
        yield context.doubt(column.name, min(cells, key=lambda seen: seen.line), problem, answers)


def stray(column: Column, cells: Sequence[Seen], distinct: int, context: Context) -> Doubt:
    """The doubt about the cells that do not fit a column, which has so many `distinct` values."""
    name, form = column.name, parse(cells[0].text).form
    is_measure = _MEASURE.fullmatch(form.unit)  # unlike the O of 8O, which is a slip
    if form.kind == "date" and math.inf in parse(cells[0].text).values.values():
        problem = _("It could be in either century. Write the year in four digits.")
    elif column.kind == "date":
        problem = _("That is not a date like the others. Correct the cell, or empty it.")
    elif form.kind != "number" or (form.unit and not (column.unit or is_measure)):
        problem = _("That is not a number. Correct the cell, or empty it.")
    elif form.unit == "%":
        problem = _("It has a % sign, unlike the other rows. Write all cells alike.")
    elif not column.accepts(form.unit):
        problem = _(
            "Its unit, {unit}, is not that of the other rows. Use one unit.", unit=form.unit
        )
    elif column.unit == "%" and not form.unit:
        problem = _("It has no % sign, but the column is in %. Write all cells alike.")
    elif form.ways:
        problem = _("Its decimal mark is not that of the other rows. Write all cells alike.")
    else:
        problem = _("That is not a finite number. Correct the cell, or empty it.")
    if len(cells) > 1:
        others = [seen.text[:30] for seen in cells[1:]]
        problem = _("{problem} Nor do {others!r} fit.", problem=problem, others=others)
    missing = [f"{name}={' '.join(seen.text.split())}" for seen in cells]
    answers = [
        Answer(_("Such cells are missing"), {"missing": missing}),
        Answer(_("The column holds labels"), {"labels": [name]}),
        leave_out(name),
    ]
    if 0 < distinct <= FEW and sum(seen.cells for seen in cells) > len(cells):
        answers.insert(0, answers.pop(1))  # A few values that recur are classes.
    elif len(cells) > 5:
        answers.reverse()
    return context.doubt(name, cells[0], problem, answers)


def _forms(evidence: Evidence, kind: str) -> list[tuple[Form, Seen]]:
    return [(form, seen) for form, seen in evidence.forms.items() if form.kind == kind]


def _other_unit(column: Column, evidence: Evidence) -> Iterator[Doubt]:
    """A bare number is taken to have the others' unit, but hardly so 170 beside 1.75m."""
    forms = _forms(evidence, "number")
    if re.search(f"{MONEY}|%", column.unit) or any(len(form.ways) > 1 for form, _seen in forms):
        return
    marked = [seen for form, seen in forms if form.unit and column.accepts(form.unit)]
    bare = (x for form, seen in forms if not form.unit for x in (seen.low, seen.high))
    low, high = min(seen.low for seen in marked), max(seen.high for seen in marked)
    if far := [x for x in bare if 0 < x < low / 30 or 0 < 30 * high < x]:
        finding = _(
            "Column {column!r} holds {value:g} beside values such as {other!r}, so it may be in "
            "another unit. Write all cells alike.",
            column=column.name,
            value=far[0],
            other=marked[0].text,
        )
        yield Doubt(finding, [leave_out(column.name), as_written(column.name)])


def _which_order(column: Column, seen: Seen, orders: list[str], context: Context) -> Doubt:
    problem = _("Its day, month and year could be in more than one order.")
    words = {"dmy": _("Day first"), "mdy": _("Month first"), "ymd": _("Year first")}
    answers = [Answer(words[order], {"dates": order}) for order in orders]
    return context.doubt(column.name, seen, problem, answers)


def _all_fit(evidence: Evidence, order: str) -> bool:
    """Whether each of the first dates has a value in this order."""
    dates = (each.values for each in _first_readings(evidence) if each.form.kind == "date")
    return all(math.isfinite(each.get(order, each.get("", math.nan))) for each in dates)


def _first_readings(evidence: Evidence) -> Iterator[Reading]:
    return map(parse, itertools.islice(evidence.words, 1000))


def _figures(evidence: Evidence, unit: str) -> set[float]:
    return {each.figure for each in _first_readings(evidence) if each.form.unit == unit}


def _with_unit(name: str, evidence: Evidence, as_numbers: bool) -> Column:
    counts: Counter[str] = Counter()
    for form, seen in _forms(evidence, "number"):
        counts[form.unit] += seen.cells
    if "percent" in evidence.types:
        return Column(name, multiples=True)
    units = sorted(filter(None, counts), key=lambda unit: (-counts[unit], unit))
    if not units:
        return Column(name)
    bases = {multiple(unit)[1] for unit in units} - {""}
    if _are_multiples(set(counts), bases):
        return Column(name, unit=min(bases, default=""), multiples=True)
    unit = units[0]
    if unit in TIMES:
        return Column(name, unit="days")
    # One 2 kg among bare numbers may stand among grams, and one 5% among amounts.
    alike = sum(counts[each] for each in units if unit_key(each) == unit_key(unit))
    usual = 2 * alike >= counts.total() or re.search(MONEY, unit)
    return Column(name, unit=unit if usual and (as_numbers or _is_unit(unit, evidence)) else "")


def _are_multiples(units: set[str], bases: set[str]) -> bool:
    """Whether the units are steps of one ladder, unlike 6w and 3m, or 450B and 6.8K."""
    factors = sorted({multiple(unit)[0] for unit in units})
    steps = (larger / smaller for smaller, larger in itertools.pairwise(factors) if smaller > 1)
    metres = "m" in units and not units & {"k", "bn"}
    measured = len(bases) < 2 and all(map(_MEASURE.fullmatch, bases))
    return len(factors) > 1 and max(steps, default=1) <= 1e4 and measured and not metres


def _is_unit(unit: str, evidence: Evidence) -> bool:
    """Whether the numbers before this word measure something; in 1班 and 4G they do not."""
    if _MEASURE.fullmatch(unit) or _CLASS.fullmatch(unit):
        return not _CLASS.fullmatch(unit)
    figures = _figures(evidence, unit)
    if any(figure % 1 for figure in figures):
        return True
    numbered = max(figures, default=0) <= len(figures) + 1
    return not numbered and len(figures) >= (10 if len(unit) == 1 and unit.isascii() else 3)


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
    signs = {form.ways[0] for form, _seen in _forms(evidence, "number") if form.ways}
    hundreds = any(not form.ways and s.high >= 100 for form, s in _forms(evidence, "number"))
    if "€" in column.unit or context.separator == ";" or ("." in signs and hundreds):
        return ""
    return "." if signs == {"."} or context.separator == "," else ""
