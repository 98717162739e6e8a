"""Cross-validation, ridge and the lasso, against scikit-learn and the conditions for a minimum."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.model_selection import LeaveOneGroupOut, LeaveOneOut, cross_val_predict

import mvlr


def table(m=80, n=6, seed=0):
    rng = np.random.default_rng(seed)
    X = (rng.normal(size=(m, n)) + rng.normal(size=(m, 1))) * rng.uniform(0.1, 30, n) + 100
    return X, X[:, :3] @ [0.3, -0.2, 0.1] + rng.normal(size=m)


def peer(X, y, penalty, strength):
    """scikit-learn's answer on the scaled features, in the table's units."""
    mean, s = X.mean(axis=0), X.std(axis=0, ddof=1)
    model = (
        Ridge(strength)
        if penalty == "ridge"
        else Lasso(strength / len(y), tol=1e-13, max_iter=10**6)
    )
    slopes = model.fit((X - mean) / s, y).coef_ / s
    return np.append(y.mean() - mean @ slopes, slopes)


def rmse(errors):
    return np.sqrt(np.mean(errors**2))


@pytest.mark.parametrize("intercept", [True, False])
def test_as_many_folds_as_rows_leave_one_out(intercept):
    X, y = table(30)
    held_out = cross_val_predict(LinearRegression(fit_intercept=intercept), X, y, cv=LeaveOneOut())
    assert mvlr.fit(X, y, cv=30, intercept=intercept).cv_rmse == pytest.approx(rmse(held_out - y))
    plain = mvlr.fit(X, y, intercept=intercept)
    assert (plain.cv_rmse, plain.held_out_rmse) == (None, pytest.approx(rmse(held_out - y)))


@pytest.mark.parametrize("batch", [None, 9])
def test_a_group_is_never_split(in_batches, batch):
    X, y = table()
    groups, wall = np.arange(80) // 16, np.array(list("pqr"))[np.arange(80) % 3]
    frame = pd.DataFrame(X).assign(wall=wall, recipe=groups, y=y)
    model = mvlr.fit(in_batches(frame, batch), cv=5, groups="recipe")
    A = np.column_stack([X, wall == "q", wall == "r"])
    held_out = cross_val_predict(LinearRegression(), A, y, groups=groups, cv=LeaveOneGroupOut())
    assert model.cv_rmse == pytest.approx(rmse(held_out - y))
    assert_allclose(model.theta, mvlr.fit(A, y).theta)
    assert mvlr.fit(A, y, groups=groups).cv_rmse == pytest.approx(model.cv_rmse)


def test_a_label_that_training_lacks_is_taken_for_the_baseline():
    X, y = table(30, 3)
    wall = np.array(["q", "r", *["p"] * 28])
    A = np.column_stack([X, wall == "q", wall == "r"])
    held_out = cross_val_predict(LinearRegression(), A, y, cv=LeaveOneOut())
    frame = pd.DataFrame(X).assign(wall=wall, y=y)
    for options in {}, {"cv": 30}, {"cv": 30, "penalty": "ridge", "strength": 1e-8}:
        assert mvlr.fit(frame, **options).held_out_rmse == pytest.approx(rmse(held_out - y))
    groups = np.arange(30) // 10
    held_out = cross_val_predict(LinearRegression(), A, y, groups=groups, cv=LeaveOneGroupOut())
    assert mvlr.fit(frame, groups=groups).cv_rmse == pytest.approx(rmse(held_out - y))


def test_a_feature_that_names_the_groups_stays_an_amount():
    X, y = table()
    frame = pd.DataFrame({"year": 2000 + np.arange(80) // 16, "x": X[:, 0], "y": y})
    assert_allclose(
        mvlr.fit(frame, features=["year", "x"], groups="year").theta, mvlr.fit(frame).theta
    )


def test_folds_follow_no_period_or_order_of_the_rows():
    k = np.arange(2000)
    y = 50 * (k % 10) + 50 * (k // 200) + np.random.default_rng(0).normal(size=2000)
    model = mvlr.fit({"cycle": k % 10, "block": k // 200, "y": y}, labels=["cycle", "block"], cv=10)
    assert model.rmse < model.cv_rmse < 1.03 * model.rmse


@pytest.mark.parametrize("options", [{}, {"cv": 10}])
def test_labels_that_occur_once_cannot_be_predicted(options):
    rng = np.random.default_rng(0)
    labels = [f"shop {k}x" for k in rng.integers(1100, size=1303)]
    model = mvlr.fit({"shop": labels, "y": rng.normal(size=1303)}, features=["shop"], **options)
    assert (len(model.theta) > 700, model.r2 > 0.5) == (True, True)
    assert model.held_out_rmse > model.null_rmse
    assert "much worse on rows that it has not seen" in " ".join(str(model).split())


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
@pytest.mark.parametrize("shape", [(80, 6), (20, 45)])
@pytest.mark.parametrize("strength", [0.3, 10, 1e4])
def test_a_given_strength(penalty, shape, strength):
    X, y = table(*shape)
    groups = np.arange(len(y)) % 4
    model = mvlr.fit(X, y, penalty=penalty, strength=strength, groups=groups)
    assert_allclose(model.theta, peer(X, y, penalty, strength), rtol=1e-6, atol=1e-9)
    errors = []
    for held in (groups == k for k in range(4)):
        theta = peer(X[~held], y[~held], penalty, strength)
        errors += [*(theta[0] + X[held] @ theta[1:] - y[held])]
    assert model.cv_rmse == pytest.approx(rmse(np.array(errors)), rel=1e-6)
    assert model.rmse == pytest.approx(rmse(model.predict(X) - y))


@given(
    st.integers(0, 10**6),
    st.sampled_from([5, 12, 40]),
    st.sampled_from([1, 4, 25]),
    st.floats(-5, 2),
)
def test_the_lasso_is_optimal_with_ties_and_copies(seed, m, n, power):
    rng = np.random.default_rng(seed)
    X = rng.integers(2, size=(m, n)) if seed % 2 else rng.normal(size=(m, 1)) ** np.arange(1, n + 1)
    X = np.column_stack([X, X[:, 0], -X[:, :2].sum(axis=1), np.arange(m)])
    X, y = X[:, X.std(axis=0) > 0], rng.integers(4, size=m) + np.arange(m) % 2
    strength = 10**power
    model = mvlr.fit(X, y, penalty="lasso", strength=strength)
    pulls = mvlr.scale(X)[0].T @ (y - model.predict(X)) / strength
    active = model.theta[1:] != 0
    assert_allclose(pulls[active], np.sign(model.theta[1:][active]), atol=1e-3)
    assert (np.abs(pulls) <= 1 + 1e-3).all()


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_cross_validation_chooses_the_strength(penalty):
    X, y = table(40, 30)
    model = mvlr.fit(X, y, penalty=penalty)
    assert (model.cv, model.cv_rmse) == (10, model.path.cv_rmse.min())
    assert model.path.strengths[-1] < model.strength < model.path.strengths[0]
    assert model.cv_rmse < 0.8 * mvlr.fit(X, y, cv=10).cv_rmse
    assert_allclose(model.theta, peer(X, y, penalty, model.strength), rtol=1e-6, atol=1e-9)
    assert np.isnan([*model.stderr, *model.p, model.f, model.adjusted_r2]).all()
    assert "p values would mislead" in model.notes[0]
    with pytest.raises(mvlr.MvlrError, match="no intervals"):
        model.predict(X, "prediction")


@pytest.mark.parametrize("shape", [(80, 6), (20, 45)])
def test_ridge_by_descent(shape):
    X, y = table(*shape)
    model = mvlr.fit(X, y, penalty="ridge", strength=5, solver="gd")
    assert_allclose(model.theta, peer(X, y, "ridge", 5), rtol=1e-8)
    penalty = 5 * np.sum((model.theta[1:] * X.std(axis=0, ddof=1)) ** 2)
    assert model.costs[-1] == pytest.approx(model.rmse**2 / 2 + penalty / (2 * len(y)))


def test_a_penalty_with_labels_gaps_and_a_constant():
    X, y = table()
    wall = np.array(list("pqr"))[np.arange(80) % 3]
    frame = pd.DataFrame(X).assign(wall=wall, one=1, y=np.where(np.arange(80) < 5, np.nan, y))
    A = np.column_stack([X, wall == "q", wall == "r"])
    assert_allclose(
        mvlr.fit(frame, penalty="ridge", strength=3).theta, peer(A[5:], y[5:], "ridge", 3)
    )


def test_a_strength_of_zero_is_least_squares():
    assert_allclose(
        mvlr.fit(*table(), penalty="lasso", strength=0).stderr, mvlr.fit(*table()).stderr
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cv": 1}, "from 2 to 1,000"),
        ({"cv": 2.5}, "from 2 to 1,000"),
        ({"cv": True}, "from 2 to 1,000"),
        ({"cv": 81}, "only 80 of 81 folds"),
        ({"cv": 5, "groups": np.arange(80) % 3}, "only 3 of 5 folds"),
        ({"groups": np.zeros(80)}, "only 1 of 10 folds"),
        ({"groups": [1, 2]}, "each of the 80 rows"),
        ({"penalty": "l2"}, "penalty must be one of"),
        ({"strength": 1}, "needs a penalty"),
        ({"penalty": "ridge", "strength": -1}, "0 or more"),
        ({"penalty": "ridge", "strength": np.nan}, "0 or more"),
        ({"penalty": "ridge", "robust": True}, "cannot be robust"),
        ({"penalty": "ridge", "intercept": False}, "needs the intercept"),
        ({"penalty": "lasso", "solver": "gd"}, "corners"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(mvlr.MvlrError, match=message):
        mvlr.fit(*table(), **options)


def test_the_limit_on_folds_counts_the_coefficients():
    table = np.random.default_rng(0).normal(size=(1000, 317))
    with pytest.raises(mvlr.MvlrError, match="1,000 folds of 317 coefficients are too many"):
        mvlr.fit(table, cv=1000)
