"""Cross-validation, and the penalties that it chooses among, from one summary for each fold."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mvlr.arrays import Array
from mvlr.solvers.descent import deviations, scaled_rows
from mvlr.solvers.design import EPS, Design
from mvlr.solvers.lasso import lasso, lasso_paths
from mvlr.summary.triangles import invert, row_squares, triangle

STRENGTHS = 100
UNSEEN = 1e-9  # A direction with a smaller share of its squares in the training rows is not there.


class Path(NamedTuple):
    """How a penalised fit changes with the strength.

    Attributes:
        strengths: The strengths tried, the greatest first.
        thetas: For each, the coefficients of the scaled features.
        cv_rmse: For each, the error on held-out rows.
    """

    strengths: Array
    thetas: Array
    cv_rmse: Array


def held_out_squares(design: Design, inverse: Array, folds: list[Array]) -> float:
    """The sum of squared errors when each fold's rows are predicted by least squares on the rest.

    In the coordinates that `inverse` gives, the whole table's columns are at right angles, so no
    digits are lost. Where the rest cannot settle the coefficients, as for a label that only the
    fold has, they are the smallest after scaling, as a faint ridge penalty would make them.
    """
    theta, total, first = inverse @ design.R[:-1, -1], 0.0, int(design.intercept)
    for rows in folds:
        # The rest has the Gram matrix I − WᵀW, and this is the same problem at the fold's size.
        W = rows[:, :-1] @ inverse
        shares, U = np.linalg.eigh(W @ W.T)
        errors, unseen = (rows[:, -1] - rows[:, :-1] @ theta) @ U, 1 - shares <= UNSEEN
        errors[~unseen] /= 1 - shares[~unseen]
        if unseen.any():
            pulls = (inverse @ (W.T @ U) * design.spread[:-1, np.newaxis])[first:]
            scaled = (theta * design.spread[:-1])[first:] - pulls[:, ~unseen] @ errors[~unseen]
            errors[unseen] += np.linalg.lstsq(pulls[:, unseen], scaled)[0]
        total += float(errors @ errors)
    return total


def validated_path(design: Design, folds: list[Array], penalty: str, given: float | None) -> Path:
    """Try many strengths, and the given one. Each fold's training rows are scaled on their own."""
    s, means = deviations(design), design.R[0] / design.R[0, 0]
    means[0], scale = 0, np.append(1, s)
    folds = [(rows - rows[:, :1] * means) / scale for rows in folds]
    sums = _of_training([rows[:, 0] @ rows for rows in folds])
    counts, centres = sums[:, :1], sums[:, 1:] / sums[:, :1]
    # Each column's sum of products with itself and with the target, about their means.
    squares = _of_training([row_squares(rows.T[1:]) for rows in folds]) - sums[:, 1:] * centres
    b = _of_training([rows[:, -1] @ rows[:, 1:] for rows in folds]) - sums[:, -1:] * centres
    squares = np.where(squares > UNSEEN * design.rows, squares, np.inf)
    scales = np.sqrt((counts - 1) / squares[:, :-1])
    b = b[:, :-1] * scales

    y_unit = float(s[-1] * design.unit[-1])
    if penalty == "ridge":  # Curvatures average m − 1, so these run from all penalty to none.
        unit, strengths = 1.0, design.rows * np.geomspace(1e3, 1e-7, STRENGTHS)
    else:  # The first is the least that leaves every coefficient at zero.
        least = 1e-4 if design.rows > b.shape[1] else 1e-3
        unit, strengths = y_unit, (np.abs(b[-1]).max() or 1) * np.geomspace(1, least, STRENGTHS)
    strengths = np.sort(np.append(strengths * unit, [given] if given else []))[::-1]
    if penalty == "ridge" and _is_wide(design):
        thetas = np.array(list(_wide_ridge_paths(folds, centres, scales, strengths)))
    else:
        G = _of_training([rows.T[1:-1] @ rows[:, 1:-1] for rows in folds])
        G -= sums[:, 1:-1, np.newaxis] * centres[:, np.newaxis, :-1]
        G *= scales[:, np.newaxis] * scales[..., np.newaxis]
        if penalty == "ridge":
            thetas = _ridge_paths(G, b, strengths)
        else:
            thetas = lasso_paths(G, b, strengths / unit, counts.round() - 1)

    total = np.zeros(len(strengths))
    for rows, theta, scale, centre in zip(folds, thetas, scales, centres, strict=False):
        rows = _centred(rows, centre)
        total += (((theta * scale) @ rows[:, :-1].T - rows[:, -1]) ** 2).sum(axis=1)
    return Path(strengths, thetas[-1] * y_unit, np.sqrt(total / design.rows) * y_unit)


def penalised(design: Design, penalty: str, strength: float, path: Path) -> Array:
    """The coefficients of the scaled table. QR restores the digits that the path's squares lost."""
    if penalty == "ridge" and not _is_wide(design):  # A wide table's path squared nothing.
        R = triangle(scaled_rows(design, strength))[: len(design.terms) - 2]
        return invert(R[:, :-1]) @ R[:, -1]
    unit = deviations(design)[-1] * design.unit[-1]
    on_path = path.thetas[np.flatnonzero(path.strengths == strength)[0]] / unit
    return on_path if penalty == "ridge" else lasso(scaled_rows(design), strength / unit, on_path)


def _of_training(parts: list[Array]) -> Array:
    """Sums over all the folds but one, for each in turn, and lastly over all."""
    table = np.array([*parts, 0 * parts[0]])
    return np.subtract(table.sum(axis=0), table, out=table)


def _centred(rows: Array, centre: Array) -> Array:
    return rows[:, 1:] - rows[:, :1] * centre


def _is_wide(design: Design) -> bool:
    return 2 * design.rows < len(design.terms)


def _wide_ridge_paths(
    folds: list[Array], centres: Array, scales: Array, strengths: Array
) -> Iterator[Array]:
    """A few rows give curvature to only as many directions, and the rest need not be found."""
    for k, (centre, scale) in enumerate(zip(centres, scales, strict=True)):
        rows = _centred(np.vstack(folds[:k] + folds[k + 1 :]), centre)
        V, d, Ut = np.linalg.svd((rows[:, :-1] * scale).T, full_matrices=False)
        d[d < 10 * EPS * d[0]] = 0  # Centring leaves a direction that is only rounding.
        yield d * (Ut @ rows[:, -1]) / (d**2 + strengths[:, np.newaxis]) @ V.T


def _ridge_paths(G: Array, b: Array, strengths: Array) -> Array:
    """Along each eigenvector, the penalty simply adds to the curvature."""
    curvatures, V = np.linalg.eigh(G)
    steeper = np.maximum(curvatures, 0)[:, np.newaxis] + strengths[:, np.newaxis]
    return (b[:, np.newaxis] @ V) / steeper @ V.mT
