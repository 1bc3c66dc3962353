"""How strongly short walks from the known nodes of each class reach every node."""

import numpy as np

from netmine.collective.known import Known
from netmine.collective.network import Network, shares_of
from netmine.core.arrays import Array
from netmine.core.runner import cut

_N_FOLDS, _N_STEPS, _DAMPING = 5, 8, 0.85
_COLUMNS_AT_ONCE = 32


def reach_features(network: Network, known: Known, generator: np.random.Generator) -> Array:
    """Return two columns a class: its share of the walks, and how odd and even walks differ.

    They differ where neighbours tend to have different classes. A known node counts no walk from
    its own fold, or a classifier would learn to trust the echo of the node's own class.
    """
    folds = known.folds(_N_FOLDS, generator)
    odd, even = totals = np.zeros((2, network.n_nodes, known.n_classes), np.float32)
    names = np.unique(folds)
    for block in cut(len(names), known.n_classes, _COLUMNS_AT_ONCE):
        _add_walks(totals, network, known, folds, names[block.start : block.stop])
    rows = np.hstack([0.7 * shares_of(odd + even), 0.25 * (shares_of(odd) - shares_of(even))])
    network.extend(rows, rows[:, : known.n_classes].sum(axis=1) > 0, known)
    return rows


def _add_walks(totals: Array, network: Network, known: Known, folds: Array, names: Array) -> None:
    """Walk from several folds at once, since a pass over the edges costs more than a column."""
    inside = np.isin(folds, names)
    nodes, places = known.nodes[inside], np.searchsorted(names, folds[inside])
    mass = np.zeros((network.n_nodes, len(names), known.n_classes), np.float32)
    mass[nodes, places, known.codes[inside]] = 1 / np.maximum(network.degrees[nodes], 1e-6)
    sums = np.zeros((2, *mass.shape), np.float32)
    for step in range(_N_STEPS):
        mass = (network.averaging @ mass.reshape(network.n_nodes, -1)).reshape(mass.shape)
        mass *= _DAMPING
        sums[step % 2] += mass
    # The lone member of a class, in no fold, has only its echo to show what the class is like.
    dealt = folds[inside] >= 0
    sums[:, nodes[dealt], places[dealt]] = 0
    totals += np.einsum("pnfc->pnc", sums)
