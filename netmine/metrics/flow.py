"""Sum the walks that end at each node: the linear system behind PageRank and Katz.

Each node holds a residue that it has yet to pass on. A sweep moves every residue into its
node's total and on along the node's arcs, which is the Gauss-Seidel method without a transposed
matrix. Every few sweeps, the states are mixed into the one with the least residue (reduced rank
extrapolation), which removes the slowly fading part of the error.
"""

import numpy as np

from netmine.core.arrays import Array, frozen
from netmine.core.errors import InputError
from netmine.core.graph import Graph
from netmine.core.jit import compiled
from netmine.core.runner import one_blas_thread

_STATES = 9  # mixed at a time
_NO_WEIGHTS = frozen(np.empty(0))


def sum_walks(graph: Graph, start: Array, passed_on: Array, tol: float, max_iter: int) -> Array:
    """Solve `x = start + A.T @ (passed_on * x)`, until the residue is `tol` times the sum of x."""
    weights = _NO_WEIGHTS if graph.weights is None else graph.weights
    passed_on = frozen(passed_on, np.float64)
    totals, residues = np.zeros((2, _STATES, graph.n_nodes))
    residues[0] = start
    with one_blas_thread():
        for sweep in range(max_iter):
            state = sweep % (_STATES - 1) + 1
            total, residue = totals[state], residues[state]
            total[:], residue[:] = totals[state - 1], residues[state - 1]
            _sweep(graph.indptr, graph.indices, weights, passed_on, total, residue)
            left = np.abs(residue).sum()
            if not left < 1e150:
                raise InputError("The scores grow beyond what a float can hold.")
            if left <= tol * total.sum():
                return np.maximum(total + residue, 0)
            if state == _STATES - 1:
                totals[0], residues[0], left = _mixed(totals, residues, left)
    raise InputError(f"The scores did not settle in {max_iter:,} sweeps. Raise max_iter or tol.")


def _mixed(totals: Array, residues: Array, left: float) -> tuple[Array, Array, float]:
    """Return the mix of states with the least residue, or the last state if that is no worse."""
    products = residues @ residues.T
    sizes = np.sqrt(products.diagonal())
    shares = np.linalg.solve(products / np.outer(sizes, sizes) + 1e-12 * np.eye(_STATES), 1 / sizes)
    shares /= sizes
    shares /= shares.sum()
    residue = shares @ residues
    mixed_left = np.abs(residue).sum()
    if mixed_left < left:
        return shares @ totals, residue, mixed_left
    return totals[-1], residues[-1], left


@compiled(allocates=False)
def _sweep(
    indptr: Array,
    indices: Array,
    weights: Array,
    passed_on: Array,
    total: Array,
    residue: Array,
) -> None:
    for node in range(len(total)):
        first, end = np.uint64(indptr[node]), np.uint64(indptr[node + 1])
        amount = residue[node]
        if amount == 0:
            continue
        total[node] += amount
        residue[node] = 0.0
        amount *= passed_on[node]
        if len(weights):
            for arc in range(first, end):
                residue[np.uint32(indices[arc])] += amount * weights[arc]
        else:
            for arc in range(first, end):
                residue[np.uint32(indices[arc])] += amount
