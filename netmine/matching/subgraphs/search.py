"""Run a query: a quick glance at every graph, then a careful search in those that resist."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from netmine.core.arrays import Array, frozen
from netmine.core.runner import checkpoint, cut, run_blocks
from netmine.matching.clock import SLICE, Clock
from netmine.matching.subgraphs.backtrack import Walk, advance, glance, new_walk
from netmine.matching.subgraphs.index import Index, may_hold
from netmine.matching.subgraphs.plan import Plan, plan_of
from netmine.matching.subgraphs.queries import Query

_NODE_COST = 10  # nanoseconds
_ROOT_BLOCKS = 32
_MOST_CELLS = 1 << 16  # of mappings found ahead


class Task(NamedTuple):
    query: Query
    counting: bool  # or else the first occurrence is enough
    seconds: float
    n_jobs: int | None


def occurrences(task: Task, client: Any = None) -> Array:
    """Return the number of occurrences in each graph or, if not counting, 0 or 1."""
    index, pattern = task.query.graphs, task.query.pattern
    counts, members = np.zeros(len(index.offsets) - 1, np.int64), may_hold(index, pattern)
    if not len(members) or not len(pattern.masks):
        counts[members] = 1
        return counts
    plan = plan_of(task.query, Clock(task.seconds) if task.counting else None)
    # Counting takes far longer where degrees are high.
    degree = len(index.graph.indices) / len(index.signatures)
    cost = _NODE_COST * len(index.signatures) / len(counts) * (1 + degree) ** (1 + task.counting)
    blocks = [members[block.start : block.stop] for block in cut(len(members), cost)]
    run = partial(run_blocks, n_jobs=task.n_jobs, client=client)
    counts[members] = np.concatenate(run(_glance_block, (task, plan), blocks))
    if hard := np.flatnonzero(counts < 0).tolist():
        found = run(_search_graph, task, hard, description="Searching")
        counts = counts.astype(np.int64 if max(found) < 2**63 else object)
        counts[hard] = found
    return counts


def mappings(query: Query, seconds: float, every_mapping: bool) -> Iterator[Array]:
    """Yield batches of mappings into a single graph, a row each. Only searching takes time."""
    index, n_steps = query.graphs, len(query.pattern.masks)
    if not n_steps:
        yield np.empty((1, 0), np.int32)
        return
    if not len(may_hold(index, query.pattern)):
        return
    clock = Clock(seconds)
    plan = plan_of(query, None if every_mapping else clock, filtered=True)
    walk = _started(index, plan, range(len(index.signatures)), room=1)
    at = walk.progress[0]
    while True:
        advance(index, plan, walk, SLICE)
        if at["count"]:
            with clock.paused():
                yield walk.found[: at["count"]]
            room = min(4 * len(walk.found), 1 + _MOST_CELLS // n_steps)
            walk, at["count"] = walk._replace(found=np.empty((room, n_steps), np.int32)), 0
        if at["depth"] < 0:
            return
        if at["steps"] >= SLICE or len(walk.found) * n_steps > _MOST_CELLS:
            clock.check()


def _glance_block(data: tuple[Task, Plan], members: Array) -> Array:
    task, plan = data
    index, members = task.query.graphs, frozen(members)
    walk = new_walk(plan, index.sizes[0, members].max(), room=0 if task.counting else 1)
    counts, done = np.zeros(len(members), np.int64), 0
    while done < len(members):
        checkpoint()
        done += glance(index, plan, walk, members[done:], counts[done:])
    return counts


def _search_graph(task: Task, position: int) -> int:
    # With hubs last, "a higher image" leaves few neighbours to try, as in listing triangles.
    index = task.query.graphs.member(position, by_degree=task.counting)
    query = task.query._replace(graphs=index)
    if not task.counting:
        return int(next(mappings(query, task.seconds, every_mapping=False), None) is not None)
    clock = Clock(task.seconds)
    plan = plan_of(query, clock, filtered=True)
    sizes = np.diff(index.graph.indptr) + 1
    blocks = cut(len(sizes), sizes, max(200, sizes.sum() / _ROOT_BLOCKS))
    data = index, plan, clock
    return sum(run_blocks(_count_block, data, blocks, n_jobs=task.n_jobs, description="Counting"))


def _count_block(data: tuple[Index, Plan, Clock], roots: range) -> int:
    index, plan, clock = data
    walk, total = _started(index, plan, roots, room=0), 0
    at = walk.progress[0]
    while at["depth"] >= 0:
        clock.check()
        advance(index, plan, walk, SLICE)
        total += int(at["count"]) + math.comb(at["choices"], plan.n_twins)
        at["count"] = at["choices"] = 0
    return total


def _started(index: Index, plan: Plan, roots: range, room: int) -> Walk:
    walk = new_walk(plan, len(index.signatures), room)
    at = walk.progress[0]
    at["end"], at["first_root"], at["end_root"] = len(index.signatures), roots.start, roots.stop
    walk.frames["end"] = -1
    return walk
