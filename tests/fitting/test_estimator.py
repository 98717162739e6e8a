"""The scikit-learn estimator."""

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from sklearn.datasets import make_regression
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.utils.estimator_checks import parametrize_with_checks

from mvlr.estimator import Regressor


@parametrize_with_checks([Regressor(), Regressor(solver="gd"), Regressor(penalty="lasso")])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_in_a_pipeline_under_cross_validation():
    X, y = make_regression(80, 3, noise=30, random_state=0)
    ours, theirs = (
        cross_val_score(make_pipeline(PolynomialFeatures(2), last), X, y)
        for last in (Regressor(), LinearRegression())
    )
    assert_allclose(ours, theirs, rtol=1e-9)


def test_a_column_left_out_has_coefficient_zero():
    X = np.array([[1, 1, 2], [1, 2, 4], [1, 3, 6], [1, 4, 8]])
    fitted = Regressor().fit(X, [3, 5, 7, 9])
    assert_allclose([fitted.intercept_, *fitted.coef_], [1, 0, 2, 0])
    fitted = Regressor(fit_intercept=False).fit(X, [3, 5, 7, 9])
    assert_allclose([fitted.intercept_, *fitted.coef_], [0, 1, 2, 0])


def test_rows_are_paired_by_position_as_scikit_learn_does():
    X, y = pd.DataFrame({"x": [1, 2, 3, 4]}), pd.Series([3, 5, 7, 9], index=[2, 0, 3, 1])
    fitted = Regressor().fit(X, y)
    assert_allclose([fitted.intercept_, *fitted.coef_], [1, 2])
    assert fitted.model_.names == ("intercept", "x")


def test_terms_and_groups():
    X = pd.DataFrame({"y": [1, 2, 3, 4, 5, 6], "z": [2, 1, 2, 7, 1, 8]})
    fitted = Regressor(features=["y^2", "log(z)"]).fit(
        X, 1 + 2 * X.y**2 + 3 * np.log(X.z), groups=list("aabbcc")
    )
    assert_allclose([fitted.intercept_, *fitted.coef_], [1, 2, 3])
    assert_allclose(fitted.predict(X[:1]), [3 + 3 * np.log(2)])
    assert fitted.model_.cv_rmse < 1e-9
    assert_allclose(Regressor(features=["z", "y"]).fit(X, 2 * X.y + 3 * X.z).coef_, [3, 2])


def test_features_are_named_as_for_fit():
    X = pd.DataFrame({"intercept": 1, "a": [1, 2, 3, 4], "b": [2, 1, 5, 3]})
    assert_allclose(Regressor(features="log(a)").fit(X, 2 * np.log(X.a)).coef_, [2])
    fitted = Regressor(features=["b,a", "intercept"]).fit(X, 5 + 2 * X.a + 3 * X.b)
    assert_allclose([fitted.intercept_, *fitted.coef_], [5, 3, 2, 0])
