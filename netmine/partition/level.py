"""A graph as the local searches see it, and its contraction.

Weights are whole numbers, so that gains add up exactly. Indices are unsigned, which spares
Numba's test for negative ones.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from netmine.core import Graph
from netmine.core.arrays import Array, frozen, group_by
from netmine.core.jit import compiled
from netmine.core.runner import checkpoint

SLICE_ARCS = 4_000_000  # what one compiled call visits before Ctrl-C gets its turn
_WEIGHT_BITS = 52


class Level(NamedTuple):
    """Rows of arcs, in no order within a row. All arrays are read-only."""

    indptr: Array
    indices: Array
    weights: Array  # at least 1 an arc; empty if all are 1
    node_weights: Array

    @property
    def n_nodes(self) -> int:
        return len(self.node_weights)

    def slices(self) -> list[tuple[int, int]]:
        """Cut the nodes into ranges of a bounded number of arcs."""
        if len(self.indices) <= SLICE_ARCS:
            return [(0, self.n_nodes)]
        marks = np.arange(SLICE_ARCS, len(self.indices), SLICE_ARCS, dtype=np.uint64)
        return list(pairwise([0, *np.searchsorted(self.indptr, marks).tolist(), self.n_nodes]))


class Tally(NamedTuple):
    """Edge weight by group. `totals` is zero outside of use; `groups` lists those that are not."""

    totals: Array
    groups: Array


def finest_level(graph: Graph, node_weights: Array | None = None) -> Level:
    """View a graph that `ties_of` returned. Node weights must be whole already."""
    weights = np.empty(0) if graph.weights is None else np.maximum(whole(graph.weights)[0], 1)
    return Level(
        graph.indptr.view(np.uint64),
        graph.indices.view(np.uint32),
        frozen(weights, np.int64),
        frozen(np.ones(graph.n_nodes, np.int64) if node_weights is None else node_weights),
    )


def whole(weights: Array) -> tuple[Array, float]:
    """Return weights as integers whose sum is exact, and the weight that 1 stands for."""
    total, unit = float(weights.sum()), 1.0
    if total >= 2**_WEIGHT_BITS or (weights != np.rint(weights)).any():
        unit = max(2.0 ** (np.frexp(total)[1] - _WEIGHT_BITS), 5e-324)
    return np.rint(weights / unit).astype(np.int64), unit


def new_tally(n_groups: int) -> Tally:
    return Tally(np.zeros(n_groups, np.int64), np.empty(n_groups + 1, np.uint32))


@compiled(inline=True, allocates=False)
def weight_of(weights: Array, arc: Any) -> Any:
    return weights[arc] if len(weights) else 1


@compiled(inline=True, allocates=False)
def add_arcs(level: Level, node: Any, group_of: Array, tally: Tally, n_listed: Any) -> Any:
    """Add a node's arcs to the totals of the groups they lead to; return how many are listed."""
    for arc in range(level.indptr[node], level.indptr[node + np.uint32(1)]):
        group = group_of[level.indices[arc]]
        total = tally.totals[group]
        tally.groups[n_listed] = group
        n_listed += np.uint64(total == 0)  # no branch: it would be mispredicted half the time
        tally.totals[group] = total + weight_of(level.weights, arc)
    return n_listed


def contract(level: Level, group_of: Array, n_groups: int) -> Level:
    """Merge the nodes of each group. Weights add, and edges inside a group vanish."""
    members, offsets = group_by(group_of.view(np.int32), n_groups)
    room = min(len(level.indices), n_groups * n_groups) + 1
    indptr, node_weights = np.zeros(n_groups + 1, np.uint64), np.zeros(n_groups, np.int64)
    coarse = Level(indptr, np.empty(room, np.uint32), np.empty(room, np.int64), node_weights)
    tally, done = new_tally(n_groups), 0
    while done < n_groups:
        checkpoint()
        done = _merge(level, group_of, members.view(np.uint32), offsets, tally, coarse, done)
    n_arcs = int(indptr[-1])
    arrays = indptr, coarse.indices[:n_arcs], coarse.weights[:n_arcs], node_weights
    return Level._make(map(frozen, arrays))


@compiled(allocates=False)
def _merge(
    fine: Level,
    group_of: Array,
    members: Array,
    offsets: Array,
    tally: Tally,
    coarse: Level,
    first: int,
) -> int:
    """Fill a slice of the coarse rows from `first`, and return the next row to fill."""
    end, visited = coarse.indptr[first], np.int64(0)
    for group in range(first, len(offsets) - 1):
        if visited > SLICE_ARCS:
            return group
        n_listed = np.uint64(0)
        tally.totals[group] = 1  # so that it is never listed
        for place in range(offsets[group], offsets[group + 1]):
            node = members[place]
            coarse.node_weights[group] += fine.node_weights[node]
            visited += np.int64(fine.indptr[node + 1] - fine.indptr[node])
            n_listed = add_arcs(fine, node, group_of, tally, n_listed)
        tally.totals[group] = 0
        for slot in range(n_listed):
            other = tally.groups[slot]
            coarse.indices[end], coarse.weights[end] = other, tally.totals[other]
            tally.totals[other] = 0
            end += np.uint64(1)
        coarse.indptr[group + 1] = end
    return len(offsets) - 1
