"""How much each source depends on each node, by Brandes's method (2001).

A search lists the arcs that lie on shortest paths, each after those that lead to it. Counting
paths and sharing them out are then flat passes over that list, with no branch to mispredict.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from netmine.core.arrays import Array
from netmine.core.jit import compiled
from netmine.core.traversal import UNREACHED, dijkstra
from netmine.metrics.layout import Arcs, Layout

_EQUAL_LENGTHS = 1 + 1e-10  # 0.1 + 0.2 ties with 0.3
_MOST_PATHS = 1e280  # beyond this, count in logarithms


class Problem(NamedTuple):
    """By position: the number of targets, and of sources, that each node stands for."""

    layout: Layout
    targets: Array
    sources: Array


class _Search(NamedTuple):
    order: Array  # the nodes reached, nearest first
    tails: Array  # the arcs on shortest paths
    heads: Array
    seen: Array  # 0 between searches
    waiting: Array


class _Sums(NamedTuple):
    paths: Array  # 0 between searches
    onward: Array  # over all paths that go on from the node: targets / paths, at their ends
    total: Array
    squares: Array


def dependencies(problem: Problem, sources: Array) -> tuple[range, Array]:
    """Return a span of positions, with the sums and the sums of squares of their dependencies."""
    layout = problem.layout
    graph, span = layout.forward, layout.span(sources)
    n, forward = graph.n_nodes, Arcs.of(graph)
    order, waiting = np.empty((2, n + 1), np.uint32)
    tails, heads = np.empty((2, graph.indptr[span.stop] - graph.indptr[span.start] + 1), np.uint32)
    search = _Search(order, tails, heads, np.zeros(n, np.uint8), waiting)
    sums = np.zeros((4, n))
    shared = search, _Sums(*sums), problem.targets, problem.sources, sources
    if graph.weights is None:
        first, end = layout.component_runs(sources)
        _by_hops(forward, Arcs.of(layout.backward), first, end, *shared)
    else:
        distance, scratch = np.full(n, UNREACHED, np.float64), np.empty((3, n), np.int32)
        _by_lengths(graph.indptr, graph.indices, graph.weights, distance, scratch, *shared)
    return span, sums[2:, span.start : span.stop]


@compiled(allocates=False)
def _by_hops(
    forward: Arcs,
    backward: Arcs,
    firsts: Array,
    ends: Array,
    search: _Search,
    sums: _Sums,
    targets: Array,
    repeats: Array,
    sources: Array,
) -> None:
    for place, source in enumerate(sources):
        n_nodes, n_arcs = _levels(forward, backward, search, source, firsts[place], ends[place])
        _share_out(search, n_nodes, n_arcs, sums, targets, repeats[source])


@compiled(inline=True, allocates=False)
def _levels(
    forward: Arcs, backward: Arcs, search: _Search, source: Any, first: int, end: int
) -> Any:
    """List each level's arcs from whichever side has fewer: the frontier, or the nodes left.

    A seen node with an arc to an unseen one is on the frontier, so one flag a node is enough.
    """
    order, heads, seen = search.order, search.heads, search.seen
    order[0], seen[source] = source, 1
    done, reached, n_arcs, n_waiting = np.uint64(0), np.uint64(1), np.uint64(0), -1
    arcs_left = backward.indptr[end] - backward.indptr[first]
    while done < reached:
        frontier_arcs = 0
        for place in range(done, reached):
            node = order[place]
            frontier_arcs += forward.indptr[node + 1] - forward.indptr[node]
            arcs_left -= backward.indptr[node + 1] - backward.indptr[node]
        level_start = n_arcs
        if done and frontier_arcs > arcs_left + ((end - first) if n_waiting < 0 else n_waiting):
            n_waiting = _still_waiting(search, n_waiting, first, end)
            n_arcs = _list_arcs(
                backward,
                search.waiting,
                np.uint64(0),
                np.uint64(n_waiting),
                seen,
                1,
                heads,
                search.tails,
                n_arcs,
            )
        else:
            n_arcs = _list_arcs(forward, order, done, reached, seen, 0, search.tails, heads, n_arcs)
        done = reached
        for arc in range(level_start, n_arcs):
            head = heads[arc]
            order[reached] = head
            reached += np.uint64(seen[head] == 0)
            seen[head] = 1
    return reached, n_arcs


@compiled(inline=True, allocates=False)
def _list_arcs(
    arcs: Arcs,
    nodes: Array,
    start: Any,
    stop: Any,
    seen: Array,
    wanted: int,
    near: Array,
    far: Array,
    n_arcs: Any,
) -> Any:
    for place in range(start, stop):
        node = nodes[place]
        for arc in range(np.uint64(arcs.indptr[node]), np.uint64(arcs.indptr[node + 1])):
            other = arcs.indices[arc]
            near[n_arcs], far[n_arcs] = node, other  # written always, kept or not
            n_arcs += np.uint64(seen[other] == wanted)
    return n_arcs


@compiled(inline=True, allocates=False)
def _still_waiting(search: _Search, n_waiting: int, first: int, end: int) -> Any:
    """Keep the nodes not yet reached. A negative number says that none are listed so far."""
    if n_waiting < 0:
        n_waiting = end - first
        for place in range(np.uint64(n_waiting)):
            search.waiting[place] = np.uint64(first) + place
    kept = np.uint64(0)
    for place in range(np.uint64(n_waiting)):
        node = search.waiting[kept] = search.waiting[place]
        kept += np.uint64(search.seen[node] == 0)
    return np.int64(kept)


@compiled(allocates=False)
def _by_lengths(
    indptr: Array,
    indices: Array,
    lengths: Array,
    distance: Array,
    scratch: Array,
    search: _Search,
    sums: _Sums,
    targets: Array,
    repeats: Array,
    sources: Array,
) -> None:
    order, heap, place = scratch[0], scratch[1], scratch[2]
    for source in sources:
        reached = dijkstra(indptr, indices, lengths, np.int64(source), distance, order, heap, place)
        n_arcs = np.uint64(0)
        for rank in range(reached):
            node = search.order[rank] = np.uint32(order[rank])
            here = distance[node]
            distance[node] = UNREACHED  # so no arc leads back, however short
            for arc in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                other = np.uint32(indices[arc])
                search.tails[n_arcs], search.heads[n_arcs] = node, other
                n_arcs += np.uint64(here + lengths[arc] <= distance[other] * _EQUAL_LENGTHS)
        _share_out(search, np.uint64(reached), n_arcs, sums, targets, repeats[source])


@compiled(allocates=False)
def _share_out(
    search: _Search, n_nodes: Any, n_arcs: Any, sums: _Sums, targets: Array, repeats: float
) -> None:
    """Add the listed search's dependencies to the sums, and clear up."""
    order, tails, heads, paths, onward = (
        search.order,
        search.tails,
        search.heads,
        sums.paths,
        sums.onward,
    )
    paths[order[0]] = 1.0
    for arc in range(n_arcs):
        paths[heads[arc]] += paths[tails[arc]]
    overflows = False
    for place in range(n_nodes):
        node = order[place]
        onward[node] = targets[node] / paths[node]
        overflows |= paths[node] > _MOST_PATHS
    if overflows:
        _share_in_logarithms(search, n_nodes, n_arcs, sums, targets)
    else:
        for back in range(np.uint64(1), n_arcs + np.uint64(1)):
            onward[tails[n_arcs - back]] += onward[heads[n_arcs - back]]
    for place in range(np.uint64(1), n_nodes):
        node = order[place]
        dependency = paths[node] * (onward[node] - targets[node] / paths[node])
        sums.total[node] += repeats * dependency
        sums.squares[node] += repeats * dependency * dependency
        paths[node], search.seen[node] = 0.0, 0
    paths[order[0]], search.seen[order[0]] = 0.0, 0


@compiled(inline=True, allocates=False)
def _share_in_logarithms(
    search: _Search, n_nodes: Any, n_arcs: Any, sums: _Sums, targets: Array
) -> None:
    """Do the same where counts outgrow a float, as on a large grid. Leaves all `paths` at 1."""
    logs = sums.paths
    for place in range(n_nodes):
        node = search.order[place]
        logs[node], sums.onward[node] = -math.inf if place else 0.0, targets[node]
    for arc in range(n_arcs):
        logs[search.heads[arc]] = np.logaddexp(logs[search.heads[arc]], logs[search.tails[arc]])
    for arc in range(np.int64(n_arcs) - 1, -1, -1):
        tail, head = search.tails[arc], search.heads[arc]
        sums.onward[tail] += math.exp(logs[tail] - logs[head]) * sums.onward[head]
    for place in range(n_nodes):
        logs[search.order[place]] = 1.0
