"""Lower bounds from one graph to many at once, by counting labels and degrees."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from netmine.core.arrays import Array, owners
from netmine.matching.edit.workspace import Graphs
from netmine.matching.structure import HALF, LOW


class _Counts(NamedTuple):
    """How many items of each kind each graph has."""

    by_graph: sparse.csr_array
    by_kind: sparse.csc_array
    totals: Array

    @classmethod
    def of(cls, members: Array, kinds: Array, n_graphs: int) -> "_Counts":
        shape = n_graphs, kinds.max(initial=0) + 1
        counts = sparse.csr_array((np.ones(len(kinds), np.int64), (members, kinds)), shape)
        return cls(counts, counts.tocsc(), np.bincount(members, minlength=n_graphs))

    def price(self, member: int, deletion: int, insertion: int, substitution: int) -> Array:
        """Return the least price of editing one graph's items into each graph's."""
        shared = np.zeros(len(self.totals), np.int64)
        own, columns = slice(*self.by_graph.indptr[member : member + 2]), self.by_kind
        for kind, count in zip(self.by_graph.indices[own], self.by_graph.data[own], strict=True):
            holders = slice(columns.indptr[kind], columns.indptr[kind + 1])
            shared[columns.indices[holders]] += np.minimum(columns.data[holders], count)
        surplus = self.totals[member] - self.totals
        n_changed = np.minimum(self.totals, self.totals[member]) - shared
        return np.maximum(surplus * deletion, -surplus * insertion) + n_changed * substitution


class Screen:
    """Counts of node labels, of edge labels, and of the nodes that reach each degree."""

    def __init__(self, graphs: Graphs) -> None:
        graph, self.prices, n_graphs = graphs.graph, graphs.prices, len(graphs.offsets) - 1
        members, sources = owners(graphs.offsets), owners(graph.indptr)
        self.nodes = _Counts.of(members, graph.nodes & LOW, n_graphs)
        # Each edge, or arc, is seen from both of its ends.
        edges = np.column_stack([graph.relations & LOW, graph.relations >> HALF]).ravel()
        ends = np.repeat(sources, 2)[edges > 0]
        self.edges = _Counts.of(members[ends], edges[edges > 0], n_graphs)
        ranks = np.arange(len(ends)) - np.searchsorted(ends, ends)
        self.degrees = _Counts.of(members[ends], ranks, n_graphs)

    def lower_bounds(self, member: int) -> Array:
        """Bound the price of editing one graph into each."""
        deletion, insertion, substitution = self.prices.least_edge // 2
        by_labels = self.edges.price(member, deletion, insertion, substitution)
        by_degrees = self.degrees.price(member, deletion, insertion, deletion + insertion)
        return self.nodes.price(member, *self.prices.least_node) + np.maximum(by_labels, by_degrees)
