"""A table to fit. Choose from the first batch, check every batch, and start again if need be."""

import functools
import operator
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np

from mvlr.errors import MvlrError
from mvlr.language import _, ngettext
from mvlr.tables import captions, labels, roles, totals
from mvlr.tables.cells import are_rounded
from mvlr.tables.chunks import Chunk
from mvlr.tables.columns import Column
from mvlr.tables.doubts import Answer, Context, Doubt, ambiguous, place
from mvlr.tables.evidence import AMOUNTS, Evidence, Seen
from mvlr.tables.flaws import stray
from mvlr.tables.options import Options
from mvlr.tables.passes import FEW_GROUPS, Outcome, Pass, Watch
from mvlr.tables.readers.base import Reader
from mvlr.tables.request import request_of, schema_of
from mvlr.tables.terms import Factor
from mvlr.tables.ways import proven_ways

T = TypeVar("T")
RESPELLED = {"point", "comma", "thousandths", "date"}  # in bulk, which forgets how it was written
NO_ROWS = np.empty(0, np.intp)


class Table:
    """A reader, and all that has been decided about its rows and columns.

    Attributes:
        schema: How the rows become terms.
        columns: Every column that was looked at, used or not.
        empty: The columns that proved mostly empty, as they are to be left out.
        centred: Whether powers are taken about a centre, which keeps the digits of those of a year.
    """

    def __init__(self, reader: Reader, target: str | None, options: Options, centred: bool) -> None:
        self.reader, self.options, self.centred = reader, options, centred
        self.request = request = request_of(reader.names, target, options, reader.bare)
        self.context = Context(options, reader.separator, reader.in_text)
        self.empty: dict[str, Column] = {}
        self.evidence: dict[str, Evidence] = {}
        self.schema, self.columns = request.plain, request.plain.columns
        self.groups: Column | None = None
        self.doubts: list[Doubt] = []
        self.suspects: dict[captions.Suspect, int] | None = None
        self.strays: dict[str, dict[str, Seen]] = {}
        used = request.used
        if request.groups and request.groups not in used:
            used += (request.groups,)
        margin = () if reader.bare or options.totals == "keep" else reader.names[: captions.MARGIN]
        self.watch = Watch(reader.places, used, request.hinted, request.missing, margin, NO_ROWS)
        if reader.file:
            reader.wanted = sorted({reader.places[name] for name in (*used, *margin)})
        self._look()

    def settle(self, each: Callable[[Chunk], T], merge: Callable[[T, T], T]) -> T:
        """Make passes until one confirms the choices that it was made with."""
        while True:
            before = self._choices()
            outcome = self._pass(each, merge, checks=not self.reader.first.last)
            if not self.reader.first.last:
                changed = self._revise(outcome.evidence)
                if outcome.has_captions:
                    changed |= self.audit()
                if changed or before != self._choices():
                    continue
            self.strays = outcome.strays
            if isinstance(outcome.result, MvlrError):
                self.ask([])  # A doubt may be the cause.
                raise outcome.result
            return outcome.result

    def reduce(self, each: Callable[[Chunk], T], merge: Callable[[T, T], T]) -> T:
        """Make one more pass: turn each chunk into something small, and merge those."""
        result = self._pass(each, merge, checks=False).result
        if isinstance(result, MvlrError):
            raise result
        return result

    def audit(self) -> bool:
        """Look for rows of totals, once; true if some are now skipped."""
        if self.suspects is not None or self.options.totals == "keep":
            return False
        self.suspects = {}
        if self._widen():
            self._look()
        numbers = [column for column in self.columns.values() if column.kind == "number"]
        each = functools.partial(totals.ledger, numbers, self.watch.places, self.watch.margin)
        found = totals.verdicts(self.reader.reduce(each, operator.add)) if numbers else {}
        # Where a column is declared to hold labels, only proof makes a caption of one.
        self.suspects = {
            suspect: verdict
            for suspect, verdict in found.items()
            if verdict == totals.PROVEN or suspect.column not in self.request.labels
        }
        if self.suspects:
            self.watch = self.watch._replace(skipped=np.array([s.row for s in self.suspects]))
            self._look()
        return bool(self.suspects)

    def leave_out(self, columns: list[Column]) -> None:
        """Do without columns that proved mostly empty."""
        self.empty |= {column.name: column for column in columns}
        self._revise(self.evidence)

    def ask(self, more: list[Doubt]) -> None:
        """Raise all the doubts that remain, in one error."""
        doubts = [*self.reader.doubts, *self._row_doubts(), *self.doubts]
        if self.columns[target := self.request.target].kind in ("label", "date"):
            # The other doubts would be about another fit.
            wrong = roles.wrong_target(target, self.columns, self.evidence[target])
            doubts, more, self.strays = [*self.reader.doubts, wrong], [], {}
        for name, cells in self.strays.items():
            distinct = self.evidence[name].distinct if name in self.evidence else 0
            seen = list(cells.values())
            doubts.append(stray(self.columns[name], seen, distinct, self.context))
        if doubts := doubts + more:
            raise ambiguous(doubts, self.options._asdict(), self.request.allows)
        for name in self.request.baseline:
            column = self.schema.columns.get(name)
            if not (column and column.labels):
                message = _(
                    "{column!r} is no column of labels among the features, so it has no baseline.",
                    column=name,
                )
                raise MvlrError(message)
            column.baseline_among(column.labels)

    def notes(self) -> list[str]:
        """What a reader should know of how the table was read."""
        notes = list(self.reader.notes)
        if self.suspects:
            note = ngettext(
                "Left out {count:,} row of totals or other statistics, on {place}. To keep it, use "
                "{option}.",
                "Left out {count:,} rows of totals or other statistics, on {place}. To keep them, "
                "use {option}.",
                len(self.suspects),
                place=place([each.line for each in self.suspects], self.reader.in_text),
                option={"totals": "keep"},
            )
            notes.append(note)
        if self.schema is self.request.plain:
            return notes
        columns = self.schema.columns.values()
        notes += [column.left_out for column in columns if column.left_out]
        labelled = [column for column in columns if column.kind == "label" and not column.left_out]
        return [*notes, *labels.remarks(labelled, self.evidence, self.request.labels)]

    def _pass(
        self, each: Callable[[Chunk], T], merge: Callable[[T, T], T], checks: bool
    ) -> Outcome:
        one = Pass(self.watch, self.schema, self.groups, each, merge, checks)
        return self.reader.reduce(one.work, one.merge)

    def _look(self) -> None:
        """Choose from the first batch, which is often the whole table."""
        batch = self.reader.first.without(self.watch.skipped)
        if batch.arrays and not self.request.hinted:
            evidence = dict.fromkeys(self.watch.columns, AMOUNTS)
        else:
            evidence = self.watch.evidence(batch)
        if self._revise(evidence):
            self._look()
        elif batch.last and (self.watch.margin or batch.index) and self.watch.has_captions(batch):
            self.audit()

    def _revise(self, evidence: dict[str, Evidence]) -> bool:
        """Choose again; true if the evidence must be gathered anew before it can be trusted."""
        request, self.evidence = self.request, evidence
        if (
            not (request.hinted or self.empty or request.plain.recipes)
            and all(each is AMOUNTS for each in evidence.values())
            and len(evidence) == len(request.used)
        ):
            self.schema, self.columns, self.doubts = request.plain, request.plain.columns, []
            return False
        columns, self.doubts = roles.choose(request, evidence, self.context, self.reader.bare)
        self.columns = columns | self.empty
        used = {name: self.columns[name] for name in request.used}
        self.schema = schema_of(request.features, used, self._centres(used))
        if name := request.groups:
            groups = Column(name, "label", missing=request.missing.get(name, ()))
            groups = labels.with_labels(groups, evidence[name], as_written=False)
            self.groups = groups if len(groups.labels) <= FEW_GROUPS else groups._replace(labels=())
        indicators = sum(len(column.labels) for column in used.values() if not column.left_out)
        self.reader.width = len(self.schema.terms) + indicators

        labelled = {name for name, column in columns.items() if column.kind == "label"}
        self.watch = self.watch._replace(labelled=self.watch.labelled | labelled)
        # Labels need their spelling, and so do numbers where the columns prove both marks.
        spelled = set(columns) if proven_ways(columns, evidence) >= {".", ","} else labelled
        named = labelled | {request.groups} if request.groups else labelled
        lossy = {name for name in spelled if evidence[name].types & RESPELLED}
        lossy |= {name for name in named if are_rounded(evidence[name].numbers)}
        changed = self.reader.keep_spelling({self.watch.places[name] for name in lossy})
        marked = any(each.has_ways for each in evidence.values())
        return (marked and self._widen()) or changed

    def _widen(self) -> bool:
        """Watch the unused columns too, as a decimal mark or a total shows in all; true if new."""
        before, self.watch = self.watch, self.watch._replace(columns=self.reader.names)
        return len(before.columns) < len(self.reader.names)

    def _choices(self) -> Any:
        """All that a chunk depends on. A label that turns up late is simply added."""
        if self.reader.first.last:
            return None
        columns = [column._replace(labels=()) for column in self.schema.columns.values()]
        return columns, self.schema.terms, self.groups

    def _centres(self, columns: Mapping[str, Column]) -> dict[Factor, float]:
        """For each whole power that comes with all the lower ones, a value amid its column."""
        singles = {feature[0] for feature in self.request.features[:-1] if len(feature) == 1}
        centres = {}
        for factor in singles if self.centred else ():
            lower = {factor._replace(power=k) for k in range(1, int(factor.power))}
            column = columns[factor.column]
            if lower and lower <= singles and factor.power % 1 == 0 and column.kind != "label":
                cells = self.reader.first.cells(self.watch.places[factor.column])
                with np.errstate(all="ignore"):
                    values = factor._replace(power=1).of(column.numbers(cells)[0][:10_000], column)
                values = np.sort(values[np.isfinite(values)])
                if len(values) and values[-1] - values[0] < abs(values[len(values) // 2]):
                    centres[factor] = float(values[len(values) // 2])
        return centres

    def _row_doubts(self) -> list[Doubt]:
        if not self.suspects or self.options.totals == "drop":
            return []
        doubts: dict[str, Doubt] = {}
        drop = Answer(_("Leave such rows out"), {"totals": "drop"})
        for suspect in (s for s, verdict in self.suspects.items() if verdict == totals.DOUBTFUL):
            keep = Answer(_("All rows are data"), {"totals": "keep"})
            if suspect.column:
                keep = Answer(_("It is a label like the others"), {"labels": [suspect.column]})
            where = place([suspect.line], self.reader.in_text)
            if suspect.text:
                finding = _(
                    "On {place}, {caption!r} suggests a row of totals or other statistics, but "
                    "its numbers do not prove it.",
                    place=where,
                    caption=suspect.text,
                )
            else:
                finding = _("The numbers on {place} may be the sums of all others.", place=where)
            # A word that is a label in row after row is more likely an answer than a caption.
            recurs = sum(each.text == suspect.text for each in self.suspects) > 2
            answers = [keep, drop] if recurs else [drop, keep]
            doubts.setdefault(suspect.text, Doubt(finding, answers))
        return list(doubts.values())
