"""Which nodes of a graph each node of a pattern might map to."""

import numpy as np

from netmine.core.arrays import Array
from netmine.core.jit import compiled
from netmine.matching.clock import SLICE
from netmine.matching.structure import HALF, HIGH, LOW
from netmine.matching.subgraphs.index import Index
from netmine.matching.subgraphs.queries import Query

_SAMPLE = 500
_MOST_CELLS = 1 << 26
_ROUNDS = 4


def estimated_candidates(query: Query) -> Array:
    """Count each pattern node's candidates among some evenly spread nodes."""
    counts = np.zeros(len(query.pattern.masks), np.int64)
    _count_fitting(query.graphs, query.pattern, 1 + len(query.graphs.signatures) // _SAMPLE, counts)
    return counts


def filtered_candidates(query: Query) -> Array | None:
    """Return a pattern node x graph node table, or None where that would be too large.

    A candidate is dropped if no neighbour of it is a candidate for some neighbour of its
    pattern node. This is optional, so it simply ends when its steps are used up.
    """
    shape = len(query.pattern.masks), len(query.graphs.signatures)
    if shape[0] * shape[1] > _MOST_CELLS:
        return None
    allowed = np.empty(shape, bool)
    _filter(query.graphs, query.pattern, allowed)
    return allowed


@compiled(inline=True, allocates=False)
def _fits(index: Index, node: int, pattern: Index, wanted: int) -> bool:
    indptr, own = index.graph.indptr, pattern.graph.indptr
    return (
        (pattern.signatures[wanted] & ~index.signatures[node] == 0)
        & (index.graph.nodes[node] & pattern.masks[wanted] == pattern.graph.nodes[wanted])
        & (indptr[node + 1] - indptr[node] >= own[wanted + 1] - own[wanted])
    )


@compiled(allocates=False)
def _count_fitting(index: Index, pattern: Index, stride: int, counts: Array) -> None:
    for node in range(0, len(index.signatures), stride):
        for wanted in range(len(counts)):
            counts[wanted] += _fits(index, node, pattern, wanted)


@compiled(allocates=False)
def _filter(index: Index, pattern: Index, allowed: Array) -> None:
    n_wanted, n_nodes = allowed.shape
    for wanted in range(n_wanted):
        for node in range(n_nodes):
            allowed[wanted, node] = _fits(index, node, pattern, wanted)
    steps = 0
    for _ in range(_ROUNDS):
        dropped = n_left = 0
        for wanted in range(n_wanted):
            for node in range(n_nodes):
                if allowed[wanted, node]:
                    supported, spent = _is_supported(index, node, pattern, wanted, allowed)
                    allowed[wanted, node] = supported
                    dropped, n_left = dropped + (not supported), n_left + supported
                    steps += spent
                    if steps > 16 * SLICE:
                        return
        if 50 * dropped <= n_left:  # another round would not pay
            return


@compiled(inline=True, allocates=False)
def _is_supported(
    index: Index, node: int, pattern: Index, wanted: int, allowed: Array
) -> tuple[bool, int]:
    graph, steps = index.graph, 0
    first, end = graph.indptr[node], graph.indptr[node + 1]
    for link in range(pattern.graph.indptr[wanted], pattern.graph.indptr[wanted + 1]):
        other, relation = pattern.graph.indices[link], pattern.graph.relations[link]
        mask = (LOW if relation & LOW else 0) | (HIGH if relation >> HALF else 0)
        arc = first
        while arc < end and not (
            allowed[other, graph.indices[arc]] and graph.relations[arc] & mask == relation
        ):
            arc += 1
        steps += arc - first + 1
        if arc == end:
            return False, steps
    return True, steps
