"""From a column's evidence to its kind and its unit."""

import itertools
import re
from collections import Counter

from mvlr.tables.columns import TIMES, Column, unit_key
from mvlr.tables.evidence import Evidence
from mvlr.tables.notation import MONEY, multiple, parse

# Beside these a number is an amount, and beside the others it names a class.
MEASURE = re.compile(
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
        for form, seen in evidence.of_kind("number")
        if column.accepts(form.unit) or MEASURE.fullmatch(form.unit)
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


def _with_unit(name: str, evidence: Evidence, as_numbers: bool) -> Column:
    counts: Counter[str] = Counter()
    for form, seen in evidence.of_kind("number"):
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
    measured = len(bases) < 2 and all(map(MEASURE.fullmatch, bases))
    return len(factors) > 1 and max(steps, default=1) <= 1e4 and measured and not metres


def _is_unit(unit: str, evidence: Evidence) -> bool:
    """Whether the numbers before this word measure something; in 1班 and 4G they do not."""
    if MEASURE.fullmatch(unit) or _CLASS.fullmatch(unit):
        return not _CLASS.fullmatch(unit)
    figures = evidence.figures(unit)
    if any(figure % 1 for figure in figures):
        return True
    numbered = max(figures, default=0) <= len(figures) + 1
    return not numbered and len(figures) >= (10 if len(unit) == 1 and unit.isascii() else 3)
