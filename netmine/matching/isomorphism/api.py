"""Tell whether graphs are the same but for the names of their nodes."""

from typing import Any

import numpy as np
import pandas as pd

from netmine.core.arrays import Array, frozen
from netmine.core.convert import DatabaseLike, GraphLike
from netmine.core.jit import compiled
from netmine.matching.clock import Clock, checked_timeout
from netmine.matching.isomorphism.bliss import canonical_orders
from netmine.matching.isomorphism.refinement import refined_orders
from netmine.matching.pairs import comparable_databases, comparable_graphs, joined
from netmine.matching.structure import Structure


def is_isomorphic(
    a: GraphLike,
    b: GraphLike,
    *,
    node_labels: bool = True,
    edge_labels: bool = True,
    timeout: float | None = None,
) -> bool:
    """Tell whether a renaming of nodes turns `a` into `b`, with labels, direction and loops.

    >>> is_isomorphic("OCC", "C(C)O"), is_isomorphic("C1CCCCC1", "C1CC1.C1CC1")
    (True, False)
    """
    options = {"node_labels": node_labels, "edge_labels": edge_labels}
    return find_isomorphism(a, b, **options, timeout=timeout) is not None


def find_isomorphism(
    a: GraphLike,
    b: GraphLike,
    *,
    node_labels: bool = True,
    edge_labels: bool = True,
    timeout: float | None = None,
) -> dict[Any, Any] | None:
    """Return an isomorphism {id in `a`: id in `b`}, or None if there is none.

    After `timeout` seconds, this raises `TimeoutError`.

    >>> find_isomorphism("OCN", "NCO")
    {0: 2, 1: 1, 2: 0}
    """
    clock = Clock(checked_timeout(timeout))
    first, second = parts = comparable_graphs(a, b, node_labels, edge_labels)
    if (first.n_nodes, len(first.indices)) != (second.n_nodes, len(second.indices)):
        return None
    leaders, order = _classify(*joined(parts, [np.array([0, first.n_nodes])] * 2), clock)
    if leaders[1]:
        return None
    images = np.empty(first.n_nodes, np.int64)
    images[order[: first.n_nodes]] = order[first.n_nodes :] - first.n_nodes
    return dict(zip(first.node_ids.tolist(), second.node_ids[images].tolist(), strict=True))


def isomorphism_classes(
    database: DatabaseLike, *, node_labels: bool = True, edge_labels: bool = True
) -> Array:
    """Number the graphs from 0 in order of appearance, with one number for isomorphic ones.

    >>> isomorphism_classes(["CCO", "COC", "OCC"]).tolist()
    [0, 1, 0]
    """
    graph, offsets = joined(*comparable_databases(database, None, node_labels, edge_labels))
    return pd.factorize(_classify(graph, offsets, Clock(np.inf))[0])[0]


def _classify(graph: Structure, offsets: Array, clock: Clock) -> tuple[Array, Array]:
    """Return each graph's first isomorphic one, and node orders in which the two are equal.

    No hash is trusted: different invariants prove graphs different, and equal forms the same.
    """
    order, invariants = refined_orders(graph, frozen(offsets), clock)
    _, firsts, groups = np.unique(invariants, return_index=True, return_inverse=True)
    leaders = firsts[groups]
    unequal = _differ(graph, frozen(offsets), order, leaders)
    if unequal.any():
        members = np.flatnonzero(np.isin(leaders, leaders[unequal])).tolist()
        spans = [offsets[member : member + 2].tolist() for member in members]
        graphs = [graph.member(*span) for span in spans]
        seen: dict[tuple[bytes, ...], int] = {}
        orders = canonical_orders(graphs, clock)
        for member, (first, end), part, own in zip(members, spans, graphs, orders, strict=True):
            order[first:end] = first + own
            form = tuple(array.tobytes() for array in part.reordered(own))
            leaders[member] = seen.setdefault(form, member)
    return leaders, order


def _differ(graph: Structure, offsets: Array, order: Array, leaders: Array) -> Array:
    unequal = np.zeros(len(leaders), bool)
    image, expected = np.empty(len(order), np.int64), np.zeros(len(order), np.int64)
    _compare(graph, offsets, order, leaders, image, expected, unequal)
    return unequal


@compiled(allocates=False)
def _compare(
    graph: Structure,
    offsets: Array,
    order: Array,
    leaders: Array,
    image: Array,
    expected: Array,
    unequal: Array,
) -> None:
    """Mark the graphs that are not their leaders when nodes of the same place correspond."""
    for member, leader in enumerate(leaders):
        first, end, shift = offsets[member], offsets[member + 1], offsets[leader] - offsets[member]
        unequal[member] = offsets[leader + 1] != end + shift
        if leader == member or unequal[member]:
            continue
        for place in range(first, end):
            image[order[place]] = order[place + shift]
        for node in range(first, end):
            own = range(graph.indptr[node], graph.indptr[node + 1])
            theirs = range(graph.indptr[image[node]], graph.indptr[image[node] + 1])
            differs = len(own) != len(theirs) or graph.nodes[node] != graph.nodes[image[node]]
            for arc in theirs:
                expected[graph.indices[arc]] = graph.relations[arc]
            for arc in own:
                differs |= expected[image[graph.indices[arc]]] != graph.relations[arc]
            for arc in theirs:
                expected[graph.indices[arc]] = 0
            unequal[member] |= differs
