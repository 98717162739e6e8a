"""Pseudo-random choices that depend on a row's place in the table alone, and never on its batch."""

import functools
import math

import numpy as np

from mvlr.arrays import Codes

ROUNDS = 1_009  # after which the deal repeats; a prime, so it follows no period of the data


def fold_rows(start: int, rows: int, folds: int) -> list[Codes]:
    """The rows of each fold among those from `start` on, counted from there.

    Rows are dealt like cards: each fold gets one of every round, in a new order each time.
    """
    rounds = np.arange(start // folds, -(-(start + rows) // folds))
    dealt = _orders(folds).take(rounds % ROUNDS, axis=1) + (rounds * folds - start)
    return [each[slice(*np.searchsorted(each, [0, rows]))] for each in dealt]


@functools.lru_cache(maxsize=8)
def reservoir(start: int, rows: int, size: int) -> Codes:
    """Of an even sample of so many rows, those from `start` on, in order and counted from there.

    More rows only ever replace some of the sample.
    """
    held = np.arange(min(rows, size))
    # Row i enters with the chance size / i, and takes the place of any other.
    turns = np.arange(math.ceil(size * math.log(max(1, rows / size))))
    entering = (size * np.exp(turns / size)).astype(np.intp)
    held[_scrambled(turns)[entering < rows] % size] = entering[entering < rows]
    return np.sort(held[held >= start]) - start


@functools.lru_cache(maxsize=4)
def _orders(folds: int) -> Codes:
    return np.argsort(_scrambled(np.arange(ROUNDS * folds)).reshape(ROUNDS, folds)).T.copy()


def _scrambled(numbers: Codes) -> Codes:
    """SplitMix64. NumPy's own generators may change their streams from one version to the next."""
    z = (numbers.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        z = (z ^ z >> np.uint64(shift)) * np.uint64(factor)
    return (z >> np.uint64(33)).astype(np.intp)
