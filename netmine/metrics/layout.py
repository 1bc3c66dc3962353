"""Renumber a graph so that searches from many of its nodes run fast."""

from typing import NamedTuple

import numpy as np

from netmine.core.arrays import Array, group_by, offsets_of, runs
from netmine.core.graph import Graph
from netmine.core.jit import compiled
from netmine.core.traversal import component_labels
from netmine.metrics.masks import WIDTH


class Arcs(NamedTuple):
    """A graph for compiled code. Unsigned targets spare Numba its test for negative indices."""

    indptr: Array
    indices: Array

    @classmethod
    def of(cls, graph: Graph) -> "Arcs":
        return cls(graph.indptr, graph.indices.view(np.uint32))


class Layout(NamedTuple):
    """A graph whose components are runs of positions, each in order of falling degree.

    Hubs then share cache lines, and loops over arcs have lengths that the processor foresees.
    """

    forward: Graph  # its weights are the lengths, if any; its rows are not sorted
    backward: Graph  # the arcs that may follow another, turned round and without lengths
    position: Array  # of each node of the original graph
    neighborly: Array  # all positions, component by component, near ones together
    bounds: Array  # where each component starts, and the last ends

    def in_neighborly_order(self, nodes: Array | None) -> Array:
        """Return the positions of these nodes of the original graph, or of all."""
        if nodes is None:
            return self.neighborly
        chosen = np.zeros(len(self.position), bool)
        chosen[self.position[nodes]] = True
        return self.neighborly[chosen[self.neighborly]]

    def component_runs(self, sources: Array) -> tuple[Array, Array]:
        """Return where each source's component starts and ends."""
        after = self.bounds.searchsorted(sources, side="right")
        return self.bounds[after - 1], self.bounds[after]

    def span(self, sources: Array) -> range:
        """Return the positions that sources can reach, given in the order of their components."""
        first, last = self.bounds.searchsorted((sources[0], sources[-1]), side="right")
        return range(self.bounds[first - 1], self.bounds[last])

    def reach(self, sources: Array) -> Array:
        """Return the number of nodes and arcs in each source's component."""
        first, end = self.component_runs(sources)
        return end - first + self.forward.indptr[end] - self.forward.indptr[first]


def lay_out(graph: Graph, lengths: Array | None = None) -> Layout:
    labels, n = component_labels(graph), graph.n_nodes
    sizes = np.bincount(labels)
    balls, seen = np.empty(n, np.int32), np.zeros(n, np.uint8)
    _grow_balls(
        graph.indptr,
        graph.indices,
        group_by(labels, len(sizes))[0],
        seen,
        balls,
        np.empty(n, np.int32),
    )
    degrees = np.diff(graph.indptr)
    most = int(degrees.max(initial=0))
    by_degree = group_by(most - degrees, most + 1, balls)[0]
    order = group_by(labels, len(sizes), by_degree)[0]
    position = np.empty(n, np.int32)
    position[order] = np.arange(n, dtype=np.int32)
    forward = _renumbered(graph, lengths, order, position)
    backward = _turned(forward) if graph.directed else forward
    return Layout(forward, backward, position, position[balls], offsets_of(sizes))


def _turned(graph: Graph) -> Graph:
    """Turn the arcs round. Those from a node that none enters serve only a search's first step."""
    entered, indptr = np.zeros(graph.n_nodes, bool), np.zeros(graph.n_nodes + 2, np.int64)
    indices = np.empty(len(graph.indices), np.int32)
    _turn_arcs(Arcs.of(graph), entered, indptr, indices)
    return Graph(indptr=indptr[:-1], indices=indices[: indptr[-1]], directed=True)


@compiled(allocates=False)
def _turn_arcs(arcs: Arcs, entered: Array, indptr: Array, indices: Array) -> None:
    # indptr[head + 1] is the head's next free place, and ends as the start of the next row.
    for head in arcs.indices:
        entered[head] = True
    for tail in range(len(entered)):
        if entered[tail]:
            for arc in range(np.uint64(arcs.indptr[tail]), np.uint64(arcs.indptr[tail + 1])):
                indptr[arcs.indices[arc] + 2] += 1
    for head in range(2, len(indptr)):
        indptr[head] += indptr[head - 1]
    for tail in range(len(entered)):
        if entered[tail]:
            for arc in range(np.uint64(arcs.indptr[tail]), np.uint64(arcs.indptr[tail + 1])):
                row = arcs.indices[arc] + 1
                indices[indptr[row]] = tail
                indptr[row] += 1


def _renumbered(graph: Graph, lengths: Array | None, order: Array, position: Array) -> Graph:
    indptr = offsets_of(np.diff(graph.indptr)[order])
    indices = np.empty(len(graph.indices), np.int32)
    _copy_rows(graph.indptr, graph.indices, order, position, indices)
    if lengths is not None:
        lengths = lengths[runs(graph.indptr, order)[0]]
    return Graph(indptr=indptr, indices=indices, weights=lengths, directed=graph.directed)


@compiled(allocates=False)
def _copy_rows(indptr: Array, indices: Array, order: Array, position: Array, copy: Array) -> None:
    copied = 0
    for node in order:
        for arc in range(indptr[node], indptr[node + 1]):
            copy[copied] = position[indices[arc]]
            copied += 1


_FREE, _BORDERING, _TAKEN = 0, 1, 2


@compiled(allocates=False)
def _grow_balls(
    indptr: Array, indices: Array, nodes: Array, state: Array, order: Array, border: Array
) -> None:
    """Order the nodes so that each run of WIDTH is close together, by short searches.

    A search starts at the node that earlier ones came upon last, and so lies beside them.
    """
    taken = n_border = 0
    for root in nodes:
        if state[root] == _FREE:
            border[0], n_border = root, 1
        while n_border:
            n_border -= 1
            seed = border[n_border]
            if state[seed] == _TAKEN:
                continue
            done, full = taken, (taken // WIDTH + 1) * WIDTH
            state[seed], order[taken] = _TAKEN, seed
            taken += 1
            while done < taken:
                node = order[done]
                done += 1
                for arc in range(indptr[node], indptr[node + 1]):
                    other = indices[arc]
                    if state[other] != _TAKEN and taken < full:
                        state[other], order[taken] = _TAKEN, other
                        taken += 1
                    elif state[other] == _FREE:
                        state[other], border[n_border] = _BORDERING, other
                        n_border += 1
