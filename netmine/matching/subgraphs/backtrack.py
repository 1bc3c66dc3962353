"""The search itself: resumable backtracking that jumps back over irrelevant choices.

A depth draws its candidates from the neighbours of one parent's image, the pivot, and tests them
against its other parents by binary search. A parent that is asked often has its neighbours
marked, after which one AND tests all marked parents at once. Each depth gathers the set of
earlier depths that its failures rest on (the failing sets of Han et al., 2019).
"""

from typing import Any, NamedTuple

import numpy as np

from netmine.core.arrays import Array
from netmine.core.bits import lowest_bit
from netmine.core.jit import compiled
from netmine.matching.clock import SLICE
from netmine.matching.structure import Structure, record
from netmine.matching.subgraphs.index import Index
from netmine.matching.subgraphs.plan import DEEP, Plan

EVERY_DEPTH = np.uint64(2**64 - 1)
_PATIENCE = 1 << 17  # steps that cost about as much as planning anew for one graph
_MOST_AT_ONCE = 2.0**32  # larger counts are left to Python's integers

FRAME = record(
    "image",  # -1 while none is chosen
    "cursor",  # over the pivot's arcs or, without parents, over nodes
    "end",
    "pivot",  # a link, or -1
    "lookups",  # how often the image has been asked about its neighbours
    blame=np.uint64,
)
PROGRESS = record(
    "first",  # the graph's nodes
    "end",
    "first_root",  # the share of them that depth 0 tries
    "end_root",
    "depth",  # -1 when the search is over
    "steps",
    "count",
    "choices",  # if not 0, the ways to pick the last twins from these are owed
    marked=np.uint64,  # a set of depths
)


class Walk(NamedTuple):
    """The state of one search. Arrays by node count from the graph's first node."""

    progress: Array
    frames: Array
    depth_of: Array  # for each node in use, its depth plus one
    near: Array  # for each node, the marked depths whose images it is adjacent to
    found: Array  # room for mappings, a row each; without rows, they are only counted


def new_walk(plan: Plan, n_nodes: int, room: int) -> Walk:
    n_steps = len(plan.steps)
    per_node = np.zeros(n_nodes, np.int32), np.zeros(n_nodes, np.uint64)
    found = np.empty((room, n_steps), np.int32)
    return Walk(np.zeros(1, PROGRESS), np.zeros(n_steps, FRAME), *per_node, found)


@compiled(allocates=False)
def glance(index: Index, plan: Plan, walk: Walk, members: Array, counts: Array) -> int:
    """Count in some graphs, and return how many were visited in one slice. Slow ones get -1."""
    at, budget = walk.progress[0], SLICE
    for done, member in enumerate(members):
        if budget <= 0:
            return done
        at.first = at.first_root = index.offsets[member]
        at.end = at.end_root = index.offsets[member + 1]
        at.depth, at.count, at.choices, walk.frames[0].end = 0, 0, 0, -1
        advance(index, plan, walk, np.int64(_PATIENCE))
        settled = (at.depth < 0 and not at.choices) or 0 < len(walk.found) <= at.count
        counts[done] = at.count if settled else -1
        budget -= at.steps
        for depth in range(at.depth + 1):
            _release(index.graph, walk, depth)
    return len(members)


@compiled(allocates=False)
def advance(index: Index, plan: Plan, walk: Walk, budget: int) -> None:
    """Search on until the end, or until the steps or the room for mappings are used up.

    A frame whose `end` is -1 has yet to list its candidates.
    """
    at, frames, room = walk.progress[0], walk.frames, len(walk.found)
    last = len(frames) - (1 if room else plan.n_twins)
    depth, at.steps = at.depth, 0
    while depth >= 0 and at.steps < budget and not at.choices and not 0 < room <= at.count:
        frame = frames[depth]
        if frame.end < 0:
            _open(index.graph, plan, walk, depth)
        _release(index.graph, walk, depth)
        counting = depth == last and not room
        n_fitting = _scan(index, plan, walk, depth, counting)
        if counting:
            if n_fitting >= plan.n_twins:
                _add_combinations(at, n_fitting, plan.n_twins)
                frame.blame = EVERY_DEPTH
        elif n_fitting:
            walk.depth_of[frame.image - at.first] = depth + 1
            if depth == last:
                for earlier in range(len(frames)):
                    walk.found[at.count, plan.steps[earlier].node] = frames[earlier].image
                at.count += 1
                at.steps += depth
                frame.blame = EVERY_DEPTH
            else:
                depth += 1
                frames[depth].end = -1
            continue
        depth -= 1
        if depth >= 0 and frame.blame & _bit(depth):
            frames[depth].blame |= frame.blame
        elif depth >= 0:  # another choice here would fail for the same reason
            frames[depth].blame, frames[depth].cursor = frame.blame, frames[depth].end
    if depth >= 0 and frames[depth].end < 0:
        frames[depth].image = -1
    at.depth = depth


