"""Rows that summarise other rows: totals, averages, maxima and the like.

A caption makes a row a suspect, and its numbers convict or clear it. One pass cuts the table into
suspects and the runs between them, and keeps a few statistics of each.
"""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np

from mvlr.arrays import Array, Flags
from mvlr.tables.captions import FOOT, Caption, Suspect, caption, suspects
from mvlr.tables.cells import Batch
from mvlr.tables.columns import Column

DATA, DOUBTFUL, PROVEN = 0, 1, 2

Ledger = list[tuple[Suspect | None, Array]]
"""For each stretch of rows, its suspect if it is one, and count, sum, squares, min and max."""


def ledger(
    columns: Sequence[Column], places: Mapping[str, int], margin: Sequence[str], batch: Batch
) -> Ledger:
    """The ledger of one batch, over the columns of numbers."""
    if not batch.rows:
        return []
    numbers = [column.numbers(batch.cells(places[column.name]))[0] for column in columns]
    found = suspects(batch, places, margin)
    row = _largest(numbers, list(found))
    found.setdefault(row, Suspect(batch.start + row, int(batch.lines[row]), "", ""))
    cuts = sorted({0, *found, *(row + 1 for row in found)} - {batch.rows})
    table = np.empty((len(cuts), 5, len(columns)))
    for j, values in enumerate(np.asarray(each, np.float64) for each in numbers):
        with np.errstate(over="ignore", invalid="ignore"):
            sums = np.add.reduceat([values == values, *np.nan_to_num([values, values**2])], cuts, 1)
        table[:, :3, j] = sums.T
        table[:, 3, j] = np.fmin.reduceat(values, cuts)
        table[:, 4, j] = np.fmax.reduceat(values, cuts)
    return list(zip(map(found.get, cuts), table, strict=True))


def verdicts(book: Ledger) -> dict[Suspect, int]:
    """The suspects that are proven or doubtful. A word is a caption in all its rows, or in none."""
    # Each batch has named its largest row, and only the largest of those can hold the sums.
    if bare := [k for k, (each, _rows) in enumerate(book) if each and not each.text]:
        del bare[_largest(list(np.array([book[k][1][3] for k in bare]).T), [])]
    found = {k: each for k, (each, _rows) in enumerate(book) if each and k not in bare}
    table = np.array([rows for _suspect, rows in book])
    while True:
        scores = _scores(table, found)
        least = {each.text: PROVEN for each in found.values()}
        for suspect, score in scores.items():
            least[suspect.text] = min(least[suspect.text], score)
        cleared = sorted((word for word in least if least[word] == DATA), key=bool)
        if not cleared:
            return {suspect: least[suspect.text] for suspect in scores}
        # A pupil called Max spoils the Average below until he counts as data, so go in order.
        gone = set(cleared[:-FOOT] or cleared[:1])
        found = {k: each for k, each in found.items() if each.text not in gone}


def _largest(columns: Sequence[Array], but: list[int]) -> int:
    """The row that is furthest from zero in the most columns, apart from some rows."""
    rows = []
    for values in columns:
        sizes = np.nan_to_num(np.abs(values, dtype=np.float64))
        sizes[but] = 0
        rows.append(int(sizes.argmax()))
    return max(reversed(rows), key=rows.count)


def _caption(text: str) -> Caption:
    return caption(text) or Caption("sum", False, False)


@np.errstate(all="ignore")
def _scores(table: Array, marked: dict[int, Suspect]) -> dict[Suspect, int]:
    """Score these stretches of a ledger's table, taking all the others for data."""
    edges = [-1, *marked, len(table)]
    runs = [_combined(table[a + 1 : b]) for a, b in itertools.pairwise(edges)]
    whole = _combined(np.array(runs))
    last_data = max(set(range(len(table))) - set(marked), default=-1)
    scores, above, part, convicted = {}, runs[0], runs[0], False
    for n, (k, suspect) in enumerate(marked.items()):
        if n and runs[n][0].any():
            above, part = _combined(np.array([above, runs[n]])), runs[n]
        values, said, at_foot = table[k][3], _caption(suspect.text), k > last_data
        if not suspect.text:
            scores[suspect] = _uncaptioned(values, whole)
            continue
        score = max(
            _score(said, values, rows, whole, 1 if at_foot else 2) for rows in (part, above)
        )
        # Rows that it does not follow are a weaker sign, so more of the numbers must agree.
        score = max(score, *(_score(said, values, rows, whole, 3) for rows in (runs[n + 1], whole)))
        if said.statistic == "middle" and not at_foot:
            score = DATA
        scores[suspect] = PROVEN if convicted and said.alone else score
        convicted |= at_foot and score == PROVEN
    if convicted:  # Beside a proven statistic, a plausible one is one too.
        foot = [each for k, each in marked.items() if k > last_data and scores[each]]
        scores |= {each: PROVEN for each in foot if _caption(each.text).alone}
    return scores


