"""Single searches that measure a whole component, and the bounds that follow from each."""

from typing import Any, NamedTuple

import numpy as np

from netmine.core.arrays import Array
from netmine.core.graph import Graph
from netmine.core.jit import compiled
from netmine.core.traversal import UNREACHED, dijkstra
from netmine.metrics.layout import Arcs

_PULL_FROM = 4  # once the frontier has a quarter as many arcs as the nodes not yet reached


class Searcher:
    """Searches along a graph's arcs, by its weights if it has any, with shared scratch space."""

    def __init__(self, graph: Graph, turned: Graph) -> None:
        self.graph, self.arcs = graph, (Arcs.of(graph), Arcs.of(turned))
        self.distance = np.full(
            graph.n_nodes, UNREACHED, np.int32 if graph.weights is None else float
        )
        self.order, self.heap, self.place = np.empty((3, graph.n_nodes), np.int32)

    def __call__(self, source: int, members: Array, n_arcs: int) -> tuple[Array, float]:
        """Return the distances to the source's strong component, and the longest to any node."""
        graph, distance, order = self.graph, self.distance, self.order
        if graph.weights is not None:
            arcs = graph.indptr, graph.indices, graph.weights
            n = dijkstra(*arcs, source, distance, order, self.heap, self.place)
        elif graph.directed:
            n = _hops(
                *self.arcs, source, np.arange(graph.n_nodes), len(graph.indices), distance, order
            )
        else:
            n = _hops(*self.arcs, source, members, n_arcs, distance, order)
        found = distance[members].astype(float), float(distance[order[n - 1]])
        distance[members if n == len(members) else order[:n]] = UNREACHED
        return found


@compiled(allocates=False)
def _hops(
    forward: Arcs,
    backward: Arcs,
    source: int,
    nodes: Array,
    arcs_left: int,
    hops: Array,
    order: Array,
) -> int:
    """Like `breadth_first` within `nodes`, but at wide levels each looks for one parent."""
    hops[source], order[0] = 0, source
    done, reached, level, frontier_arcs = 0, 1, 0, 0
    while done < reached < len(nodes):
        stop, pulls = reached, frontier_arcs * _PULL_FROM > arcs_left + len(nodes)
        if pulls:
            for node in nodes:
                if hops[np.uint64(node)] == UNREACHED and _has_parent(
                    backward, np.uint64(node), hops, level
                ):
                    hops[node], order[reached] = level + 1, node
                    reached += 1
        else:
            for place in range(done, stop):
                tail = np.uint32(order[place])
                for arc in range(
                    np.uint64(forward.indptr[tail]), np.uint64(forward.indptr[tail + 1])
                ):
                    other = forward.indices[arc]
                    if hops[other] == UNREACHED:
                        hops[other], order[reached] = level + 1, other
                        reached += 1
        done, level, frontier_arcs = stop, level + 1, 0
        for place in range(done, reached):
            head = np.uint32(order[place])
            frontier_arcs += forward.indptr[head + 1] - forward.indptr[head]
        arcs_left -= frontier_arcs
    return reached


@compiled(inline=True, allocates=False)
def _has_parent(backward: Arcs, node: Any, hops: Array, level: int) -> Any:
    arc, end = np.uint64(backward.indptr[node]), np.uint64(backward.indptr[node + np.uint64(1)])
    while arc < end and hops[backward.indices[arc]] != level:
        arc += np.uint64(1)
    return arc < end


class Members(NamedTuple):
    """The nodes of one strong component."""

    upper: Array  # no path longer than the longest found starts here, unless within this bound
    lower: Array  # at most the eccentricity; infinite once searched from
    ties: Array  # tiny and rising with the degree: hubs make centres, and leaves rims


@compiled(allocates=False)
def tighten(
    members: Members, away: Array, back: Array, farthest: float, longest: float, directed: bool
) -> tuple[int, int, int]:
    """Apply the distances from and to a pivot; return the number open, a rim node and a centre."""
    upper, lower, ties = members
    reach = farthest
    if not directed:  # then both ends of a longer path are open
        reach = 0.0
        for node in range(len(away)):
            reach = max(reach, away[node] * (upper[node] > longest))
    n_open, rim, centre, highest, lowest = 0, 0, 0, -np.inf, np.inf
    for node in range(len(away)):
        upper[node] = min(upper[node], back[node] + reach)
        lower[node] = max(lower[node], back[node], farthest - away[node])
        n_open += upper[node] > longest
        if upper[node] > longest and upper[node] * (1 - ties[node]) > highest:
            rim, highest = node, upper[node] * (1 - ties[node])
        if lower[node] * (1 - ties[node]) < lowest:
            centre, lowest = node, lower[node] * (1 - ties[node])
    return n_open, rim, centre
