"""The least cut between two nodes, by a maximum flow along shortest paths (Dinitz, 1970).

igraph's flow needs over 350 bytes an edge and cannot be interrupted; this one needs about 40.
"""

from typing import NamedTuple

import numpy as np

from netmine.core import Graph
from netmine.core.arrays import Array, group_by
from netmine.core.jit import compiled
from netmine.core.runner import checkpoint
from netmine.partition.level import SLICE_ARCS, whole

_UNREACHED = -1


class Residual(NamedTuple):
    """What each arc can still carry."""

    indptr: Array
    indices: Array
    opposite: Array  # the same edge's other arc
    room: Array


def target_side(graph: Graph, source: int, target: int) -> Array:
    """Mark the nodes that can still send to `target` once the flow is greatest."""
    room = (
        np.ones(len(graph.indices), np.int64) if graph.weights is None else whole(graph.weights)[0]
    )
    # Rows are sorted and symmetric, so sorting the arcs by their heads turns each one round.
    net = Residual(graph.indptr, graph.indices, group_by(graph.indices, graph.n_nodes)[0], room)
    scratch = np.empty(graph.n_nodes, np.int64)
    while True:
        checkpoint()
        hops = np.full(graph.n_nodes, _UNREACHED, np.int32)
        _measure(net, source, target, hops, scratch)
        if hops[source] == _UNREACHED:
            return hops != _UNREACHED
        next_arcs = graph.indptr.copy()
        while _augment(net, source, target, hops, next_arcs, scratch):
            checkpoint()


@compiled(allocates=False)
def _measure(net: Residual, source: int, target: int, hops: Array, order: Array) -> None:
    """Count the hops to `target` over arcs with room, as far out as `source`."""
    hops[target], order[0] = 0, target
    done, reached = 0, 1
    while done < reached and hops[source] == _UNREACHED:
        node = order[done]
        done += 1
        for arc in range(net.indptr[node], net.indptr[node + 1]):
            other = net.indices[arc]
            if hops[other] == _UNREACHED and net.room[net.opposite[arc]]:
                hops[other], order[reached] = hops[node] + 1, other
                reached += 1


@compiled(allocates=False)
def _augment(
    net: Residual, source: int, target: int, hops: Array, next_arcs: Array, path: Array
) -> bool:
    """Fill shortest paths for one slice, and tell whether any may be left.

    No arc of a node before its `next_arcs` lies on a shortest path with room.
    """
    node, length, steps = source, 0, 0
    while True:
        steps += 1
        arc = next_arcs[node]
        if node == target:
            _fill(net, path[:length])
            if steps > SLICE_ARCS:
                return True
            node, length = source, 0
        elif arc == net.indptr[node + 1]:  # a dead end
            if not length:
                return False
            hops[node], length = _UNREACHED, length - 1
            node = net.indices[net.opposite[path[length]]]
        elif net.room[arc] and hops[net.indices[arc]] == hops[node] - 1:
            path[length], node = arc, net.indices[arc]
            length += 1
        else:
            next_arcs[node] += 1


@compiled(inline=True, allocates=False)
def _fill(net: Residual, path: Array) -> None:
    flow = net.room[path[0]]
    for arc in path:
        flow = min(flow, net.room[arc])
    for arc in path:
        net.room[arc] -= flow
        net.room[net.opposite[arc]] += flow