def _combined(table: Array) -> Array:
    low = np.fmin.reduce(table[:, 3], initial=np.nan)
    return np.vstack([table[:, :3].sum(axis=0), low, np.fmax.reduce(table[:, 4], initial=np.nan)])


def _score(said: Caption, values: Array, rows: Array, whole: Array, caution: int) -> int:
    """`caution` is 1 at the foot, 2 below other rows, and 3 for rows that it does not follow."""
    count, total, squares, low, high = rows
    agree = _agreement(said.statistic, values, rows)
    near = agree | np.isclose(values, _expected(said.statistic, rows)[0], rtol=0.01, atol=0)
    # A year that all the rows share says nothing either way, and nor does the row's own number.
    idle = ((low == high) & (values == low)) | ((values == whole[4] + 1) & (values <= whole[0] + 2))
    telling = ~np.isnan(values) & (count > 0)
    if said.statistic in ("sum", "all"):
        telling, idle = telling & (values != 0), idle & ~agree
    else:  # In a column of zeros and ones, nearly any value is some statistic.
        idle |= (squares == total) & (values % 1 == 0)
    telling &= ~idle
    hits, misses = int((agree & telling).sum()), int((~agree & telling).sum())
    if said.statistic == "middle":  # No pass finds a median, but it must lie among the values.
        inside = ((low <= values) & (values <= high))[telling]
        return DOUBTFUL if said.alone and inside.size and inside.all() else DATA
    if said.statistic == "other":  # No numbers can prove it, or clear it.
        return DOUBTFUL if said.alone else DATA
    if said.says_total:
        enough = hits >= (2 if caution == 3 else 1) and (not misses or count.max() > 1)
        return PROVEN if enough or np.isnan(values).all() else DOUBTFUL
    # One number can be a chance, above all if it only repeats an extreme or counts rows.
    alone_enough = caution == 1 and said.statistic in ("sum", "all", "mean", "std", "var")
    if hits > 2 * misses and (hits >= 2 or alone_enough) and count.max() > 1:
        return PROVEN
    plausible = hits > misses and (hits >= 2 or said.statistic in ("sum", "all", "mean"))
    mostly_near = 2 * near[telling].sum() > telling.sum()
    plausible |= alone_enough and (mostly_near or bool(hits and said.alone))
    return DOUBTFUL if plausible and caution < 3 and count.max() > 1 else DATA


def _uncaptioned(values: Array, rows: Array) -> int:
    """With no caption, only sums in columns that are not in proportion are proof."""
    count, total, squares, _, high = rows
    filled = ~np.isnan(values) & (values != 0) & (count > 0)
    # In 1, 1, 2, 4, 8, every number is the sum of those before it.
    agree = filled & np.isclose(values, total, rtol=1e-5, atol=0) & (values != 2 * high)
    agree &= squares != total**2  # which is so if a single row holds it all
    if count.max(initial=0) < 4 or 2 * agree.sum() <= filled.sum():
        return DATA
    independent = len(set((squares / total**2)[agree].round(9))) > 1
    numbering = (values == high + 1) | (values <= 1)
    return PROVEN if independent and (agree | numbering | ~filled).all() else DOUBTFUL


def _expected(statistic: str, rows: Array) -> list[Array]:
    count, total, squares, low, high = rows
    variances = [(squares - total**2 / count) / (count - spent) for spent in (1, 0)]
    several = {
        "var": variances,
        "std": list(np.sqrt([*variances, variances[0] / count])),
        "all": [total, total / count],
    }
    one = {"sum": total, "mean": total / count, "count": count, "max": high, "range": high - low}
    return several.get(statistic) or [one.get(statistic, low)]


def _agreement(statistic: str, values: Array, rows: Array) -> Flags:
    """Whether each value is the statistic, as far as its own decimal places go."""
    places = np.argmax([values == values.round(n) for n in range(10)] + [values == values], axis=0)
    rounding = 0.51 * 10.0**-places if statistic in ("mean", "std", "var", "sum", "all") else 0
    # Rounding excuses little where the whole column spans only a few steps.
    rounding = np.minimum(rounding, np.inf if statistic == "sum" else (rows[4] - rows[3]) / 10)
    gaps = [np.abs(values - expected) for expected in _expected(statistic, rows)]
    return np.fmin.reduce(gaps) <= rounding + 1e-5 * np.abs(values)
