"""The database as the search sees it: frequent edges only, as arcs of numbered kinds.

An edge's type is its label with the labels of its ends. Types are ranked with self-loops first
and then the rarest, since a pattern is grown from its lowest type and so has few embeddings to
start from. An edge of rank r is an arc of kind 2r from its first end, and one of kind 2r + 1
from the other, unless the ends are alike.
"""

from typing import NamedTuple

import numpy as np

from netmine.core import Graph, GraphDatabase
from netmine.core.arrays import Array, frozen, group_by, owners, runs
from netmine.core.labels import codes_or_zeros


class Arcs(NamedTuple):
    indptr: Array
    targets: Array
    kinds: Array
    opposite: Array  # for each kind, that of the same edge seen from its other end
    earlier_twin: Array  # for each node, a lower one that can swap places with it, or -1
    sizes: Array  # the number of nodes of each graph


class EdgeTypes(NamedTuple):
    """The frequent types by rank, as label codes. A directed edge leaves its first end."""

    first: Array
    second: Array
    label: Array
    is_loop: Array


def frequent_arcs(database: GraphDatabase, min_count: int) -> tuple[Arcs, EdgeTypes]:
    """Keep the edges whose type occurs in at least `min_count` graphs."""
    graph, graph_of = database.graph, owners(database.offsets)
    labels = codes_or_zeros(graph.node_labels, graph.n_nodes)
    first, second = graph.endpoints()
    if not graph.directed:
        turn = labels[first] > labels[second]
        first, second = np.where(turn, second, first), np.where(turn, first, second)
    edge_labels = codes_or_zeros(graph.edge_labels, len(graph.indices))[graph.edge_arcs()]
    edges = EdgeTypes(labels[first], labels[second], edge_labels, first == second)
    ranks, examples = _rank_types(edges, graph_of[first], min_count)
    types = EdgeTypes._make(column[examples] for column in edges)

    lopsided = ~types.is_loop & (graph.directed | (types.first != types.second))
    opposite = np.arange(2 * len(examples)) ^ np.repeat(lopsided, 2)
    there = np.flatnonzero(ranks >= 0)
    back = there[~edges.is_loop[there]]
    order, indptr = group_by(np.concatenate((first[there], second[back])), graph.n_nodes)
    arcs = Arcs(
        indptr=frozen(indptr, np.uint32),
        targets=frozen(np.concatenate((second[there], first[back]))[order], np.uint32),
        kinds=frozen(np.concatenate((2 * ranks[there], opposite[2 * ranks[back]]))[order], "u4"),
        opposite=frozen(opposite, np.int64),
        earlier_twin=frozen(_earlier_twins(graph, graph_of), np.int32),
        sizes=frozen(database.sizes),
    )
    return arcs, types


def _rank_types(edges: EdgeTypes, graph_of: Array, min_count: int) -> tuple[Array, Array]:
    """Return each edge's rank, or -1 if its type is infrequent, and an edge of each rank."""
    order = np.arange(len(graph_of), dtype=np.int32)
    for column in edges:
        order = group_by(column, int(column.max(initial=0)) + 1, order)[0]
    new_type = np.any([np.diff(column[order], prepend=-1) for column in edges], axis=0)
    new_graph = np.diff(graph_of[order], prepend=-1) != 0
    type_of, examples = np.cumsum(new_type) - 1, order[new_type]
    frequent = np.flatnonzero(np.bincount(type_of[new_type | new_graph]) >= min_count)
    ranked = frequent[
        np.lexsort((np.bincount(type_of)[frequent], ~edges.is_loop[examples[frequent]]))
    ]
    rank_of_type = np.full(len(examples), -1)
    rank_of_type[ranked] = np.arange(len(ranked))
    ranks = np.empty(len(order), np.int64)
    ranks[order] = rank_of_type[type_of]
    return ranks, examples[ranked]


def _earlier_twins(graph: Graph, graph_of: Array) -> Array:
    """Pair up nodes whose swap is an automorphism, as the leaves of a star or a clique's nodes.

    The search uses twins in rising order only, which spares it all their permutations. Equal
    sums of random numbers over the neighbours suggest the pairs; one that is missed costs time.
    """
    labels = codes_or_zeros(graph.node_labels, graph.n_nodes)
    random = np.random.default_rng(0).integers(2**62, size=graph.n_nodes)
    around = graph.simple()
    sums = np.diff(np.concatenate(([0], np.cumsum(random[around.indices])))[around.indptr])
    earlier = np.full(graph.n_nodes, -1)
    for keys in (sums + labels, sums + labels + random):  # twins apart, then adjacent ones
        order = np.argsort(keys, kind="stable")
        ties = np.flatnonzero(np.diff(keys[order]) == 0)
        low, high = order[ties], order[ties + 1]
        alike = (labels[low] == labels[high]) & (graph_of[low] == graph_of[high])
        for side in {graph, graph.reversed()}:
            alike &= _swap_keeps_arcs(side, low, high)
        earlier[high[alike]] = low[alike]
    return earlier


def _swap_keeps_arcs(graph: Graph, low: Array, high: Array) -> Array:
    """Tell for each pair whether swapping it turns the arcs of one into those of the other."""
    arcs, offsets = runs(graph.indptr, low)
    pair, targets = owners(offsets), graph.indices[arcs]
    inside = (targets == low[pair]) | (targets == high[pair])
    wanted = high[pair] * graph.n_nodes + np.where(inside, (low + high)[pair] - targets, targets)
    present = graph.arc_sources().astype(np.int64) * graph.n_nodes + graph.indices
    found = np.searchsorted(present, wanted).clip(max=len(present) - 1)
    labels = codes_or_zeros(graph.edge_labels, len(present))
    lost = (present[found] != wanted) | (labels[found] != labels[arcs])
    degrees = np.diff(graph.indptr)
    return (degrees[low] == degrees[high]) & (np.bincount(pair[lost], minlength=len(low)) == 0)
