"""The one place that joins the steps: table → summary → θ → model."""

import contextlib
import math
import operator
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np

from mvlr.diagnostics import Study
from mvlr.errors import MvlrError
from mvlr.language import _, sentences
from mvlr.method import Method, check_folds
from mvlr.model import Model
from mvlr.outcome import Estimate, model_fields
from mvlr.solvers.descent import descend, unscaled
from mvlr.solvers.design import Design, design_of
from mvlr.solvers.exact import from_summary, sensitivity, solution_at, solve
from mvlr.solvers.leverage import LeastSquares
from mvlr.solvers.rank import independent
from mvlr.solvers.units import LowerPowerLeftOutError
from mvlr.solvers.validation import held_out_squares, penalised, validated_path
from mvlr.summary.merging import Summary
from mvlr.summary.scanning import Scan
from mvlr.summary.screening import screened
from mvlr.tables.inputs import open_table
from mvlr.tables.options import options_of
from mvlr.tables.table import Table


def fit(
    data: Any,
    target: Any = None,
    *,
    features: Sequence[str] | None = None,
    intercept: bool = True,
    solver: Literal["exact", "gd"] = "exact",
    baseline: Mapping[str, Any] | None = None,
    cv: int | None = None,
    groups: Any = None,
    penalty: Literal["ridge", "lasso"] | None = None,
    strength: float | None = None,
    robust: bool = False,
    **reading: Any,
) -> Model:
    r"""Fit a linear model to a table as it is: no column of ones, no scaling.

    Labels and true/false columns become indicators, and dates count days. Rows with a missing value
    are dropped. Constant, redundant, mostly empty and identifier-like columns are left out. The
    model's `columns` and `notes` say what happened.

    Args:
        data: An array or list of rows; a pandas, Polars, Arrow or Dask frame; a dict of columns; or
            the path of a CSV, text, Excel or Parquet file. An array's columns are named x1, x2, ….
        target: The values to predict, the name of their column, or `"log(name)"` or
            `"sqrt(name)"`. By default, the last column.
        features: The columns or terms to predict from, as in `["beds", "log(sqft)", "age^2",
            "sqft*type"]`. By default, all the other columns.
        intercept: Whether to fit a constant term.
        solver: `"exact"`, or `"gd"` for gradient descent, which scales the features, picks the
            learning rate, and runs until each feature's coefficient is provably right to 10
            digits or, if it is tiny, to $10^{-12}$ of the largest one after scaling. If it cannot
            get there, it raises.
        baseline: For a column, the label that the others are compared with.
        cv: The number of folds for cross-validation, which gives `model.cv_rmse`. With a penalty
            or groups it is 10 by default.
        groups: A column, or its values. Rows that share a value are held out together.
        penalty: `"ridge"` adds strength$/(2m) \cdot \sum \theta_j^2$ to the cost, and `"lasso"`
            adds strength$/m \cdot \sum |\theta_j|$, over the scaled features.
        strength: The penalty's strength. By default, cross-validation chooses it.
        robust: Whether to use HC3 standard errors, which allow residuals that fan out.
        **reading: How to read the table, where it does not show that itself: `ignore`, `labels`,
            `numbers`, `missing`, `totals`, `encoding`, `separator`, `decimal`, `dates`, `header`,
            `skip` and `sheet`. They mean what the [command line's options](cli.md#reading) do.

    Raises:
        MvlrError: If the table cannot be fitted, or can be read in two ways. The message names the
            cause, and the keywords that settle it.

    Examples:
        >>> model = fit([[50, 1], [80, 3], [100, 2], [130, 4]], [115, 185, 220, 290])
        >>> model.theta.round(9)
        array([10.,  2.,  5.])
        >>> model = fit({"wall": ["brick", "brick", "wood", "wood"], "price": [5, 7, 2, 4]})
        >>> model.names, model.theta.round(9)
        (('intercept', 'wall[wood]'), array([ 6., -3.]))
    """
    method = Method(intercept, solver, penalty, strength, cv, robust).checked(groups is not None)
    options = options_of(reading | {"features": features, "baseline": baseline, "groups": groups})
    opened = open_table(data, target, options)
    # A penalty is on the powers as they are written, and a centre would change it.
    with contextlib.suppress(LowerPowerLeftOutError):
        return _fit(Table(*opened, centred=method.intercept and not method.penalty), method, cv)
    return _fit(Table(*opened, centred=False), method, cv)


def _fit(table: Table, method: Method, asked_folds: int | None) -> Model:
    summary, scan = screened(table, method.cv or 1)
    design = design_of(summary, bool(method.intercept), table.schema.columns)
    if len(design.terms) == 1 + method.intercept:
        reasons = [*table.notes(), *(relation.note for relation in design.relations)]
        raise MvlrError(sentences([_("No column is left to predict from."), *reasons]))
    if method.cv:
        filled = sum(fold.rows > 0 for fold in scan.folds)
        too_many = asked_folds and (table.groups or summary.rows < asked_folds)
        check_folds(method.cv, filled, len(design.terms) - 1, bool(too_many))
    if method.penalty:
        estimate = _penalised(summary, scan, design, method)
    else:
        estimate = _least_squares(table, summary, scan, design, method)
    estimate.study.search(table)
    return Model(**model_fields(table, summary, method, estimate))


def _least_squares(
    table: Table, summary: Summary, scan: Scan, design: Design, method: Method
) -> Estimate:
    design, inverse = independent(design, scan.sample)
    sensitive = sensitivity(design, inverse)
    solution = solve(design, sensitive, summary.squared, table)
    alpha, costs = None, np.empty(0)
    if method.solver == "gd":
        theta, alpha, costs = descend(design, 0)
        solution = solution_at(design, unscaled(design, theta), solution.residual)
    plain, scatter, cv_rmse = LeastSquares(design, inverse, solution), None, None
    if method.robust:
        scatter = table.reduce(plain.scatter, operator.add)
    if method.cv:
        squares = held_out_squares(design, inverse, design.rows_of(scan.folds, summary.terms))
        cv_rmse = math.sqrt(squares / design.rows) * float(design.unit[-1])
    study = Study(design, solution, scan.sample, plain)
    return Estimate(study, alpha, costs, cv_rmse, sensitive, scatter)


def _penalised(summary: Summary, scan: Scan, design: Design, method: Method) -> Estimate:
    penalty, folds = str(method.penalty), design.rows_of(scan.folds, summary.terms)
    path = validated_path(design, folds, penalty, method.strength)
    strength = float(method.strength or path.strengths[path.cv_rmse.argmin()])
    cv_rmse = float(path.cv_rmse[path.strengths == strength][0])
    if method.solver == "gd":
        scaled, alpha, costs = descend(design, strength)
    else:
        scaled, alpha, costs = penalised(design, penalty, strength, path), None, np.empty(0)
    theta = unscaled(design, scaled)
    residual = float(np.linalg.norm(design.R[:, :-1] @ theta - design.R[:, -1]))
    solution, plain = solution_at(design, theta, residual), None
    if design.rows > 2 * len(theta):  # Least squares shows a misread row best.
        unpenalised, inverse = independent(design, scan.sample)
        plain = LeastSquares(unpenalised, inverse, from_summary(unpenalised, inverse))
    study = Study(design, solution, scan.sample, plain)
    return Estimate(study, alpha, costs, cv_rmse, strength=strength, path=path)
