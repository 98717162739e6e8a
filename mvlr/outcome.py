"""Put what the solvers found into the table's own units, and say what a reader should know."""

import functools
import math
from typing import Any, NamedTuple

import numpy as np

from mvlr.arrays import Array
from mvlr.diagnostics import Findings, Study, is_exact
from mvlr.language import _
from mvlr.method import Method
from mvlr.prediction import Plane
from mvlr.solvers.design import EPS, Design
from mvlr.solvers.exact import Sensitivity
from mvlr.solvers.units import Units
from mvlr.solvers.validation import Path
from mvlr.summary.merging import Summary
from mvlr.summary.screening import dropped_note
from mvlr.tables.new_rows import Reading
from mvlr.tables.schema import Schema
from mvlr.tables.table import Table


class Estimate(NamedTuple):
    """What a solver found. Least squares has a sensitivity, and a penalised fit a strength."""

    study: Study
    alpha: float | None
    costs: Array
    cv_rmse: float | None
    sensitive: Sensitivity | None = None
    scatter: Array | None = None
    strength: float | None = None
    path: Path | None = None


@np.errstate(over="ignore", invalid="ignore", under="ignore", divide="ignore")
def model_fields(
    table: Table, summary: Summary, method: Method, estimate: Estimate
) -> dict[str, Any]:
    """The fields of the model."""
    design, solution = estimate.study.design, estimate.study.solution
    units, unit, m = Units(design, table.schema), float(design.unit[-1]), design.rows
    theta, slopes = units.theta(solution), solution.theta * (unit / design.unit[:-1])
    height = float(design.origin[-1])
    if design.intercept:
        height, slopes[0] = height + float(slopes[0]), 0
    stderr, vif, root, wald = _errors(estimate, units)
    vectors = design.origin[:-1], design.low[:-1], design.high[:-1], design.unit[:-1]
    notes = table.notes() + ([dropped_note(table, summary)] if summary.dropped else [])
    schema = _as_fitted(table, summary, design)
    inputs = table.request.used[:-1]
    if table.reader.bare:  # A row of an array keeps the columns that were not asked for.
        inputs = table.reader.names[: table.reader.places[table.request.target]]
    return {
        "target": design.terms[-1].column,
        "terms": design.terms[:-1],
        "theta": theta,
        "stderr": stderr,
        "vif": vif,
        "rows": m,
        "dropped": summary.dropped,
        "rmse": solution.residual / math.sqrt(m) * unit,
        "null_rmse": float(design.spread[-1]) / math.sqrt(m) * unit,
        "baselines": {
            c.name: c.baseline for c in schema.columns.values() if c.baseline is not None
        },
        "solver": method.solver,
        "alpha": estimate.alpha,
        "costs": estimate.costs,
        "cv": method.cv,
        "cv_rmse": estimate.cv_rmse,
        "penalty": method.penalty,
        "strength": estimate.strength,
        "path": estimate.path,
        "robust": bool(method.robust),
        "_wald": wald,
        "_reading": Reading(schema, inputs, table.reader.names, table.reader.named),
        "_relations": design.relations,
        "_plane": Plane(height, slopes, *vectors, root),
        "_findings": functools.partial(_findings, notes, schema, method, estimate, vif),
        "_study": estimate.study,
        "_file": table.reader.file,
    }


def _errors(estimate: Estimate, units: Units) -> tuple[Array, Array, Array, float | None]:
    """Standard errors, VIF, a root of the covariance for a unit residual, and a robust F."""
    design, solution, sensitive = estimate.study.design, estimate.study.solution, estimate.sensitive
    first, dof = int(design.intercept), design.rows - len(solution.theta)
    if sensitive is None:
        unknown = np.full(len(solution.theta), np.nan)
        return unknown, unknown, np.empty((0, 0)), None
    sigma = solution.residual / math.sqrt(dof) if dof else math.nan
    root, vif, wald = sensitive.inverse, sensitive.vif.copy(), None
    stderr = sensitive.unit_stderr * units.ratio
    if units.powers:
        stderr = np.linalg.norm(units.directions(root), axis=1)
        vif = (stderr * units.spread()) ** 2
    if estimate.scatter is not None and sigma > 0:
        S, z = estimate.scatter / sigma**2, design.R[first:-1, -1] / sigma
        # Rows that are fitted exactly can make it singular, which a trace on the diagonal mends.
        S += np.diag(S.diagonal() * (50 * EPS * len(S)) + EPS**2)
        root = root @ np.linalg.cholesky(S)
        stderr = np.hypot.reduce(units.directions(root), axis=1)
        wald = float(z @ np.linalg.solve(S[first:, first:], z)) / len(z)
    vif[:first] = math.nan
    return stderr * sigma, vif, root, wald


