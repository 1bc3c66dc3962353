"""Search from many sources, and total the distances that arrive at each node."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from netmine.core.arrays import Array
from netmine.core.graph import Graph
from netmine.core.jit import compiled
from netmine.core.runner import cut, iter_blocks
from netmine.core.traversal import UNREACHED, dijkstra
from netmine.metrics.bitsearch import FARTHEST, search_hops, tally
from netmine.metrics.layout import Layout, lay_out
from netmine.metrics.masks import WIDTH

_BLOCK_COST = 5e7
_BINS_A_DECADE = 900  # 100 to 999: three significant digits


class Sweep(NamedTuple):
    """For each node, totals over the other sources that have a path to it."""

    n_sources: Array
    distance: Array
    nearness: Array  # the sum of 1 / distance
    farthest: Array
    histogram: pd.Series  # the number of (source, node) pairs at each distance that occurs


def sweep(
    graph: Graph, lengths: Array | None, sources: Array | None = None, n_jobs: int | None = None
) -> Sweep:
    """Search along the arcs from these positions, or from all. Without lengths, count hops."""
    layout = lay_out(graph, lengths)
    sources = layout.in_neighborly_order(sources)
    sources = sources[np.diff(layout.forward.indptr)[sources] > 0]
    if lengths is None:
        batches = cut(-(-len(sources) // WIDTH), 10 * layout.reach(sources[::WIDTH]), _BLOCK_COST)
        blocks = [sources[part.start * WIDTH : part.stop * WIDTH] for part in batches]
    else:
        parts = cut(len(sources), 30 * layout.reach(sources), _BLOCK_COST)
        blocks = [sources[part.start : part.stop] for part in parts]
    totals = np.zeros((graph.n_nodes, 4))
    distances = _bins(layout)
    histogram = np.zeros(len(distances), np.int64)
    found = iter_blocks(_search_block, layout, blocks, n_jobs=n_jobs, description="Distances")
    for span, block_totals, counts in found:
        part = totals[span.start : span.stop]
        farthest = np.maximum(part[:, FARTHEST], block_totals[:, FARTHEST])
        part += block_totals
        part[:, FARTHEST] = farthest
        histogram[: len(counts)] += counts
    occurring = np.flatnonzero(histogram)
    index = pd.Index(distances[occurring], name="distance")
    n_sources, distance, nearness, farthest = totals[layout.position].T
    pairs = pd.Series(histogram[occurring], index, name="pairs")
    return Sweep(n_sources, distance, nearness, farthest, pairs)


def _search_block(layout: Layout, sources: Array) -> tuple[range, Array, Array]:
    graph, span = layout.forward, layout.span(sources)
    totals = np.zeros((graph.n_nodes, 4))
    if graph.weights is None:
        histogram = np.zeros(len(span) + 1, np.int64)
        search_hops(layout, sources, totals, histogram)
    else:
        decades = _decades(graph)
        histogram = np.zeros(len(decades) * _BINS_A_DECADE, np.int64)
        distance = np.full(graph.n_nodes, UNREACHED, np.float64)
        scratch = np.empty((3, graph.n_nodes), np.int32)
        arcs = graph.indptr, graph.indices, graph.weights
        _search_lengths(*arcs, sources, distance, scratch, totals, decades.start, histogram)
    return span, totals[span.start : span.stop], histogram


def _decades(graph: Graph) -> range:
    """Return the powers of ten that the lengths of paths lie within."""
    if graph.weights is None or not len(graph.weights):
        return range(0)
    lowest, highest = math.log10(graph.weights.min()), math.log10(graph.weights.sum())
    return range(math.floor(lowest) - 1, math.floor(highest) + 2)


def _bins(layout: Layout) -> Array:
    """Return the distance that each entry of a histogram stands for."""
    if layout.forward.weights is None:
        return np.arange(layout.forward.n_nodes + 1)
    decades = _decades(layout.forward)
    return np.array([float(f"{digits}e{k - 2}") for k in decades for digits in range(100, 1000)])


@compiled(allocates=False)
def _search_lengths(
    indptr: Array,
    indices: Array,
    lengths: Array,
    sources: Array,
    distance: Array,
    scratch: Array,
    totals: Array,
    lowest_decade: int,
    histogram: Array,
) -> None:
    order, heap, place = scratch[0], scratch[1], scratch[2]
    for source in sources:
        reached = dijkstra(indptr, indices, lengths, np.int64(source), distance, order, heap, place)
        distance[source] = UNREACHED
        first_bin, unit = -100, 10.0 ** (lowest_decade - 2)
        for rank in range(1, reached):  # nearest first, so the decade only rises
            node = order[rank]
            tally(totals, node, 1.0, distance[node], 1 / distance[node])
            while distance[node] >= 1000 * unit:
                first_bin, unit = first_bin + _BINS_A_DECADE, 10 * unit
            histogram[first_bin + np.int64(distance[node] / unit + 0.5)] += 1
            distance[node] = UNREACHED
