"""The order in which a pattern's nodes are matched, and what is asked at each depth."""

import heapq
from typing import Any, NamedTuple

import numpy as np

from netmine.core.arrays import Array
from netmine.matching.clock import Clock
from netmine.matching.structure import HIGH, LOW, read_only, record
from netmine.matching.subgraphs.candidates import estimated_candidates, filtered_candidates
from netmine.matching.subgraphs.queries import Query
from netmine.matching.subgraphs.symmetry import lower_neighbours

DEEP = 63  # in a set of depths, all from this one on share its bit

STEP = record(
    "node",  # of the pattern
    "code",
    "mask",
    "degree",
    "above",  # the depth whose image must be lower, or -1
    "first_link",
    "end_link",
    signature=np.uint64,
    parents=np.uint64,  # the set of earlier depths that are adjacent
)
LINK = record("parent", "relation", "mask")


class Plan(NamedTuple):
    steps: Array
    links: Array  # each step's relations as its parents see them, the deepest parent last
    allowed: Array  # pattern node x graph node; empty if not filtered
    induced: bool
    plain: bool  # adjacent nodes always have the right relation
    n_twins: int  # so many last steps choose from the same candidates, independently

    def __reduce__(self) -> tuple[Any, ...]:
        return read_only, (Plan, *self)


def plan_of(query: Query, clock: Clock | None, filtered: bool = False) -> Plan:
    """Plan a search. Given a clock to do it by, break the pattern's symmetries."""
    pattern = query.pattern
    allowed = filtered_candidates(query) if filtered else None
    candidates = estimated_candidates(query) if allowed is None else allowed.sum(axis=1)
    neighbours = pattern.graph.neighbours()
    order = _matching_order(neighbours, candidates.tolist())
    depth_of = {node: depth for depth, node in enumerate(order)}
    related = [{depth_of[n]: kind for n, kind in neighbours[node].items()} for node in order]
    codes, masks = pattern.graph.nodes.tolist(), pattern.masks.tolist()
    asked = [(codes[node], masks[node]) for node in order]
    above = [-1] * len(order) if clock is None else lower_neighbours(list(asked), related, clock)

    steps: list[tuple[int, ...]] = []
    links: list[tuple[int, ...]] = []
    for depth, signature in enumerate(pattern.signatures[order].tolist()):
        first, parents = len(links), 0
        for parent in sorted(related[depth]):
            if parent < depth:
                relation = related[parent][depth]
                links.append((parent, relation, -1 if query.induced else _halves(relation)))
                parents |= 1 << min(parent, DEEP)
        wanted = order[depth], *asked[depth], len(related[depth])
        steps.append((*wanted, above[depth], first, len(links), signature, parents))

    return read_only(
        Plan,
        np.array(steps, STEP),
        np.array(links, LINK),
        np.empty((0, 0), bool) if allowed is None else allowed,
        query.induced,
        query.plain,
        1 if query.induced else _count_last_twins(related, above),
    )


def _count_last_twins(related: list[dict[int, int]], above: list[int]) -> int:
    """Depth 0 is never among several, since blocks share out its candidates."""
    first = len(above) - 1
    while first > 1 and above[first] == first - 1 and related[first] == related[first - 1]:
        first -= 1
    return len(above) - first


def _halves(relation: int) -> int:
    return (LOW if relation & LOW else 0) | (HIGH if relation & HIGH else 0)


def _matching_order(neighbours: list[dict[int, int]], candidates: list[int]) -> list[int]:
    """Close cycles early, after Bonnici et al. (2013), and leave the leaves for last.

    The next node has the most matched neighbours, then the most neighbours that have one, then
    the fewest candidates for its degree, and then it has waited longest.
    """
    keys = [
        [0, -min(len(related), 2), 0, (count + 0.5) / (len(related) + 1), 0, node]
        for node, (related, count) in enumerate(zip(neighbours, candidates, strict=True))
    ]
    waiting = sorted(map(list.copy, keys))
    order: dict[int, None] = {}

    def promote(node: int, criterion: int) -> None:
        keys[node][criterion] -= 1
        if keys[node][0]:
            heapq.heappush(waiting, keys[node].copy())

    while len(order) < len(keys):
        node = int(heapq.heappop(waiting)[-1])
        if node in order:
            continue
        order[node] = None
        for reached in [other for other in neighbours[node] if other not in order]:
            is_new = not keys[reached][0]
            if is_new:
                keys[reached][4] = len(order)
            promote(reached, 0)
            if is_new:
                for further in neighbours[reached]:
                    if further not in order:
                        promote(further, 2)
    return list(order)
