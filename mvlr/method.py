"""How a table is to be fitted, and the combinations that make no sense."""

import math
from numbers import Integral, Real
from typing import NamedTuple

from mvlr.errors import MvlrError
from mvlr.language import _
from mvlr.tables.options import check_choice

FOLDS = 10
MAX_FOLDS = 1_000
MAX_FOLD_CELLS = 10**8  # folds × coefficients²; several copies of that must fit in memory


class Method(NamedTuple):
    """The keywords of `fit` that concern the fit, and not the table."""

    intercept: bool = True
    solver: str = "exact"
    penalty: str | None = None
    strength: float | None = None
    cv: int | None = None
    robust: bool = False

    def checked(self, has_groups: bool) -> "Method":
        """The method, with the folds that it implies. A strength of zero is no penalty."""
        if self == PLAIN and not has_groups:
            return self
        check_choice("intercept", self.intercept, (True, False))
        check_choice("solver", self.solver, ("exact", "gd"))
        check_choice("penalty", self.penalty, ("ridge", "lasso", None))
        check_choice("robust", self.robust, (True, False))
        cv, strength = self.cv, self.strength
        if cv is not None and not (isinstance(cv, Integral) and 2 <= cv <= MAX_FOLDS):
            message = _(
                "cv counts the folds, from 2 to {most:,}, but is {value}.",
                most=MAX_FOLDS,
                value=repr(cv),
            )
            raise MvlrError(message)
        if strength is not None and not (isinstance(strength, Real) and 0 <= strength < math.inf):
            value = repr(strength)
            message = _("strength must be a finite number, 0 or more, but is {value}.", value=value)
            raise MvlrError(message)
        if problem := self._conflict():
            raise MvlrError(problem)
        method = self._replace(strength=float(strength) if strength else None)
        method = method._replace(penalty=None) if strength == 0 else method
        validated = cv or has_groups or method.penalty
        return method._replace(cv=int(cv or FOLDS)) if validated else method

    def _conflict(self) -> str:
        if not self.penalty and self.strength is None:
            return ""
        if not self.penalty:
            return _("A strength needs a penalty, as in {option}.", option={"penalty": "ridge"})
        if self.robust:
            return _(
                "A penalised model has no standard errors, so they cannot be robust. Choose one "
                "of the two."
            )
        if not self.intercept:
            return _("A penalty works on centred features, so it needs the intercept.")
        if (self.penalty, self.solver) == ("lasso", "gd"):
            return _(
                "The lasso's cost has corners, where gradient descent has no slope to follow. Use "
                "{option}.",
                option={"solver": "exact"},
            )
        return ""


PLAIN = Method()


def check_folds(folds: int, filled: int, terms: int, all_wanted: bool) -> None:
    """Refuse folds that the table cannot fill, or that would not fit in memory."""
    if filled < 2 or (all_wanted and filled < folds):
        message = _(
            "The rows, or their groups, fill only {filled:,} of {folds:,} folds. Ask for fewer, "
            "or add rows.",
            filled=filled,
            folds=folds,
        )
        raise MvlrError(message)
    if filled * terms**2 > MAX_FOLD_CELLS:
        message = _(
            "{folds:,} folds of {terms:,} coefficients are too many: folds times coefficients "
            "squared may be {limit:,} at most. Ask for fewer folds, or choose fewer features.",
            folds=filled,
            terms=terms,
            limit=MAX_FOLD_CELLS,
        )
        raise MvlrError(message)
