"""Breadth-first search from 256 sources at once (Then et al., 2014).

Each node holds a bit for each source. A small frontier pushes its bits along its arcs; with a
large one, the nodes that still lack bits pull them instead (Beamer et al., 2012).
"""

from typing import Any, NamedTuple

import numpy as np

from netmine.core.arrays import Array
from netmine.core.jit import compiled
from netmine.core.runner import checkpoint
from netmine.metrics.layout import Arcs, Layout
from netmine.metrics.masks import (
    WIDTH,
    WORDS,
    either,
    empty_masks,
    is_empty,
    load,
    nothing,
    size,
    store,
    without,
)

COUNT, DISTANCE, NEARNESS, FARTHEST = range(4)  # the columns of `totals`
_PULLS_A_PUSH = 3  # arcs pulled in the time of one pushed
_SLICE = 2**24  # arcs, before a search looks for Ctrl-C


class _State(NamedTuple):
    """Between levels, `arriving` is clear, and so is `fresh` away from the frontier."""

    seen: Array
    fresh: Array
    arriving: Array
    alive: Array  # one mask: the sources that have a frontier
    frontier: Array
    touched: Array  # the nodes where bits may be arriving
    lacking: Array  # holds every node that a live source may yet reach


def search_hops(layout: Layout, sources: Array, totals: Array, histogram: Array) -> None:
    """Add the hops from these distinct sources to each node's `totals` and to the histogram."""
    n = layout.forward.n_nodes
    state = _State(*map(empty_masks, (n, n, n, 1)), *np.empty((3, n + 1), np.uint32))
    forward, backward = Arcs.of(layout.forward), Arcs.of(layout.backward)
    for first in range(0, len(sources), WIDTH):
        batch = sources[first : first + WIDTH]
        span = layout.span(batch)
        _start(state, batch, span.start, span.stop)
        lacking_arcs = int(backward.indptr[span.stop] - backward.indptr[span.start])
        progress = len(batch), len(span), lacking_arcs, 0
        while progress[0]:
            checkpoint()
            progress = _advance(forward, backward, state, totals, histogram, *progress)


@compiled(allocates=False)
def _start(state: _State, sources: Array, start: int, stop: int) -> None:
    store(state.alive, 0, nothing())
    for node in range(start, stop):
        store(state.seen, node, nothing())
        state.lacking[node - start] = node
    for place in range(len(sources)):
        source, word, bit = sources[place], place >> 6, np.uint64(1) << np.uint64(place & 63)
        state.seen[source * WORDS + word] = state.fresh[source * WORDS + word] = bit
        state.alive[word] |= bit
        state.frontier[place] = source


@compiled(allocates=False)
def _advance(
    forward: Arcs,
    backward: Arcs,
    state: _State,
    totals: Array,
    histogram: Array,
    n_frontier: int,
    n_lacking: int,
    lacking_arcs: int,
    hops: int,
) -> tuple[int, int, int, int]:
    """Search some more levels, and return the last four arguments for the next call."""
    work = 0
    while n_frontier and work < _SLICE:
        frontier_arcs = 0
        for place in range(np.uint64(n_frontier)):
            node = state.frontier[place]
            frontier_arcs += forward.indptr[node + 1] - forward.indptr[node]
        work += frontier_arcs + n_frontier
        if hops and frontier_arcs * _PULLS_A_PUSH > lacking_arcs + n_lacking:
            n_touched, n_lacking, lacking_arcs = _pull(backward, state, n_lacking)
        else:
            n_touched = _push(forward, state, n_frontier)
        for place in range(np.uint64(n_frontier)):
            store(state.fresh, state.frontier[place], nothing())
        hops += 1
        n_frontier, histogram[hops] = _settle(state, n_touched, totals, hops, histogram[hops])
    return n_frontier, n_lacking, lacking_arcs, hops


@compiled(inline=True, allocates=False)
def _push(arcs: Arcs, state: _State, n_frontier: int) -> Any:
    n_touched = np.uint64(0)
    for place in range(np.uint64(n_frontier)):
        node = state.frontier[place]
        bits = load(state.fresh, node)
        for arc in range(arcs.indptr[node], arcs.indptr[node + 1]):
            other = arcs.indices[np.uint64(arc)]
            before = load(state.arriving, other)
            store(state.arriving, other, either(before, bits))
            state.touched[n_touched] = other  # written always, kept or not: no branch
            n_touched += np.uint64(is_empty(before))
    return n_touched


@compiled(inline=True, allocates=False)
def _pull(arcs: Arcs, state: _State, n_lacking: int) -> Any:
    n_touched = n_kept = np.uint64(0)
    kept_arcs, alive = 0, load(state.alive, 0)
    for place in range(np.uint64(n_lacking)):
        node = state.lacking[place]
        missing = without(alive, load(state.seen, node))
        if is_empty(missing):
            continue
        bits, first, end = nothing(), arcs.indptr[node], arcs.indptr[node + 1]
        for arc in range(np.uint64(first), np.uint64(end)):
            bits = either(bits, load(state.fresh, arcs.indices[arc]))
        store(state.arriving, node, bits)
        state.touched[n_touched] = state.lacking[n_kept] = node
        n_touched += np.uint64(not is_empty(bits))
        lacks = (first < end) & (not is_empty(without(missing, bits)))
        n_kept += np.uint64(lacks)
        kept_arcs += lacks * (end - first)
    return n_touched, np.int64(n_kept), kept_arcs


@compiled(inline=True, allocates=False)
def _settle(state: _State, n_touched: Any, totals: Array, hops: int, n_pairs: int) -> Any:
    """Make the bits that are new to their nodes the frontier, and count them."""
    n_frontier, distance, nearness = np.uint64(0), np.float64(hops), 1 / hops
    alive = nothing()
    for place in range(n_touched):
        node = state.touched[place]
        seen = load(state.seen, node)
        new = without(load(state.arriving, node), seen)
        store(state.arriving, node, nothing())
        store(state.fresh, node, new)
        store(state.seen, node, either(seen, new))
        count = size(new)
        state.frontier[n_frontier] = node
        n_frontier += np.uint64(count > 0)
        n_pairs, alive = n_pairs + count, either(alive, new)
        tally(totals, node, np.float64(count), distance, nearness)
    store(state.alive, 0, alive)
    return np.int64(n_frontier), n_pairs


@compiled(inline=True, allocates=False)
def tally(totals: Array, node: Any, count: float, distance: float, nearness: float) -> None:
    """Record that a number of sources, perhaps none, lie at this distance from a node."""
    totals[node, COUNT] += count
    totals[node, DISTANCE] += count * distance
    totals[node, NEARNESS] += count * nearness
    totals[node, FARTHEST] = max(totals[node, FARTHEST], min(count, 1.0) * distance)
