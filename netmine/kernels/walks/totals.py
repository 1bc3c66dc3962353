"""Without labels, a graph's k-th feature is decay^(k/2) times its number of k-step walks."""

import math
from typing import Any

import numpy as np
from scipy import sparse

from netmine.core import Graph, GraphDatabase, InputError
from netmine.core.arrays import owners
from netmine.core.runner import checkpoint
from netmine.core.traversal import component_labels

_NEGLIGIBLE = 1e-13
_NEAR_LIMIT = 1 - 1e-4  # nearer to divergence, the series would take a million terms
_PATIENCE = 256


def total_features(database: GraphDatabase, decay: float, n_steps: int | None) -> Any:
    """Return the features up to `n_steps`, or until they vanish.

    Walk totals are submultiplicative, so one negligible feature bounds all that follow.
    """
    step = database.graph.bare().adjacency()
    step.data[:] = math.sqrt(decay)
    walks, graph_of = np.ones(database.graph.n_nodes), owners(database.offsets).astype(np.intp)
    rows, values = [], []
    numbers = np.arange(len(database))
    while True:
        checkpoint()
        totals = np.bincount(graph_of, walks, len(numbers))
        (active,) = (totals > (_NEGLIGIBLE if n_steps is None else 0)).nonzero()
        rows.append(numbers[active])
        values.append(totals[active])
        if not len(active) or len(rows) - 1 == n_steps:
            break
        huge = totals.max() > 1e70
        if n_steps is None and (huge or len(rows) == _PATIENCE):
            for number in numbers[active[np.argsort(-totals[active])]].tolist():
                _check_convergence(database[number], number, decay)
        if huge:
            raise InputError("The numbers of walks are too large. Lower decay or n_steps.")
        if len(rows) % _PATIENCE == 0:  # go on with the few that converge slowly
            kept = np.isin(graph_of, active)
            step, walks = step[kept][:, kept], walks[kept]
            graph_of, numbers = np.searchsorted(active, graph_of[kept]), numbers[active]
        walks = step @ walks
    columns = np.repeat(np.arange(len(rows), dtype=np.int32), list(map(len, rows)))
    entries = np.concatenate(values), (np.concatenate(rows).astype(np.int32), columns)
    return sparse.csr_array(entries, shape=(len(database), len(rows)), dtype=np.float64)


def _check_convergence(graph: Graph, number: int, decay: float) -> None:
    squared = _spectral_radius(graph) ** 2
    if decay * squared > _NEAR_LIMIT:
        raise InputError(
            f"The random-walk series of graph {number} diverges from decay={1 / squared:.4g} up, "
            f"and decay is {decay:g}. Use a smaller decay, or set n_steps."
        )


def _spectral_radius(graph: Graph) -> float:
    from scipy.sparse.linalg import eigs

    # Arcs between strong components add no eigenvalue, but make the problem ill-conditioned.
    matrix, components = graph.bare().adjacency(), component_labels(graph, strong=True)
    matrix.data *= components[graph.arc_sources()] == components[graph.indices]
    if not matrix.data.any():
        return 0.0
    if graph.n_nodes <= 200:
        return float(np.abs(np.linalg.eigvals(matrix.toarray())).max())
    start = np.ones(graph.n_nodes)
    return float(abs(eigs(matrix, 1, which="LR", v0=start, tol=1e-6, return_eigenvectors=False)[0]))
