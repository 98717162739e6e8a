r"""Two ways to the triangular factor $R$ of a table $A$, for which $R^\top R = A^\top A$."""

import math
from collections.abc import Iterable

import numpy as np

from mvlr.arrays import Array
from mvlr.tables.threads import has_small_kernels

MAX_INFLATION = 1e4  # Squaring may cost four of the sixteen digits, and no more.
BAND = 128  # columns
THIN, LONG, TILE = 34, 2_000, 512  # columns, rows, and rows of a tile


def triangle(A: Array) -> Array:
    """The factor by QR, which is safe for any table. It has no more rows than the table."""
    return np.asarray(np.linalg.qr(A, mode="r"))


def triangle_of_blocks(blocks: Iterable[Array], columns: int) -> Array:
    """The same for a table that comes in transposed blocks."""
    R = np.empty((0, columns))
    for Z in blocks:
        R = triangle(np.hstack([R.T, Z]).T if len(R) else Z.T)
    return R


def triangle_of_columns(R: Array, kept: list[int]) -> Array:
    """The factor of some of a factor's columns. Only a band below the diagonal needs clearing."""
    A = R.take(kept, axis=1)
    for j in range(0, len(kept), BAND):
        rows = slice(j, kept[: j + BAND][-1] + 1)
        band = triangle(A[rows, j:])
        A[rows, j:] = 0
        A[j : j + len(band), j:] = band
    return A[: len(kept)]


def gram(Z: Array) -> Array:
    r"""$A^\top A$ for a transposed block $Z = A^\top$."""
    columns, rows = Z.shape
    if not (1 < columns <= THIN and rows >= LONG and has_small_kernels()):
        return np.dot(Z, Z.T)  # For so small a result, `@` would not let other threads run.
    # Those kernels take small products of unlike shapes, and are about twice as quick.
    whole = rows - rows % TILE
    tiles, rest = Z[:, :whole].reshape(columns, -1, TILE).swapaxes(0, 1), Z[:, whole:]
    G = np.empty((columns, columns))
    G[1:] = np.add.reduce(tiles[:, 1:] @ tiles.mT) + rest[1:] @ rest.T
    G[0, 0], G[0, 1:] = np.einsum("i,i", Z[0], Z[0]), G[1:, 0]
    return G


def triangle_of_gram(G: Array) -> Array | None:
    r"""The factor from $G = A^\top A$, which is quicker to find; None if that would lose digits."""
    size = np.sqrt(G.diagonal())
    divisor = size + (size == 0)
    unit = G / divisor / divisor[:, np.newaxis]
    unit.flat[:: len(G) + 1] = 1
    unit[-1, -1] = 2  # The target's corner is set below, since a perfect fit would stop Cholesky.
    try:
        R = np.asarray(np.linalg.cholesky(unit), dtype=np.float64).T
    except np.linalg.LinAlgError:
        return None
    # No inflation exceeds e over the determinant, which often spares the inverse.
    if math.prod(R.diagonal().tolist()[:-1]) ** 2 * MAX_INFLATION < math.e:
        with np.errstate(over="ignore", invalid="ignore"):
            if not row_squares(invert(R[:-1, :-1])).max(initial=0) < MAX_INFLATION:
                return None
    R[-1, -1] = math.sqrt(max(0.0, 1 - float(R[:-1, -1] @ R[:-1, -1])))
    return R * size


def invert(R: Array) -> Array:
    """The inverse of a triangle. Working by halves skips its zeros."""
    if len(R) <= 64:
        return np.asarray(np.linalg.inv(R), dtype=np.float64)
    half, inverse = len(R) // 2, np.zeros(R.shape)
    first = inverse[:half, :half] = invert(R[:half, :half])
    second = inverse[half:, half:] = invert(R[half:, half:])
    inverse[:half, half:] = -first @ (R[:half, half:] @ second)
    return inverse


def row_squares(A: Array) -> Array:
    """The squared length of each row."""
    return np.vecdot(A, A)
