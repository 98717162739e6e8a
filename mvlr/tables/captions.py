"""Words such as Total, Average and 合计, which suggest that a row summarises others."""

import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mvlr.tables.cells import Batch, Cells
from mvlr.tables.columns import unspaced

MARGIN = 3  # A caption stands in one of the first few columns.
MOST_ALIKE = 1_000  # A word such as Average that a batch has more often is a grade.
FOOT = 20

_TOTAL = r"(?:grand |sub[- ]?)?totals?|合计|总计|小计|总和|总合计|共计|总共|合計|總計"
_WORDS = {
    "sum": rf"{_TOTAL}|sums?|s[uo]mme|gesamt|累计|汇总|总分|总数|总额",
    "all": r"all|overall|全部|全国",
    "mean": r"averages?|avg|means?|mittelwert|durchschnitt|moyenne|promedio|平均[值分数]?|均[值分]",
    "max": r"max(?:imum)?|highest|最[高大][分值]?",
    "min": r"min(?:imum)?|lowest|最[低小][分值]?",
    "std": r"st(?:d|andard)?\.? ?dev(?:iation)?|std|sd|sem?|标准(?:偏?差|误)",
    "var": r"var(?:iance)?|方差",
    "count": r"count|n|样本量|计数|人数|个数",
    "range": r"range|极差",
    "middle": r"median|mode|[27]5%|50%|\w* ?(?:quart|percent)ile|中位数|众数|.{0,3}分位数",
    "other": r"full marks|points possible|pass rate|满分|[及合]格率|优秀率",
}
_ANY = "|".join(f"(?P<{name}>{words})" for name, words in _WORDS.items())
_CAPTIONS = [
    rf"(?:{_ANY})[.:：]?",
    rf"(?!n\b)(?:{_ANY})(?!(?<=[a-z])[a-z]).{{1,30}}",
    rf".{{1,30}}?(?!(?<=[a-z])[a-z]|n$)(?:{_ANY})[.:：]?",
]


class Caption(NamedTuple):
    """The statistic that a cell names, and whether it says that alone, unlike "Total Recall"."""

    statistic: str
    alone: bool
    says_total: bool


class Suspect(NamedTuple):
    """A row with a caption or, with an empty one, the row with the largest numbers."""

    row: int
    line: int
    column: str
    text: str


@functools.lru_cache(maxsize=2**14)
def caption(text: str) -> Caption | None:
    """What a cell would mean as the caption of a row."""
    text = unspaced(text.lower())
    for k, pattern in enumerate(_CAPTIONS):
        if match := re.fullmatch(pattern, text):
            says_total = bool(re.fullmatch(rf"(?:{_TOTAL})[:：]?", text))
            return Caption(str(match.lastgroup), k == 0, says_total)
    return None


def is_caption(text: str, kind: str) -> bool:
    """Whether a cell that does not fit a column of this kind is surely a caption."""
    said = caption(text)
    return said is not None and (said.says_total or kind != "label")


def suspects(batch: Batch, places: Mapping[str, int], margin: Sequence[str]) -> dict[int, Suspect]:
    """The rows of a batch that have a caption, by their place in it."""
    found = {}
    columns = [(name, batch.cells(places[name])) for name in reversed(margin)]
    for name, cells in [*columns, *(("", each) for each in batch.index)]:
        for row, text in _captioned(cells) if cells.words else ():
            found[row] = Suspect(batch.start + row, int(batch.lines[row]), name, text)
    return found


def _captioned(cells: Cells) -> Iterator[tuple[int, str]]:
    assert cells.codes is not None
    candidates: Sequence[int] = range(len(cells.words))
    if len(cells.words) > 5_000:  # Among so many names, look for totals, and at the two ends.
        ends = {*cells.codes[:FOOT].tolist(), *cells.codes[-FOOT:].tolist()} - {-1}
        joined = "".join(cells.words)
        for part in filter(joined.__contains__, ("otal", "OTAL", "计")):
            ends.update(k for k, word in enumerate(cells.words) if part in word)
        candidates = list(ends)
    if not (found := [k for k in candidates if caption(cells.words[k])]):
        return
    rows = np.flatnonzero(np.isin(cells.codes, found))
    counts = np.bincount(cells.codes[rows], minlength=len(cells.words))
    rare = [k for k in found if counts[k] <= MOST_ALIKE or is_caption(cells.words[k], "label")]
    for row in rows[np.isin(cells.codes[rows], rare)].tolist():
        yield row, cells.words[cells.codes[row]].strip()
