"""Spread values along the edges of a graph: damped random walks, as one linear solve."""

from typing import Any

import numpy as np
from scipy import sparse

from netmine.core.arrays import Array
from netmine.core.errors import InputError
from netmine.core.runner import cut, iter_blocks


class Operator:
    """A sparse matrix that multiplies dense columns block by block, on threads."""

    def __init__(self, matrix: Any, n_jobs: int | None) -> None:
        matrix = sparse.csr_array(matrix)
        self.rows = cut(matrix.shape[0], 100 * (1 + np.diff(matrix.indptr)))
        self.blocks = [matrix[rows.start : rows.stop] for rows in self.rows]
        self.n_rows, self.n_jobs = matrix.shape[0], n_jobs

    def __matmul__(self, columns: Array) -> Array:
        if len(self.blocks) == 1:
            return self.blocks[0] @ columns
        columns = np.ascontiguousarray(columns)
        product = np.empty((self.n_rows, columns.shape[1]), columns.dtype)
        parts = iter_blocks(_multiply, columns, self.blocks, n_jobs=self.n_jobs)
        for rows, part in zip(self.rows, parts, strict=True):
            product[rows.start : rows.stop] = part
        return product


def _multiply(columns: Array, block: Any) -> Array:
    return block @ columns


def first_arrivals(
    adjacency: Any,
    ends: Array,
    free: Array,
    damping: float,
    tol: float,
    max_iter: int,
    n_jobs: int | None,
) -> Array:
    """Return, for each free node, the expected row of `ends` where a random walk from it stops.

    The walk follows the symmetric weights, survives each step with the chance `damping`, and stops
    at the first node that is not free. Free nodes have edges, and rows of zeros in `ends`.
    """
    roots = np.sqrt(adjacency.sum(axis=1))
    scale = ratio(np.ones(len(roots)), roots)
    steps = sparse.diags_array(damping * scale[free]) @ adjacency[free] @ sparse.diags_array(scale)
    step = Operator(steps[:, free], n_jobs)
    return geometric_sum(step, steps @ (roots[:, None] * ends), tol, max_iter) / roots[free, None]


def geometric_sum(step: Operator, start: Array, tol: float, max_iter: int) -> Array:
    """Solve x = step @ x + start, for a symmetric step whose eigenvalues are below 1.

    This is the conjugate gradient method on all columns at once, which share each pass over the
    edges.
    """
    solution, residual, direction = np.zeros(start.shape), start.copy(), start.copy()
    squares = _dots(residual, residual)
    goal = tol**2 * squares
    for _ in range(max_iter):
        if (squares <= goal).all():
            return solution
        product = step @ direction
        np.subtract(direction, product, out=product)
        lengths = ratio(squares, _dots(direction, product))
        product *= lengths
        residual -= product
        solution += np.multiply(direction, lengths, out=product)
        squares, before = _dots(residual, residual), squares
        direction *= ratio(squares, before)
        direction += residual
    raise InputError(
        f"The classes did not settle with max_iter={max_iter:,}, as happens on long chains. Raise "
        "max_iter, or let the walks end sooner: lower damping, or raise mu."
    )


def _dots(left: Array, right: Array) -> Array:
    return np.einsum("ij,ij->j", left, right)


def ratio(above: Array, below: Array) -> Array:
    return np.divide(above, below, out=np.zeros(len(below)), where=below > 0)
