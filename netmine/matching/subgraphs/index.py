"""Graphs prepared for search, with the summaries that rule out most graphs and nodes at once."""

from typing import Any, NamedTuple

import numpy as np

from netmine.core.arrays import Array, frozen, group_by
from netmine.core.bits import scramble
from netmine.core.jit import compiled
from netmine.matching.structure import HALF, LOW, Structure, bag_with, read_only

_TALLIES = 128
_MOST_PATHS = 32


class Index(NamedTuple):
    """Graphs side by side. A pattern's summaries never exceed those of what it matches."""

    graph: Structure
    offsets: Array
    masks: Array  # for a pattern, the bits of each node's code that matter
    signatures: Array  # for each node, the bags of the labels one step and two steps away
    sizes: Array  # a column a graph: its nodes and its arcs
    tallies: Array  # a column a graph: hashed counts of labels and labelled edges, up to 255

    def __reduce__(self) -> tuple[Any, ...]:
        return read_only, (Index, *self)

    def member(self, position: int, by_degree: bool = False) -> "Index":
        """Return the index of one graph, if wanted with its nodes in order of rising degree."""
        first, end = self.offsets[position : position + 2].tolist()
        graph, signatures = self.graph.member(first, end), self.signatures[first:end]
        if by_degree:
            order = group_by(np.diff(graph.indptr), end - first)[0]
            graph, signatures = graph.reordered(order), signatures[order]
        own = (counts[:, [position]] for counts in (self.sizes, self.tallies))
        return read_only(Index, graph, np.array([0, end - first]), self.masks, signatures, *own)


def index_of(graph: Structure, offsets: Array, key: int, masks: Array | None = None) -> Index:
    """Summarise graphs by the bits `key` of their labels. Nodes that leave those open stay out."""
    keys = graph.nodes & key
    if masks is None:
        masks = np.empty(0, np.int64)
    else:
        keys[masks & key != key] = -1
    signatures = np.zeros(len(keys), np.uint64)
    tallies = np.zeros((_TALLIES, len(offsets) - 1), np.uint8)
    _summarise(graph, frozen(offsets), keys, signatures, tallies)
    starts = np.array([offsets, graph.indptr[offsets]])
    sizes = starts[:, 1:] - starts[:, :-1]
    return read_only(Index, graph, offsets, masks, signatures, sizes, tallies)


def may_hold(index: Index, pattern: Index) -> Array:
    """Return the graphs that have enough nodes, edges and labels for a pattern."""
    slots = pattern.tallies.nonzero()[0]
    enough = (index.tallies[slots] >= pattern.tallies[slots]).all(axis=0)
    return np.flatnonzero(enough & (index.sizes >= pattern.sizes).all(axis=0))


@compiled(allocates=False)
def _summarise(
    graph: Structure, offsets: Array, keys: Array, signatures: Array, tallies: Array
) -> None:
    for member in range(len(offsets) - 1):
        for node in range(offsets[member], offsets[member + 1]):
            own, near = keys[node], np.uint64(0)
            if own >= 0:
                _tally(tallies, member, scramble(own))
            for arc in range(graph.indptr[node], graph.indptr[node + 1]):
                other = keys[graph.indices[arc]]
                if other < 0:
                    continue
                leaving, entering = graph.relations[arc] & LOW, graph.relations[arc] >> HALF
                if entering:
                    near = bag_with(near, scramble(~(entering << HALF | other)))
                if leaving:
                    hashed = scramble(leaving << HALF | other)
                    near = bag_with(near, hashed)
                    if own >= other:
                        _tally(tallies, member, scramble(np.int64(hashed) + own))
            far = _paths_of_two(graph, keys, node)
            signatures[node] = _folded(far) << np.uint64(HALF) | _folded(near)


@compiled(inline=True, allocates=False)
def _paths_of_two(graph: Structure, keys: Array, node: int) -> Any:
    """Return the bag of the labels along such paths, which is full if there are many."""
    bag, n_paths = np.uint64(0), 0
    for middle in graph.indices[graph.indptr[node] : graph.indptr[node + 1]]:
        n_paths += graph.indptr[middle + 1] - graph.indptr[middle] - 1
        if n_paths > _MOST_PATHS:
            return ~np.uint64(0)
        for end in graph.indices[graph.indptr[middle] : graph.indptr[middle + 1]]:
            if end != node and min(keys[middle], keys[end]) >= 0:
                bag = bag_with(bag, scramble(keys[middle] << HALF | keys[end]))
    return bag


@compiled(inline=True, allocates=False)
def _folded(bag: Any) -> Any:
    return (bag | bag >> np.uint64(HALF)) & np.uint64(LOW)


@compiled(inline=True, allocates=False)
def _tally(tallies: Array, member: int, hashed: Any) -> None:
    slot = hashed % np.uint64(_TALLIES)
    tallies[slot, member] += tallies[slot, member] < 255
