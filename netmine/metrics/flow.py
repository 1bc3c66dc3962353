"""Sum the walks that end at each node: the linear system behind PageRank and Katz.

Each node holds a residue that it has yet to pass on. A sweep moves every residue into its
node's total and on along the node's arcs, which is the Gauss-Seidel method without a transposed
matrix. Every few sweeps, the states are mixed into the one with the least residue (reduced rank
extrapolation), which removes the slowly fading part of the error. Nodes that no cycle leads to
are settled beforehand, by one sweep in the order of their arcs.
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
    flow = graph.indptr, graph.indices, weights, passed_on, totals, residues
    nodes = np.arange(graph.n_nodes, dtype=np.uint32)
    if graph.directed:
        n_entering = np.zeros(graph.n_nodes, np.int32)
        n_upstream = _sort_upstream(graph.indptr, graph.indices, n_entering, nodes)
        _sweep(*flow, nodes[:n_upstream], 0, 0)
        nodes = np.flatnonzero(n_entering).astype(np.uint32)
    settled = totals[0].copy()
    totals[0], settled_sum = 0, settled.sum()
    with one_blas_thread():
        for sweep in range(max_iter):
            state = sweep % (_STATES - 1) + 1
            arrived, left = _sweep(*flow, nodes, state - 1, state)
            if not left + settled_sum < 1e150:
                raise InputError("The scores grow beyond what a float can hold.")
            if left <= tol * (settled_sum + arrived):
                return np.maximum(settled + totals[state] + residues[state], 0)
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
def _sort_upstream(indptr: Array, indices: Array, n_entering: Array, order: Array) -> int:
    """List the nodes that no cycle leads to, each after those that lead to it (Kahn, 1962)."""
    for target in indices:
        n_entering[np.uint32(target)] += 1
    done = listed = 0
    for node in range(len(order)):
        order[listed] = node
        listed += n_entering[node] == 0
    while done < listed:
        for arc in range(np.uint64(indptr[order[done]]), np.uint64(indptr[order[done] + 1])):
            head = np.uint32(indices[arc])
            n_entering[head] -= 1
            if n_entering[head] == 0:
                order[listed] = head
                listed += 1
        done += 1
    return listed


@compiled(allocates=False)
def _sweep(
    indptr: Array,
    indices: Array,
    weights: Array,
    passed_on: Array,
    totals: Array,
    residues: Array,
    nodes: Array,
    before: int,
    state: int,
) -> tuple[float, float]:
    """Make a state from an earlier one. Return the nodes' sums of totals and of residues."""
    total, residue, arrived, left = totals[state], residues[state], 0.0, 0.0
    earlier_total, earlier_residue = totals[before], residues[before]
    for place in range(len(residue)):
        residue[place] = earlier_residue[place]
    every = before != state and len(nodes) == len(total)  # then looking each up only slows
    for place in range(len(nodes)):
        node = np.uint64(place) if every else np.uint64(nodes[place])
        first, end = np.uint64(indptr[node]), np.uint64(indptr[node + np.uint64(1)])
        amount = residue[node]
        total[node] = earlier_total[node] + amount
        arrived += total[node]
        if amount == 0:
            continue
        residue[node] = 0.0
        amount *= passed_on[node]
        if len(weights):
            for arc in range(first, end):
                residue[np.uint32(indices[arc])] += amount * weights[arc]
        else:
            for arc in range(first, end):
                residue[np.uint32(indices[arc])] += amount
    for amount in residue:
        left += abs(amount)
    return arrived, left
