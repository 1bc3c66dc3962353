"""Lay out a large connected graph in time linear in its edges.

Nodes start where their distances to a few pivots put them (Brandes and Pich, 2006). Then random
edges pull their ends together while random pairs push apart.
"""

import numpy as np

from netmine.core import Graph
from netmine.core.arrays import Array
from netmine.core.bits import random_below, random_stream
from netmine.core.jit import compiled
from netmine.core.progress import tracked
from netmine.core.traversal import UNREACHED, breadth_first

_PIVOTS, _PUSHES = 20, 3
_PULLS_A_NODE, _FEWEST_PULLS, _MOST_PULLS, _PULLS_A_ROUND = 500, 3e6, 1e8, 10**5


def force_layout(graph: Graph, rng: np.random.Generator) -> Array:
    points = _pivot_scaling(graph, rng)
    points *= 3 / points.std()
    points += rng.normal(scale=0.1, size=points.shape)
    n_pulls = np.clip(_PULLS_A_NODE * graph.n_nodes, _FEWEST_PULLS, _MOST_PULLS)
    rates, stream = np.linspace(1, 0.02, int(n_pulls / _PULLS_A_ROUND)), random_stream(rng)
    for rate in tracked(rates, len(rates), "Layout"):
        _pull_and_push(graph.indptr, graph.indices, points, rate, stream)
    return _spread(points)


def _spread(points: Array) -> Array:
    """Draw in stragglers, and move all nodes part of the way to an even density."""
    cells = np.zeros(len(points), np.int64)
    even = np.zeros_like(points)
    for depth in range(len(points).bit_length() + 1):  # halve every cell at its median
        axis = depth % 2
        order, sizes = np.lexsort((points[:, axis], cells)), np.bincount(cells)
        ranks = np.empty(len(points))
        ranks[order] = np.arange(len(points)) - (np.cumsum(sizes) - sizes)[cells[order]]
        upper = ranks >= sizes[cells] / 2
        even[:, axis] += (upper - 0.5) / 2 ** (depth // 2)
        cells = 2 * cells + upper
    even *= np.sqrt(1 - even[:, ::-1] ** 2 / 2)  # the square becomes a disc
    points = points - np.median(points, axis=0)
    radii = np.hypot(*points.T)[:, None] + 1e-12
    return 0.35 * even + 0.65 * points / radii * np.tanh(radii / np.quantile(radii, 0.9))


def _pivot_scaling(graph: Graph, rng: np.random.Generator) -> Array:
    hops = np.full((_PIVOTS, graph.n_nodes), UNREACHED, np.int32)
    order, pivot = np.empty(graph.n_nodes, np.int32), int(rng.integers(graph.n_nodes))
    for number, row in enumerate(hops):
        breadth_first(graph.indptr, graph.indices, pivot, graph.n_nodes, row, order)
        pivot = int(hops[: number + 1].min(axis=0).argmax())
    squares = hops.astype(float) ** 2
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    return squares.T @ np.linalg.eigh(squares @ squares.T)[1][:, [-1, -2]]


@compiled(allocates=False)
def _pull_and_push(
    indptr: Array, indices: Array, points: Array, rate: float, stream: Array
) -> None:
    # Drawing nodes, not edges, keeps a dense core from shrinking to a dot.
    for _ in range(_PULLS_A_ROUND):
        node = random_below(stream, len(points))
        other = indices[indptr[node] + random_below(stream, indptr[node + 1] - indptr[node])]
        x, y = points[node, 0] - points[other, 0], points[node, 1] - points[other, 1]
        pull = 0.25 * rate
        step_x, step_y = -pull * x, -pull * y
        points[other, 0] -= step_x
        points[other, 1] -= step_y
        for _ in range(_PUSHES):
            other = random_below(stream, len(points))
            x, y = points[node, 0] - points[other, 0], points[node, 1] - points[other, 1]
            push = 0.3 * rate / (0.3 + x * x + y * y)
            step_x, step_y = step_x + push * x, step_y + push * y
        points[node, 0] += step_x
        points[node, 1] += step_y
