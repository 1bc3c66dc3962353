"""Graphs prepared for search, with the summaries that rule out most graphs and nodes at once."""

from typing import Any, NamedTuple

import numpy as np

from netmine.core.arrays import Array, frozen
from netmine.core.bits import scramble
from netmine.core.jit import compiled
from netmine.matching.structure import HALF, LOW, Structure, bag_with, read_only

TALLIES = 64


class Index(NamedTuple):
    """Graphs side by side. A pattern's summaries never exceed those of what it matches."""

    graph: Structure
    offsets: Array
    masks: Array  # for a pattern, the bits of each node's code that matter
    signatures: Array  # for each node, the bag of its edges with the labels they lead to
    tallies: Array  # for each graph, hashed counts of labels and labelled edges, up to 255

    def __reduce__(self) -> tuple[Any, ...]:
        return read_only, (Index, *self)

    def member(self, position: int, by_degree: bool = False) -> "Index":
        """Return the index of one graph, if wanted with its nodes in order of rising degree."""
        first, end = self.offsets[position : position + 2].tolist()
        graph, signatures = self.graph.member(first, end), self.signatures[first:end]
        if by_degree:
            order = np.argsort(np.diff(graph.indptr), kind="stable")
            graph, signatures = graph.reordered(order), signatures[order]
        tallies = self.tallies[position : position + 1]
        return read_only(Index, graph, np.array([0, end - first]), self.masks, signatures, tallies)


def index_of(graph: Structure, offsets: Array, key: int, masks: Array | None = None) -> Index:
    """Summarise graphs by the bits `key` of their labels. Nodes that leave those open stay out."""
    keys = graph.nodes & key
    if masks is None:
        masks = np.empty(0, np.int64)
    else:
        keys[masks & key != key] = -1
    signatures = np.zeros(len(keys), np.uint64)
    tallies = np.zeros((len(offsets) - 1, TALLIES), np.uint8)
    _summarise(graph, frozen(offsets), keys, signatures, tallies)
    return read_only(Index, graph, offsets, masks, signatures, tallies)


@compiled(allocates=False)
def may_hold(index: Index, member: int, pattern: Index) -> bool:
    """Tell whether a graph has enough nodes, edges and labels for a pattern."""
    first, end = index.offsets[member], index.offsets[member + 1]
    short = end - first < len(pattern.masks)
    short |= index.graph.indptr[end] - index.graph.indptr[first] < len(pattern.graph.indices)
    for slot in range(TALLIES):
        short |= index.tallies[member, slot] < pattern.tallies[0, slot]
    return not short


@compiled(allocates=False)
def _summarise(
    graph: Structure, offsets: Array, keys: Array, signatures: Array, tallies: Array
) -> None:
    for member in range(len(tallies)):
        for node in range(offsets[member], offsets[member + 1]):
            own, signature = keys[node], np.uint64(0)
            if own >= 0:
                _tally(tallies, member, scramble(own))
            for arc in range(graph.indptr[node], graph.indptr[node + 1]):
                other = keys[graph.indices[arc]]
                if other < 0:
                    continue
                leaving, entering = graph.relations[arc] & LOW, graph.relations[arc] >> HALF
                if entering:
                    signature = bag_with(signature, scramble(~(entering << HALF | other)))
                if leaving:
                    hashed = scramble(leaving << HALF | other)
                    signature = bag_with(signature, hashed)
                    if own >= other:
                        _tally(tallies, member, scramble(np.int64(hashed) + own))
            signatures[node] = signature


@compiled(inline=True, allocates=False)
def _tally(tallies: Array, member: int, hashed: Any) -> None:
    slot = hashed % np.uint64(TALLIES)
    tallies[member, slot] += tallies[member, slot] < 255
