"""The diameter, from bounds on eccentricities in place of a search from every node.

A node is open while it may be an end of a path longer than the longest found. Single searches,
from the rim and from the centre in turn, close most nodes (Takes and Kosters, 2011; Crescenzi et
al., 2013). Once they stop paying, the rest are searched 256 at a time.
"""

import math

import numpy as np

from netmine.core.arrays import Array, group_by
from netmine.core.convert import GraphLike, as_graph
from netmine.core.graph import Graph
from netmine.core.traversal import UNREACHED, breadth_first, component_labels, dijkstra
from netmine.metrics.inputs import lengths_of
from netmine.metrics.masks import WIDTH
from netmine.metrics.sweep import sweep

_WINDOW = 8  # single searches that are judged together
_CLOSED_A_SEARCH = 16  # what the same time would close in a search of 256
_SPREADING_ROUNDS = 6


def diameter(graph: GraphLike, *, length: str | None = None, n_jobs: int | None = None) -> float:
    """Return the longest distance from a node to one that it reaches, or 0 without any edge.

    Paths follow direction, and count hops unless `length` names an edge column. The answer is
    exact. Real networks need few searches; where all nodes are alike, as on a ring, each needs
    one, and `path_lengths` with `n_samples` gives bounds sooner.

    >>> diameter(Graph.from_edges([(0, 1), (1, 2), (3, 4)]))
    2
    """
    graph = as_graph(graph)
    longest, _ = diameter_bounds(graph, lengths_of(graph, length), 0, math.inf, n_jobs)
    return int(longest) if length is None else longest


def diameter_bounds(
    graph: Graph, lengths: Array | None, known: float, most_sources: float, n_jobs: int | None
) -> tuple[float, float]:
    """Return bounds, which meet unless it would take searches from over `most_sources` nodes."""
    labels = component_labels(graph, strong=True)
    sizes = np.bincount(labels)
    bounds = _Bounds(graph, lengths, known, component_labels(graph) if graph.directed else labels)
    nodes, offsets = group_by(labels, len(sizes))
    large = np.flatnonzero(sizes > (WIDTH if lengths is None else WIDTH // _WINDOW))
    for label in large[np.argsort(-sizes[large], kind="stable")]:
        bounds.narrow(nodes[offsets[label] : offsets[label + 1]].astype(np.intp), most_sources)
    if graph.directed:
        bounds.spread()
    unsure = np.flatnonzero(bounds.upper > bounds.longest)
    # Small components are cheap, so the limit is on the nodes that the searches could visit.
    if bounds.reach[unsure].sum() > most_sources * graph.n_nodes:
        unsure = unsure[np.argsort(-bounds.upper[unsure], kind="stable")]
        unsure, left = np.split(unsure, [int(most_sources)])
    else:
        left = unsure[:0]
    longest = float(bounds.longest)
    if len(unsure):
        longest = float(sweep(graph, lengths, unsure, n_jobs).farthest.max(initial=longest))
    return longest, float(bounds.upper[left].max(initial=longest))


class _Searcher:
    """Single searches that share their scratch space."""

    def __init__(self, graph: Graph, lengths: Array | None) -> None:
        self.graph, self.lengths = graph, lengths
        self.distance = np.full(graph.n_nodes, UNREACHED, np.int32 if lengths is None else float)
        self.order, self.heap, self.place = np.empty((3, graph.n_nodes), np.int32)

    def __call__(self, source: int, members: Array) -> tuple[Array, float]:
        """Return the distances to these nodes, and the longest to any."""
        graph, distance, order = self.graph, self.distance, self.order
        if self.lengths is None:
            n = breadth_first(graph.indptr, graph.indices, source, graph.n_nodes, distance, order)
        else:
            arcs = graph.indptr, graph.indices, self.lengths
            n = dijkstra(*arcs, source, distance, order, self.heap, self.place)
        found = distance[members].astype(float), float(distance[order[n - 1]])
        distance[members if n == len(members) else order[:n]] = UNREACHED
        return found


class _Bounds:
    """No path longer than `longest` starts at a node unless it is within the node's `upper`."""

    def __init__(self, graph: Graph, lengths: Array | None, known: float, weak: Array) -> None:
        self.graph, self.lengths, self.longest = graph, lengths, known
        self.reach = np.bincount(weak)[weak]
        self.upper = (self.reach - 1.0) * (1 if lengths is None else lengths.max(initial=0))
        self.outward = self.inward = _Searcher(graph, lengths)
        if graph.directed:
            turned = Graph(
                indptr=graph.indptr, indices=graph.indices, weights=lengths, directed=True
            ).reversed()
            self.inward = _Searcher(turned, turned.weights)

    def narrow(self, members: Array, most_searches: float) -> None:
        """Search from chosen members of a strong component, for as long as that pays."""
        upper, lower = self.upper[members], np.zeros(len(members))
        degrees = self.graph.indptr[members + 1] - self.graph.indptr[members]
        n_open: list[int] = []
        while (is_open := upper > self.longest).any() and len(n_open) < most_searches:
            n_open.append(np.count_nonzero(is_open))
            if not self._pays(n_open):
                break
            merit = upper if len(n_open) % 2 == 0 else -lower
            best = np.flatnonzero(merit == merit.max())
            pivot = best[np.argmin(degrees[best]) if merit is upper else np.argmax(degrees[best])]
            away, farthest = self.outward(int(members[pivot]), members)
            back, farthest_back = away, farthest
            if self.graph.directed:
                back, farthest_back = self.inward(int(members[pivot]), members)
            self.longest = max(self.longest, farthest, farthest_back)
            np.maximum(lower, np.maximum(back, farthest - away), out=lower)
            lower[pivot] = np.inf  # never again
            if not self.graph.directed:  # then both ends of a longer path are open
                farthest = away[is_open].max()
            np.minimum(upper, back + farthest, out=upper)
        self.upper[members] = upper

    def _pays(self, n_open: list[int]) -> bool:
        if self.lengths is not None or len(n_open) <= _WINDOW:
            return True
        # A search may close nothing and yet prepare the next, so spend a share of the rest anyway.
        closed = n_open[-1 - _WINDOW] - n_open[-1]
        cheap = len(n_open) * _CLOSED_A_SEARCH * _WINDOW < n_open[-1]
        return cheap or closed >= _WINDOW * _CLOSED_A_SEARCH

    def spread(self) -> None:
        """Bound each node by the nodes that its arcs lead to, which crosses strong components."""
        indptr, indices = self.graph.indptr, self.graph.indices
        leaving = np.diff(indptr) > 0
        self.upper[~leaving] = 0
        steps = 1 if self.lengths is None else self.lengths
        for _ in range(_SPREADING_ROUNDS if leaving.any() else 0):
            onward = np.maximum.reduceat(self.upper[indices] + steps, indptr[:-1][leaving])
            self.upper[leaving] = np.minimum(self.upper[leaving], onward)
