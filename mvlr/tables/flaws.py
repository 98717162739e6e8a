"""Doubts about cells that do not fit their column, or may not mean what they seem to."""

import math
import re
from collections.abc import Iterator, Sequence

from mvlr.language import _
from mvlr.tables.choice import FEW, MEASURE
from mvlr.tables.columns import Column
from mvlr.tables.doubts import Answer, Context, Doubt, as_written, leave_out
from mvlr.tables.evidence import Evidence, Seen
from mvlr.tables.notation import MONEY, multiple, parse


def flaws(column: Column, evidence: Evidence, context: Context) -> Iterator[Doubt]:
    """Doubts about cells that each fit the column, but may not mean what they seem to."""
    name, units = column.name, {form.unit: seen for form, seen in evidence.of_kind(column.kind)}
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
            if not any(figure % 1 for figure in evidence.figures(unit)):  # unlike 1.2m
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
    cells = [seen for _form, seen in evidence.of_kind("number")]
    # Tenths are ordinary, and so is an exchange rate that stays near 1.2.
    varied = cells and max(seen.high for seen in cells) - min(seen.low for seen in cells) > 0.5
    if varied and "tenths" not in evidence.digits and evidence.cells("number") > 4:
        problem = _("The column may hold months. If so, write them as in 2024-03.")
        answers = [leave_out(column.name), as_written(column.name)]
        yield context.doubt(column.name, min(cells, key=lambda seen: seen.line), problem, answers)


def stray(column: Column, cells: Sequence[Seen], distinct: int, context: Context) -> Doubt:
    """The doubt about the cells that do not fit a column, which has so many `distinct` values."""
    name, (form, values) = column.name, parse(cells[0].text)
    is_measure = MEASURE.fullmatch(form.unit)  # unlike the O of 8O, which is a slip
    if form.kind == "date" and math.inf in values.values():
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


def _other_unit(column: Column, evidence: Evidence) -> Iterator[Doubt]:
    """A bare number is taken to have the others' unit, but hardly so 170 beside 1.75m."""
    forms = evidence.of_kind("number")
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
