"""The descriptors that count hops in simple graphs: Wiener's and Morgan's."""

import numpy as np

from netmine.core import Graph, GraphDatabase
from netmine.core.arrays import Array, frozen, owners
from netmine.core.bits import popcount
from netmine.core.jit import compiled
from netmine.core.memory import require_memory
from netmine.core.runner import cut, run_blocks
from netmine.core.traversal import UNREACHED, breadth_first

_SMALL = 512  # nodes; above this, a search that follows its frontier beats sweeping all arcs


def wiener(database: GraphDatabase, n_jobs: int | None) -> Array:
    """Return each graph's sum of distances over its connected pairs."""
    small = database.sizes <= _SMALL
    arcs = np.diff(database.graph.indptr[database.offsets])
    blocks = cut(len(database), small * 15 * (database.sizes // 64 + 1) * (arcs + database.sizes))
    parts = run_blocks(_wiener_block, database, blocks, n_jobs=n_jobs, description="Wiener")
    doubled = np.concatenate([np.empty(0, np.int64), *parts])
    if not small.all():
        from netmine.metrics.sweep import sweep

        large = database[~small]
        distances = sweep(large.graph, None, n_jobs=n_jobs).distance.astype(np.int64)
        doubled[~small] = np.add.reduceat(distances, large.offsets[:-1])
    return doubled // 2


def _wiener_block(database: GraphDatabase, block: range) -> Array:
    graph, totals = database.graph, np.zeros(len(block), np.int64)
    scratch = *np.empty((2, _SMALL), np.uint64), np.empty(_SMALL**2, np.uint32)
    _sum_distances(graph.indptr, graph.indices, database.offsets[block.start :], *scratch, totals)
    return totals


@compiled(allocates=False)
def _sum_distances(
    indptr: Array,
    indices: Array,
    offsets: Array,
    seen: Array,
    arriving: Array,
    sources: Array,
    totals: Array,
) -> None:
    """Search each small graph from 64 nodes at once, with a bit for each, and without a branch."""
    for member in range(len(totals)):
        first, n_nodes = offsets[member], offsets[member + 1] - offsets[member]
        if n_nodes > _SMALL:
            continue
        targets = indices[indptr[first] : indptr[first + n_nodes]]
        for node in range(n_nodes):
            for arc in range(indptr[first + node], indptr[first + node + 1]):
                sources[np.uint64(arc - indptr[first])] = node
        for batch in range(0, n_nodes, 64):
            for node in range(n_nodes):
                own = np.uint64(batch <= node < batch + 64) << np.uint64(node & 63)
                seen[node] = arriving[node] = own
            hops, n_new = 0, 1
            while n_new:
                for arc in range(len(targets)):
                    arriving[np.uint64(targets[arc] - first)] |= seen[sources[arc]]
                hops, n_new = hops + 1, 0
                for node in range(n_nodes):
                    n_new += popcount(arriving[node] ^ seen[node])
                    seen[node] = arriving[node]
                totals[member] += hops * n_new


def reach(database: GraphDatabase, radii: list[int], n_jobs: int | None) -> Array:
    """Return, for each node and each of some rising radii, the number of other nodes within it."""
    graph, radius = database.graph, radii[-1]
    require_memory(12 * graph.n_nodes * (radius + 1), "Morgan's index", "Use fewer hops.")
    degrees, leaves = np.diff(graph.indptr), np.flatnonzero(np.diff(graph.indptr) == 1)
    leaves = leaves[degrees[graph.indices[graph.indptr[leaves]]] > 1]
    searched = np.delete(np.arange(graph.n_nodes), leaves)
    # A search scans no more arcs than there are walks, or arcs in its graph.
    arcs = np.diff(graph.indptr[database.offsets])[owners(database.offsets)]
    walks, adjacency = degrees, graph.adjacency()
    for _ in range(min(radius - 1, 20)):
        walks = np.minimum(adjacency @ walks, arcs)
    blocks = [searched[b.start : b.stop] for b in cut(len(searched), 5 * walks[searched] + radius)]
    parts = run_blocks(_reach_block, (graph, radius), blocks, n_jobs=n_jobs, description="Morgan")
    within = np.zeros((graph.n_nodes, radius + 1), np.int32)
    within[searched] = np.concatenate([within[:0], *parts])
    # A leaf reaches what its neighbour does with a hop fewer, and that neighbour in its own place.
    within[leaves, 1:] = np.maximum(within[graph.indices[graph.indptr[leaves]], :-1], 1)
    return within[:, radii]


def _reach_block(data: tuple[Graph, int], nodes: Array) -> Array:
    graph, radius = data
    within = np.zeros((len(nodes), radius + 1), np.int32)
    hops, order = np.full(graph.n_nodes, UNREACHED, np.int32), np.empty(graph.n_nodes, np.int32)
    _count_within(graph.indptr, graph.indices, frozen(nodes), hops, order, within)
    return within


@compiled(allocates=False)
def _count_within(
    indptr: Array, indices: Array, nodes: Array, hops: Array, order: Array, within: Array
) -> None:
    radius = within.shape[1] - 1
    for row in range(len(nodes)):
        counts = within[row]
        for rank in range(breadth_first(indptr, indices, nodes[row], radius, hops, order)):
            node = np.uint32(order[rank])
            counts[np.uint32(hops[node])], hops[node] = rank, UNREACHED
        for hop in range(radius):
            counts[hop + 1] = max(counts[hop + 1], counts[hop])
