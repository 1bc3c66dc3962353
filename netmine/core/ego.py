"""Ego-networks: each node's neighbourhood as a graph of its own."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from netmine.core.arrays import Array, frozen, offsets_of
from netmine.core.convert import GraphLike, as_graph
from netmine.core.database import GraphDatabase
from netmine.core.errors import check_integer
from netmine.core.graph import Graph
from netmine.core.jit import compiled
from netmine.core.memory import require_memory
from netmine.core.runner import cut, iter_blocks
from netmine.core.traversal import UNREACHED, breadth_first

_SLICE = 2**16  # members listed before control returns to Python, for Ctrl-C


def ego_networks(
    graph: GraphLike, nodes: Iterable[Any] | None = None, radius: int = 1
) -> GraphDatabase:
    """Return, for each node, the subgraph on the nodes within `radius` hops of it.

    Hops ignore direction, which the subgraphs keep. Members keep their node ids, and the
    table's column `node` holds each centre.

    >>> ego_networks(Graph.from_edges([(0, 1), (1, 2), (2, 3)])).sizes.tolist()
    [2, 3, 3, 2]
    """
    graph = as_graph(graph)
    centres = np.arange(graph.n_nodes) if nodes is None else graph.positions(nodes)
    members, offsets = neighbourhoods(graph, centres, check_integer("radius", radius))
    database = subgraphs(graph, members, offsets)
    return replace(database, columns=pd.DataFrame({"node": graph.node_ids[centres]}))


def neighbourhoods(graph: Graph, centres: Array, radius: int) -> tuple[Array, Array]:
    """Return the positions within `radius` hops of each centre, sorted, and their offsets."""
    around = graph.undirected()
    hops = np.full(graph.n_nodes, UNREACHED, np.int32)
    order, keys = np.empty(graph.n_nodes, np.int32), np.empty(_SLICE + graph.n_nodes, np.int64)
    centres, offsets = frozen(centres, np.int64), np.zeros(len(centres) + 1, np.int64)
    search = around.indptr, around.indices, centres, min(radius, graph.n_nodes), hops, order
    parts, done, allowed = [np.empty(0, np.int32)], 0, 0
    while done < len(centres):
        before, done = done, _list_members(*search, done, keys, offsets)
        parts.append(np.sort(keys[: offsets[done] - offsets[before]]).astype(np.int32))
        if offsets[done] > allowed:
            allowed = 2 * offsets[done]
            require_memory(20 * allowed, "Listing the neighbourhoods", "Use a smaller radius.")
    return np.concatenate(parts), offsets


@compiled(allocates=False)
def _list_members(
    indptr: Array,
    indices: Array,
    centres: Array,
    radius: int,
    hops: Array,
    order: Array,
    done: int,
    keys: Array,
    offsets: Array,
) -> int:
    """List more neighbourhoods, as `number << 32 | member`. Return how many are done."""
    n_keys = 0
    while done < len(centres) and n_keys < _SLICE:
        reached = breadth_first(indptr, indices, centres[done], radius, hops, order)
        for rank in range(reached):
            keys[n_keys + rank], hops[order[rank]] = done << 32 | order[rank], UNREACHED
        offsets[done + 1] = offsets[done] + reached
        done, n_keys = done + 1, n_keys + reached
    return done


def subgraphs(graph: Graph, members: Array, offsets: Array) -> GraphDatabase:
    """Return the subgraphs on several sorted runs of positions, which may overlap."""
    members, offsets = members.astype(np.int32), offsets.astype(np.int64)
    degrees = np.zeros(len(members), np.int64)
    arcs, indices = [np.empty(0, np.int64)], [np.empty(0, np.int32)]
    scanned = offsets_of(np.diff(graph.indptr)[members])[offsets]
    blocks = cut(len(offsets) - 1, np.minimum(np.diff(scanned), np.diff(offsets) ** 2))
    data = graph, members, offsets, degrees
    for block_arcs, block_indices in iter_blocks(_induce_block, data, blocks):
        require_memory(30 * degrees.sum(), "Holding the subgraphs", "Use fewer or smaller ones.")
        arcs.append(block_arcs)
        indices.append(block_indices)
    union = graph.gather(
        members, np.concatenate(arcs), offsets_of(degrees), np.concatenate(indices)
    )
    return GraphDatabase(
        graph=union, offsets=offsets, member_ids=graph.node_ids.to_numpy()[members]
    )


def _induce_block(data: tuple[Graph, Array, Array, Array], block: range) -> tuple[Array, Array]:
    graph, members, offsets, degrees = data
    offsets = offsets[block.start : block.stop + 1]
    nodes, sizes = members[offsets[0] : offsets[-1]], np.diff(offsets)
    most = np.minimum(graph.indptr[nodes + 1] - graph.indptr[nodes], np.repeat(sizes, sizes)).sum()
    arcs, indices = np.empty(most, np.int64), np.empty(most, np.int32)
    n_arcs = _induce(graph.indptr, graph.indices, members, offsets, degrees, arcs, indices)
    return arcs[:n_arcs].copy(), indices[:n_arcs].copy()


@compiled(allocates=False)
def _induce(
    indptr: Array,
    indices: Array,
    members: Array,
    offsets: Array,
    degrees: Array,
    arcs: Array,
    targets: Array,
) -> int:
    n_arcs = 0
    for group in range(len(offsets) - 1):
        first, end = offsets[group], offsets[group + 1]
        for member in range(first, end):
            # Both lists are sorted, and leaping ahead keeps a hub's long list cheap.
            arc, last, other = indptr[members[member]], indptr[members[member] + 1], first
            while arc < last and other < end:
                if indices[arc] < members[other]:
                    arc = _leap(indices, arc, last, members[other])
                elif indices[arc] > members[other]:
                    other = _leap(members, other, end, indices[arc])
                else:
                    arcs[n_arcs], targets[n_arcs] = arc, other
                    degrees[member] += 1
                    n_arcs, arc, other = n_arcs + 1, arc + 1, other + 1
    return n_arcs


@compiled(inline=True, allocates=False)
def _leap(values: Array, start: int, end: int, wanted: int) -> int:
    """Move past `start` by doubling steps, never beyond the first value that reaches `wanted`."""
    step = 1
    while start + step < end and values[start + step] < wanted:
        start, step = start + step, 2 * step
    return start + 1
