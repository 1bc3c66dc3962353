"""A shortcut to the leading eigenvectors of long, thin graphs, such as chains and rings.

Their eigenvalues lie too close for Lanczos, but their matrices are narrow bands, which are cheap
to factorise. Solving with one that is shifted past its spectrum pulls the leading values apart.
"""

from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import splu

from netmine.core.arrays import Array
from netmine.core.runner import checkpoint

_WIDEST, _LENGTH_A_WIDTH = 32, 50
_SPARE, _ROUNDS = 8, 40  # columns beyond those wanted, and solves
_SLOWEST_RATE = 0.8


def chain_eigenvectors(
    matrix: Any, scale: Array, n_vectors: int, tol: float, generator: np.random.Generator
) -> tuple[Array, Array] | None:
    """Return the leading pairs of S W S for a CSR matrix W, or None if they do not come quickly."""
    if not _is_thin(matrix):
        return None
    n_nodes, scaling = len(scale), sparse.diags_array(scale)
    shift = (matrix.sum(axis=1) * scale**2).max() + 1e-13  # the row sums of S S W bound the values
    operator = scaling @ matrix @ scaling
    factors = splu(sparse.csc_array(shift * sparse.eye_array(n_nodes) - operator))
    block = generator.standard_normal((n_nodes, n_vectors + _SPARE))
    for done in range(_ROUNDS):
        checkpoint()
        block = linalg.qr(factors.solve(block), mode="economic", check_finite=False)[0]
        image = operator @ block
        values, rotation = linalg.eigh(block.T @ image)
        block, values, gaps = block @ rotation, values[_SPARE:], shift - values
        errors = np.linalg.norm(image @ rotation[:, _SPARE:] - block[:, _SPARE:] * values, axis=0)
        # The values may differ by far less than `tol`, so errors are judged against their spread.
        if errors.max() <= max(tol * min(gaps[0], 1), 1e-13):
            return values, block[:, _SPARE:]
        if done > 1 and gaps[_SPARE] > _SLOWEST_RATE * gaps[0]:
            break
    return None


def _is_thin(matrix: Any) -> bool:
    if not matrix.nnz or np.diff(matrix.indptr).max() > 2 * _WIDEST:
        return False
    ball = np.diff(matrix.indptr).argmax(keepdims=True)
    for radius in range(1, 7):  # most graphs soon outgrow what any narrow band could hold
        ball = np.union1d(ball, matrix[ball].indices)
        if len(ball) > 2 * _WIDEST * radius + 1:
            return False
    place = np.argsort(reverse_cuthill_mckee(matrix, symmetric_mode=True))
    rows, columns = matrix.nonzero()
    width = abs(place[rows] - place[columns]).max(initial=0)
    return bool(width <= min(_WIDEST, len(place) / _LENGTH_A_WIDTH))