@compiled(inline=True, allocates=False)
def _open(graph: Structure, plan: Plan, walk: Walk, depth: int) -> None:
    """List a depth's candidates, and mark the images that are worth it."""
    at, frames, step = walk.progress[0], walk.frames, plan.steps[depth]
    frame = frames[depth]
    frame.image, frame.pivot, frame.blame = -1, -1, step.parents
    frame.cursor, frame.end = (at.first, at.end) if depth else (at.first_root, at.end_root)
    if step.above >= 0:
        frame.cursor = frames[step.above].image + 1
        frame.blame |= _bit(step.above)
    lowest = frame.cursor
    for link in range(step.end_link - 1, step.first_link - 1, -1):
        image = frames[plan.links[link].parent].image
        first, end = graph.indptr[image], graph.indptr[image + 1]
        if frame.pivot < 0 or 4 * (end - first) < frame.end - frame.cursor:
            frame.cursor = first if step.above < 0 else _lower_bound(graph, first, end, lowest)
            frame.pivot, frame.end = link, end
    n_candidates, n_links = frame.end - frame.cursor, step.end_link - step.first_link
    at.steps += 4 + n_links
    if n_candidates > 4 and (plan.induced or n_links > 1):
        asked = (_bit(depth) - np.uint64(1)) if plan.induced else step.parents & ~_bit(DEEP)
        if frame.pivot >= 0:
            asked &= ~_bit(plan.links[frame.pivot].parent)
        asked &= ~at.marked
        while asked:
            earlier = lowest_bit(asked)
            asked &= asked - np.uint64(1)
            frames[earlier].lookups += n_candidates
            if 4 * frames[earlier].lookups > _degree(graph, frames[earlier].image):
                _toggle_marks(graph, walk, earlier)


@compiled(inline=True, allocates=False)
def _scan(index: Index, plan: Plan, walk: Walk, depth: int, counting: bool) -> int:
    """Move on to the next candidate that fits or, if counting, count all that do."""
    graph, at, frame, step = index.graph, walk.progress[0], walk.frames[depth], plan.steps[depth]
    relation, mask, settled = 0, 0, np.uint64(0)
    if frame.pivot >= 0:
        pivot = plan.links[frame.pivot]
        relation, mask, settled = pivot.relation, pivot.mask, _bit(pivot.parent) & ~_bit(DEEP)
    watched = at.marked if plan.induced else at.marked & step.parents
    expected = watched & step.parents
    links_open = step.parents & ~(settled | watched if plan.plain else settled)
    gaps_open = plan.induced and (
        depth > DEEP or (_bit(depth) - np.uint64(1)) & ~(step.parents | watched) != 0
    )
    first, rooted, filtered = at.first, frame.pivot < 0, len(plan.allowed) > 0
    code, code_mask, signature, row = step.code, step.mask, step.signature, step.node
    n_fitting, blame, place, end = 0, frame.blame, frame.cursor, frame.end
    while place < end:
        arc = np.uint64(place)
        place += 1
        node = arc if rooted else np.uint64(graph.indices[arc])
        local = node - np.uint64(first)
        if watched:
            wrong = (walk.near[local] ^ expected) & watched
            if wrong:
                blame |= wrong
                continue
        if filtered:
            if not plan.allowed[row, node]:
                continue
        elif (signature & ~index.signatures[node] != 0) | (
            graph.nodes[node] & code_mask != code
        ) or _degree(graph, np.int64(node)) < step.degree:
            continue
        if not (rooted or plan.plain) and graph.relations[arc] & mask != relation:
            continue
        if walk.depth_of[local]:
            blame |= _bit(walk.depth_of[local] - 1)
            continue
        if links_open and not _has_links(graph, plan, walk, depth, np.int64(node)):
            continue
        if gaps_open:
            n_touched, touched = _touched(graph, walk, depth, np.int64(node))
            if n_touched > step.end_link - step.first_link:
                blame |= touched
                continue
        n_fitting += 1
        if not counting:
            frame.image, frame.lookups = node, 0
            break
    at.steps += place - frame.cursor
    frame.cursor, frame.blame = place, blame
    return n_fitting


