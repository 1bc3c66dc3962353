"""The leading eigenvector of a non-negative matrix, made unique where several parts tie."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from netmine.core.arrays import Array
from netmine.core.errors import InputError
from netmine.core.runner import one_blas_thread

_TIE = 1e-8
_USUAL_RESTARTS = 20
_MOST_BAND_WORK = 1e9


class Leading(NamedTuple):
    value: float
    vector: Array  # 0 outside the parts that attain the value


def leading(
    matrix: sparse.sparray, parts: Array, symmetric: bool, tol: float, max_iter: int
) -> Leading:
    """Solve a matrix whose entries all lie within `parts`, each strongly connected.

    Where parts tie, the vector is the projection of the all-ones vector, which for a symmetric
    matrix is the limit of power iteration. So equal components get equal scores.
    """
    sums = matrix.sum(axis=1)
    if not sums.any():
        return Leading(0.0, np.ones(len(parts)))
    # A part whose rows all have the greatest sum, such as a ring, needs no iteration.
    vector = (np.bincount(parts, sums < sums.max() * (1 - 1e-14)) == 0)[parts].astype(float)
    if vector.any():
        return Leading(float(sums.max()), vector)
    value, vector = _iterate(matrix / sums.max(), symmetric, tol, max_iter)
    value *= sums.max()
    squares = np.bincount(parts, vector**2)
    quotients = np.bincount(parts, vector * (matrix @ vector))
    attains = (squares > 1e-12) & (quotients >= value * squares * (1 - max(_TIE, 100 * tol)))
    attains[squares.argmax()] = True
    scale = np.bincount(parts, vector) / np.where(attains, squares, np.inf)
    return Leading(value, vector * scale[parts])


def _iterate(
    matrix: sparse.sparray, symmetric: bool, tol: float, max_iter: int
) -> tuple[float, Array]:
    with one_blas_thread():
        found = (
            _by_arpack(matrix, symmetric, tol, min(max_iter, _USUAL_RESTARTS))
            or _by_inverse(matrix, tol, max_iter)
            or _by_arpack(matrix, symmetric, tol, max_iter)
        )
    if found is None:
        raise InputError(
            f"The leading eigenvector did not settle with max_iter={max_iter:,}: the next one is "
            "nearly as strong. Raise max_iter or tol, or use pagerank."
        )
    return found


def _by_arpack(
    matrix: sparse.sparray, symmetric: bool, tol: float, max_iter: int
) -> tuple[float, Array] | None:
    from scipy.sparse.linalg import ArpackError, eigs, eigsh

    solver, which = (eigsh, "LA") if symmetric else (eigs, "LR")
    start = np.ones(matrix.shape[0])
    if len(start) < 3:  # the least that ARPACK takes
        return None
    try:
        values, vectors = solver(matrix, 1, which=which, v0=start, tol=tol, maxiter=max_iter)
    except ArpackError:
        return None
    if abs(values[0].imag) > _TIE:  # another eigenvalue of the same modulus, as on a long cycle
        return None
    return float(values[0].real), np.abs(vectors[:, 0])


def _by_inverse(matrix: sparse.sparray, tol: float, max_iter: int) -> tuple[float, Array] | None:
    """Inverse iteration with falling upper bounds as shifts (Noda, 1971), on a narrow band.

    Long, thin graphs have leading eigenvalues too close together for ARPACK, but narrow bands.
    """
    from scipy.linalg import solve_banded
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    order = reverse_cuthill_mckee(sparse.csr_array(matrix + matrix.T), symmetric_mode=True)
    entries, n = sparse.coo_array(matrix[order][:, order]), len(order)
    width = int(np.abs(entries.row - entries.col).max())
    if n * width * (width + 50) > _MOST_BAND_WORK:
        return None
    band = np.zeros((2 * width + 1, n))
    band[width + entries.row - entries.col, entries.col] = -entries.data
    diagonal, vector, shift = band[width].copy(), np.full(n, n**-0.5), 1.0  # no row sum is over 1
    for _ in range(max_iter):
        band[width] = diagonal + shift * (1 + 1e-13)  # never singular
        solved = np.maximum(solve_banded((width, width), band, vector), 1e-300)
        shift = shift * (1 + 1e-13) - (vector / solved).min()
        before, vector = vector, solved / np.linalg.norm(solved)
        if np.linalg.norm(vector - before) < max(tol, 1e-12):
            return float(vector @ (entries @ vector)), vector[np.argsort(order)]
    return None
