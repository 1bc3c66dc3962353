"""A good mapping of large graphs, by graduated assignment (Gold and Rangarajan, 1996).

Annealing moves one node at a time, so it cannot undo a wrong alignment of whole regions. Here
each row starts spread over all columns, and the spread narrows as neighbours come to agree.
"""

import numpy as np
from scipy import sparse

from netmine.core.arrays import Array, offsets_of
from netmine.matching.clock import SLICE, Clock
from netmine.matching.edit.annealing import anneal, offer
from netmine.matching.edit.costs import NEVER, Prices
from netmine.matching.edit.workspace import Workspace

_FEWEST_ROWS = 48
_MOST_STEP_COST = 3e8  # keeps a step, which cannot be interrupted, well under a second
_MOVES_A_ROW = 1000
_SHARPNESS = np.geomspace(1.5, 8, 30)  # in units of the price of an edge
_BALANCINGS = 25
_MOST_KINDS = 8  # of relations that are told apart


def offer_relaxed(prices: Prices, work: Workspace, clock: Clock) -> None:
    """Offer such a mapping after a cold annealing, if the pair is of a size to gain by it."""
    at = work.progress[0]
    n_rows, n_arcs = int(at["n_rows"]), work.nodes["end_arc"][: at["size"]].max()
    step_cost = at["width"] * (50 * n_rows + n_arcs)
    if n_rows < _FEWEST_ROWS or step_cost > _MOST_STEP_COST or not at["deletion"] + at["insertion"]:
        return
    work.nodes["mate"][1 : n_rows + 1] = _graduated_assignment(work, clock) + n_rows + 1
    offer(prices, work)
    at["moves_left"], at["n_moves"] = _MOVES_A_ROW * n_rows, 2 * _MOVES_A_ROW * n_rows
    while at["moves_left"] and at["price"] > at["lower"] and not clock.expired():
        anneal(prices, work, at["steps"] + SLICE)


def _graduated_assignment(work: Workspace, clock: Clock) -> Array:
    from scipy.optimize import linear_sum_assignment

    at = work.progress[0]
    n_rows, width, edge = at["n_rows"], at["width"], at["deletion"] + at["insertion"]
    pairings = work.pairings[n_rows + 1 :][: (n_rows + 1) * width].reshape(-1, width)
    fit = ((pairings[0] - pairings[1:]) / edge).clip(-10, 10).astype(np.float32)
    layers = _layers(work, at["substitution"] / edge)
    spread = np.full(fit.shape, 1 / width, np.float32)
    for sharpness in _SHARPNESS.tolist():
        gains = fit + sum(rows @ spread @ columns for rows, columns in layers)
        losses = sharpness * (gains.max(axis=1, keepdims=True) - gains)
        spread = _balanced(np.exp(-np.minimum(losses, 30)))
        if clock.expired():
            break
    return linear_sum_assignment(np.where(pairings[1:] < NEVER, -spread, np.inf))[1]


def _layers(work: Workspace, relabelling: float) -> list[tuple[Array, Array]]:
    """Return adjacency matrices of rows and columns, weighted by what matching them saves."""
    first, size = work.progress[0]["n_rows"] + 1, work.progress[0]["size"]
    indptr = offsets_of((work.nodes["end_arc"] - work.nodes["first_arc"])[:size])
    targets, relations = work.arcs["target"][: indptr[-1]], work.arcs["relation"][: indptr[-1]]
    kinds, counts = np.unique(relations, return_counts=True)
    weights = [(1 - relabelling, relations != 0)]
    if relabelling:
        weights += [
            (relabelling, relations == kind) for kind in kinds[np.argsort(-counts)[:_MOST_KINDS]]
        ]
    layers = []
    for weight, chosen in weights:
        matrix = sparse.csr_array((chosen.astype(np.float32), targets, indptr), (size, size))
        layers.append((np.float32(2 * weight) * matrix[1:first, 1:first], matrix[first:, first:].T))
    return layers


def _balanced(spread: Array) -> Array:
    """Scale so that each row sums to 1, and no column to much more."""
    by_column = np.ones(spread.shape[1], np.float32)
    for _ in range(_BALANCINGS):
        by_row = 1 / (spread @ by_column)
        by_column = np.minimum(1 / (by_row @ spread), 1)
    return spread * by_column / (spread @ by_column)[:, None]
