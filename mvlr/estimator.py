"""`fit` as a scikit-learn estimator. This needs the extra `sklearn`."""

from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np

from mvlr.arrays import Array
from mvlr.fitting import fit
from mvlr.language import _
from mvlr.tables.names import parted
from mvlr.tables.options import options_of
from mvlr.tables.readers.frames import Arrays
from mvlr.tables.terms import INTERCEPT, name_of, parse

try:
    from sklearn.base import BaseEstimator, RegressorMixin
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    message = _(
        'The estimator needs scikit-learn 1.6 or later, which the extra "sklearn" installs.'
    )
    raise ImportError(message) from error


class Regressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Linear regression for pipelines, grid searches and cross-validation.

    It needs scikit-learn, which the extra `sklearn` installs, and keeps its rules: `X` holds
    numbers and no gaps, and rows are paired by position. So encode and impute in earlier steps, or
    use [`fit`][mvlr.fit], which takes a table as it is.

    Args:
        fit_intercept: Whether to fit a constant term.
        solver: `"exact"` or `"gd"`.
        features: Terms, as for `fit`. An array's columns are named x1, x2, ….
        cv: The number of folds, as for `fit`.
        penalty: `"ridge"`, `"lasso"` or None.
        strength: The penalty's strength. By default, cross-validation chooses it.
        robust: Whether `model_` has HC3 standard errors.

    Attributes:
        coef_: One coefficient for each column of `X`, or for each of the `features`; 0 for a
            constant or redundant one.
        intercept_: The constant term, or 0.
        model_: The [`Model`][mvlr.Model], with its standard errors and notes.

    Examples:
        >>> Regressor().fit([[1], [2], [3]], [3, 5, 7]).predict([[4]])
        array([9.])
    """

    def __init__(
        self,
        fit_intercept: bool = True,
        solver: Literal["exact", "gd"] = "exact",
        *,
        features: Sequence[str] | None = None,
        cv: int | None = None,
        penalty: Literal["ridge", "lasso"] | None = None,
        strength: float | None = None,
        robust: bool = False,
    ) -> None:
        self.fit_intercept = fit_intercept
        self.solver = solver
        self.features = features
        self.cv = cv
        self.penalty = penalty
        self.strength = strength
        self.robust = robust

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Fit the model and return this estimator. The rows of a group are held out together."""
        X, y = validate_data(self, X, y, y_numeric=True, ensure_min_samples=2)
        table = Arrays(
            X, y.astype(np.float64, copy=False), tuple(getattr(self, "feature_names_in_", ()))
        )
        options = self.get_params()
        options |= {
            "intercept": options.pop("fit_intercept"),
            "groups": groups if groups is None else np.asarray(groups),
        }
        self.model_ = model = fit(table, **options)
        known = dict(zip(model.terms, model.theta.tolist(), strict=True))
        self.intercept_ = known.pop(INTERCEPT, 0.0)
        slopes = {term.name: theta for term, theta in known.items()}
        names = table.names[:-1]
        if self.features is not None:
            asked = parted(options_of({"features": self.features}).features or (), table.names)
            names = tuple(name_of(parse(text, table.names)) for text in asked)
        self.coef_ = np.array([slopes.get(name, 0.0) for name in names])
        return self

    def predict(self, X: Any) -> Array:
        """Predict one value for each row."""
        check_is_fitted(self)
        X = validate_data(self, X, reset=False)
        return np.concatenate([batch.values for batch in self.model_.predict_batches(X)])
