"""Order constraints under which one mapping of each occurrence remains (Grochow and Kellis, 2007).

If an automorphism that fixes the nodes before i takes i to j, then j's image must lie above
i's. These constraints are transitive, so each node needs only the last of them.
"""

from collections import defaultdict
from collections.abc import Hashable
from importlib import import_module
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from netmine.matching.clock import Clock
from netmine.matching.isomorphism.bliss import automorphism_generators
from netmine.matching.structure import Structure, from_matrix


class _Pattern(NamedTuple):
    """What is left of a pattern, by node, in the order of matching."""

    colors: dict[int, Hashable]
    neighbours: dict[int, dict[int, int]]


def lower_neighbours(
    colors: list[Hashable], neighbours: list[dict[int, int]], clock: Clock
) -> list[int]:
    """Return, for each node, the earlier one whose image must be lower, or -1."""
    above = [-1] * len(colors)
    pattern = _Pattern(dict(enumerate(colors)), dict(enumerate(map(dict, neighbours))))
    while _merge_twins(pattern, above):
        clock.check()
    if _may_be_symmetric(pattern):
        _follow_stabilisers(pattern, above, clock)
    return above


def _merge_twins(pattern: _Pattern, above: list[int]) -> bool:
    """Chain nodes that can be swapped freely, and let the first stand for all.

    This alone settles stars, cliques and matchings, whose groups are huge.
    """
    classes = defaultdict(list)
    for node, related in pattern.neighbours.items():
        around = frozenset(related.items())
        classes[pattern.colors[node], 0, around].append(node)
        for relation in set(related.values()):
            classes[pattern.colors[node], relation, around | {(node, relation)}].append(node)
    twins = {key: nodes for key, nodes in classes.items() if len(nodes) > 1}
    for (color, relation, _), nodes in twins.items():
        pattern.colors[nodes[0]] = color, relation, len(nodes)
        for earlier, node in pairwise(nodes):
            above[node] = earlier
            del pattern.colors[node]
            for other in pattern.neighbours.pop(node):
                del pattern.neighbours[other][node]
    return bool(twins)


def _may_be_symmetric(pattern: _Pattern) -> bool:
    """Tell whether some nodes still look alike after a few rounds of hashing their surroundings."""
    hashes = {node: hash(color) for node, color in pattern.colors.items()}
    for _ in range(5):
        if len(set(hashes.values())) == len(hashes):
            return False
        hashes = {
            node: hash((hashes[node], *sorted((hashes[n], kind) for n, kind in related.items())))
            for node, related in pattern.neighbours.items()
        }
    return True


def _follow_stabilisers(pattern: _Pattern, above: list[int], clock: Clock) -> None:
    """Fix the first node that can move, constrain its orbit, and repeat."""
    nodes, graph = list(pattern.colors), _structure(pattern)
    colors = graph.nodes.copy()
    with clock.paused():  # importing is not searching
        import_module("igraph")
    while len(generators := automorphism_generators(graph._replace(nodes=colors))):
        clock.check()
        first = int(np.argmax((generators != np.arange(len(nodes))).any(axis=0)))
        orbit, reached = {first}, [first]
        while reached := list(set(generators[:, reached].ravel().tolist()) - orbit):
            orbit.update(reached)
        for position in orbit - {first}:
            above[nodes[position]] = nodes[first]
        colors[first] = len(nodes) + first


def _structure(pattern: _Pattern) -> Structure:
    position = {node: index for index, node in enumerate(pattern.colors)}
    numbers: dict[Hashable, int] = {}
    colors = [numbers.setdefault(color, len(numbers)) for color in pattern.colors.values()]
    arcs = [
        (position[node], position[other], relation)
        for node, related in pattern.neighbours.items()
        for other, relation in related.items()
    ]
    sources, targets, relations = np.array(arcs, np.int64).reshape(-1, 3).T
    matrix = sparse.csr_array((relations, (sources, targets)), (len(colors), len(colors)))
    return from_matrix(matrix, np.array(colors))
