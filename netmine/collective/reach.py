"""How strongly short walks from the known nodes of each class reach every node."""

import numpy as np

from netmine.collective.known import Known
from netmine.collective.network import Network, shares_of
from netmine.core.arrays import Array

_N_FOLDS, _N_STEPS, _DAMPING = 5, 8, 0.85


def reach_features(network: Network, known: Known, generator: np.random.Generator) -> Array:
    """Return two columns a class: its share of the walks, and how odd and even walks differ.

    They differ where neighbours tend to have different classes. A known node counts no walk from
    its own fold, or a classifier would learn to trust the echo of the node's own class.
    """
    folds = known.folds(_N_FOLDS, generator)
    odd, even = totals = np.zeros((2, network.n_nodes, known.n_classes), np.float32)
    for fold in np.unique(folds):
        nodes, codes = known.nodes[folds == fold], known.codes[folds == fold]
        mass = np.zeros(odd.shape, np.float32)
        mass[nodes, codes] = 1 / np.maximum(network.degrees[nodes], 1e-6)
        before = totals[:, nodes]
        for step in range(_N_STEPS):
            mass = network.averaging @ mass
            mass *= _DAMPING
            totals[step % 2] += mass
        if fold >= 0:  # the lone member of a class has only its echo to show what the class is like
            totals[:, nodes] = before
    rows = np.hstack([0.7 * shares_of(odd + even), 0.25 * (shares_of(odd) - shares_of(even))])
    network.extend(rows, rows.any(axis=1), known)
    return rows