def _as_fitted(table: Table, summary: Summary, design: Design) -> Schema:
    """The schema with each column's gaps, baseline and known labels, or why it was left out."""
    schema = table.schema
    has_news = summary.dropped or design.relations or schema.recipes
    if schema is table.request.plain and not has_news:
        return schema
    terms = tuple(term for term in schema.terms if term.kind != "source")
    kept = {name for term in design.terms for name in schema.sources(term)}
    reasons = {name: each.note for each in design.relations for name in schema.sources(each.term)}
    labels: dict[str, list[str]] = {}
    for term in summary.terms[1:]:
        labels.setdefault(term.column, []).append(term.label)
    columns = {}
    for name, column in schema.columns.items():
        own = [term for term in terms if name in schema.sources(term)] if schema.recipes else []
        if column.left_out:  # Its labels may be people's names, and the model has no use for them.
            columns[name] = column._replace(labels=(), spellings=())
            continue
        positions = [term.position for term in own] or [table.request.used.index(name)]
        gaps = min(summary.missing.get(position, 0) for position in positions)
        baseline = design.baselines.get(name)
        if column.kind == "label" and name in labels:
            column = column._replace(labels=tuple(labels[name]))
        elif column.kind == "label" and len(own) < len(column.labels):  # It is in products alone.
            baseline = column.baseline_among(column.labels)
        left_out = "" if name in kept else reasons.get(name, "")
        columns[name] = column._replace(gaps=gaps, baseline=baseline, left_out=left_out)
    return Schema(columns, terms, schema.recipes)


def _findings(
    notes: list[str], schema: Schema, method: Method, estimate: Estimate, vif: Array
) -> Findings:
    study = estimate.study
    design = study.design
    notes = [*notes, *(relation.note for relation in design.relations), *_cautions(estimate, vif)]
    with np.errstate(all="ignore"):
        if not (method.robust or method.penalty) and study.fans_out():
            note = _(
                "The residuals fan out, so the standard errors, p values and intervals are "
                "unreliable. For errors that allow this, use {option}.",
                option={"robust": True},
            )
            notes.append(note)
        notes += study.deciding_rows(study.plain and Units(study.plain.design, schema))
        features = ["*".join(dict.fromkeys(schema.sources(term))) for term in design.terms[:-1]]
        held_out = study.held_out() if estimate.cv_rmse is None else estimate.cv_rmse
        return Findings(held_out, study.swings(features), notes)


def _cautions(estimate: Estimate, vif: Array) -> list[str]:
    """What a reader needs in order not to misread the statistics."""
    design, solution, notes = estimate.study.design, estimate.study.solution, []
    if estimate.strength:
        note = _(
            "A penalty pulls the coefficients towards zero on purpose, so the usual standard "
            "errors and p values would mislead, and there are none. Judge it by the held-out error."
        )
        return [note]
    if design.rows == len(solution.theta):
        note = _(
            "There are as many coefficients as rows, so any values would fit perfectly, and there "
            "are no standard errors. Add rows."
        )
        notes.append(note)
    elif design.low[-1] == design.high[-1] and is_exact(design, solution):
        notes.append(
            _("The target is constant, so standard errors, t and p reflect only rounding.")
        )
    elif is_exact(design, solution):
        notes.append(_("The fit is exact, so standard errors, t and p reflect only rounding."))
    if not design.intercept:
        notes.append(
            _("Without an intercept, R² and VIF are measured from zero, not from the mean.")
        )
    elif names := [design.terms[j].name for j in np.flatnonzero(vif > 1e3)]:
        note = _(
            "Other columns nearly determine {names!r} (VIF above 1,000), so it is hard to tell "
            "their effects apart.",
            names=names,
        )
        notes.append(note)
    return notes
