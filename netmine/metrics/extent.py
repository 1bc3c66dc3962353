"""The diameter, from bounds on eccentricities in place of a search from every node.

A node is open while it may be an end of a path longer than the longest found. Single searches,
from the rim and from the centre in turn, close most nodes (Takes and Kosters, 2011; Crescenzi et
al., 2013). Once they stop paying, the rest are searched 256 at a time.
"""

import math

import numpy as np

from netmine.core.arrays import Array, frozen, group_by
from netmine.core.convert import GraphLike, as_graph
from netmine.core.graph import Graph
from netmine.core.jit import compiled
from netmine.core.runner import count_threads
from netmine.core.traversal import component_labels
from netmine.metrics.inputs import lengths_of
from netmine.metrics.masks import WIDTH
from netmine.metrics.pivots import Members, Searcher, tighten
from netmine.metrics.sweep import sweep

_WINDOW = 8  # single searches that are judged together
_CLOSED_A_SEARCH = 16  # what the same time would close in a search of 256
_SEARCHES_A_SWEEP = 32  # what a search of 256 costs at the least, with its set-up
_SPREADING_ROUNDS = 3


def diameter(graph: GraphLike, *, length: str | None = None, n_jobs: int | None = None) -> float:
    """Return the longest distance from a node to one that it reaches, or 0 without any edge.

    Paths follow direction, and count hops unless `length` names an edge column. The answer is
    exact. Real networks need few searches; where all nodes are alike, as on a ring, each needs
    one, and `path_lengths` with `n_samples` gives bounds sooner.

    >>> diameter(Graph.from_edges([(0, 1), (1, 2), (3, 4)]))
    2
    """
    graph, n_jobs = as_graph(graph), count_threads(n_jobs)
    longest, _ = diameter_bounds(graph, lengths_of(graph, length), 0, math.inf, n_jobs)
    return int(longest) if length is None else longest


def diameter_bounds(
    graph: Graph, lengths: Array | None, known: float, most_sources: float, n_jobs: int | None
) -> tuple[float, float]:
    """Return bounds, which meet unless it would take searches from over `most_sources` nodes."""
    graph = Graph(
        indptr=graph.indptr, indices=graph.indices, weights=lengths, directed=graph.directed
    )
    weak = component_labels(graph)
    strong = component_labels(graph, strong=True) if graph.directed else weak
    sizes, reach = np.bincount(strong), np.bincount(weak)[weak]
    bounds = _Bounds(graph, known, reach)
    most_searches = _WINDOW + most_sources / (4 * _CLOSED_A_SEARCH)
    nodes, offsets = group_by(strong, len(sizes))
    for place, label in enumerate(np.argsort(-sizes, kind="stable")):
        if sizes[label] <= (WIDTH if place >= _WINDOW else 1):
            break
        bounds.narrow(nodes[offsets[label] : offsets[label + 1]].astype(np.int64), most_searches)
    if graph.directed:
        bounds.spread(nodes)  # SciPy numbers strong components from the sinks up
    longest, unsure = float(bounds.longest), np.flatnonzero(bounds.upper > bounds.longest)
    if reach[unsure].sum() > most_sources * graph.n_nodes:  # small components count for less
        return longest, float(bounds.upper.max())
    if len(unsure):
        concerned = np.flatnonzero(np.isin(weak, weak[unsure]))
        if 2 * len(concerned) < graph.n_nodes:
            graph, unsure = graph.take(concerned), concerned.searchsorted(unsure)
        longest = float(sweep(graph, graph.weights, unsure, n_jobs).farthest.max(initial=longest))
    return longest, longest


class _Bounds:
    """A path longer than `longest` is within the `upper` bound of the node that it starts at."""

    def __init__(self, graph: Graph, known: float, reach: Array) -> None:
        self.graph, self.longest = graph, float(known)
        self.upper = (reach - 1.0) * (1 if graph.weights is None else graph.weights.max(initial=0))
        self.outward = Searcher(graph, graph.reversed())
        self.inward = Searcher(graph.reversed(), graph) if graph.directed else None

    def narrow(self, nodes: Array, most_searches: float) -> None:
        """Search from chosen nodes of a strong component, for as long as that pays."""
        upper = self.upper[nodes]
        if upper[0] <= self.longest:
            return
        degrees = self.graph.indptr[nodes + 1] - self.graph.indptr[nodes]
        members = Members(upper, np.zeros(len(nodes)), degrees * (1e-9 / degrees.max()))
        pivot, n_arcs, n_open = int(degrees.argmax()), int(degrees.sum()), [len(nodes)]
        while n_open[-1] and len(n_open) <= most_searches and self._pays(n_open):
            search = int(nodes[pivot]), nodes, n_arcs
            away, farthest = self.outward(*search)
            back, farthest_back = self.inward(*search) if self.inward else (away, farthest)
            self.longest = max(self.longest, farthest, farthest_back)
            members.lower[pivot] = np.inf
            count, rim, centre = tighten(
                members, away, back, farthest, self.longest, bool(self.inward)
            )
            pivot = rim if len(n_open) % 2 else centre
            n_open.append(count)
        self.upper[nodes] = upper

    def _pays(self, n_open: list[int]) -> bool:
        if self.graph.weights is not None or len(n_open) <= _WINDOW:
            return True
        # A search may close nothing and yet prepare the next, so spend a share of the rest anyway.
        cheap = len(n_open) * _CLOSED_A_SEARCH * _WINDOW < n_open[-1]
        closed = (n_open[-1 - _WINDOW] - n_open[-1]) / _WINDOW
        return cheap or closed >= min(_CLOSED_A_SEARCH, n_open[-1] / _SEARCHES_A_SWEEP)

    def spread(self, nodes: Array) -> None:
        """Bound each node by those that its arcs lead to, which crosses strong components.

        Any order of the nodes is right, and one with the sinks first is tightest.
        """
        graph, upper = self.graph, self.upper
        lengths = frozen(np.empty(0)) if graph.weights is None else graph.weights
        for _ in range(_SPREADING_ROUNDS):
            _spread_bounds(graph.indptr, graph.indices, lengths, nodes, upper)
        for _ in range(_WINDOW):
            if upper.max(initial=0) > self.longest:
                top = int(upper.argmax())
                upper[top] = self.outward(top, np.array([top]), 0)[1]
                self.longest = max(self.longest, upper[top])


@compiled(allocates=False)
def _spread_bounds(
    indptr: Array, indices: Array, lengths: Array, nodes: Array, upper: Array
) -> None:
    for node in nodes:
        onward = 0.0
        for arc in range(indptr[node], indptr[node + 1]):
            if indices[arc] != node:
                onward = max(onward, upper[indices[arc]] + (lengths[arc] if len(lengths) else 1))
        upper[node] = min(upper[node], onward)