@compiled(inline=True, allocates=False)
def _has_links(graph: Structure, plan: Plan, walk: Walk, depth: int, node: int) -> bool:
    for place in range(plan.steps[depth].first_link, plan.steps[depth].end_link):
        link = plan.links[place]
        if place != walk.frames[depth].pivot:
            walk.progress[0].steps += 4
            if _relation(graph, walk.frames[link.parent].image, node) & link.mask != link.relation:
                return False
    return True


@compiled(inline=True, allocates=False)
def _touched(graph: Structure, walk: Walk, depth: int, node: int) -> tuple[int, Any]:
    """Return the number and the set of the depths whose images are adjacent to a node."""
    at, count, depths = walk.progress[0], 0, np.uint64(0)
    at.steps += min(_degree(graph, node), 8 * depth)
    if _degree(graph, node) <= 8 * depth:
        for arc in range(graph.indptr[node], graph.indptr[node + 1]):
            used = walk.depth_of[graph.indices[arc] - at.first]
            if used:
                count, depths = count + 1, depths | _bit(used - 1)
    else:
        for earlier in range(depth):
            if _relation(graph, walk.frames[earlier].image, node):
                count, depths = count + 1, depths | _bit(earlier)
    return count, depths


@compiled(inline=True, allocates=False)
def _release(graph: Structure, walk: Walk, depth: int) -> None:
    at, frame = walk.progress[0], walk.frames[depth]
    if frame.image >= 0:
        if at.marked & _bit(depth):
            _toggle_marks(graph, walk, depth)
        walk.depth_of[frame.image - at.first], frame.image = 0, -1


@compiled(inline=True, allocates=False)
def _toggle_marks(graph: Structure, walk: Walk, depth: int) -> None:
    at, image, bit = walk.progress[0], walk.frames[depth].image, _bit(depth)
    at.marked ^= bit
    at.steps += _degree(graph, image)
    first = at.first
    for arc in range(graph.indptr[image], graph.indptr[image + 1]):
        walk.near[np.uint64(graph.indices[np.uint64(arc)] - first)] ^= bit


@compiled(inline=True, allocates=False)
def _add_combinations(at: Any, n_choices: int, n_chosen: int) -> None:
    ways = float(n_choices) if 0 < n_chosen < n_choices else 1.0
    for taken in range(1, min(n_chosen, n_choices - n_chosen)):
        ways = np.rint(ways * (n_choices - taken) / (taken + 1))
    if ways > _MOST_AT_ONCE:
        at.choices = n_choices
    else:
        at.count += np.int64(ways)


@compiled(inline=True, allocates=False)
def _relation(graph: Structure, node: int, other: int) -> int:
    end = graph.indptr[node + 1]
    arc = _lower_bound(graph, graph.indptr[node], end, other)
    return graph.relations[arc] if arc < end and graph.indices[arc] == other else 0


@compiled(inline=True, allocates=False)
def _lower_bound(graph: Structure, first: int, end: int, node: int) -> int:
    """Return the first of these arcs that leads to `node` or beyond."""
    size = end - first
    while size:
        half = size >> 1
        first += (size - half) * (graph.indices[np.uint64(first + half)] < node)
        size = half
    return first


@compiled(inline=True, allocates=False)
def _degree(graph: Structure, node: int) -> int:
    return graph.indptr[np.uint64(node + 1)] - graph.indptr[np.uint64(node)]


@compiled(inline=True, allocates=False)
def _bit(depth: int) -> Any:
    return np.uint64(1) << np.uint64(min(depth, DEEP))
