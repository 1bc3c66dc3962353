"""Places for the nodes of a picture: each component on its own, and then all side by side."""

import math

import numpy as np
import pandas as pd

from netmine.core import Graph, GraphLike, as_graph
from netmine.core.arrays import Array, group_by
from netmine.core.errors import check_integer
from netmine.core.traversal import component_labels
from netmine.plot.forces import force_layout

_SMALL = 500  # up to here, drawing all distances true to scale is quick and clearest


def layout(graph: GraphLike, random_state: int = 0) -> pd.DataFrame:
    """Return `x` and `y` for each node. Direction and weights are ignored.

    Small components are laid out by Kamada and Kawai's method, and large ones by sampled forces.
    They stand in order of size, so isolated nodes form a grid at the right.
    """
    graph = as_graph(graph)
    rng = np.random.default_rng(check_integer("random_state", random_state))
    simple = graph.bare().simple()
    labels = component_labels(simple)
    nodes, offsets = group_by(labels, int(labels.max(initial=-1)) + 1)
    sizes, points = np.diff(offsets), np.empty((graph.n_nodes, 2))
    # Three nodes or fewer look the same in any order round a circle.
    turn = (np.arange(len(nodes)) - offsets[labels[nodes]]) / sizes[labels[nodes]] * 2 * np.pi
    points[nodes] = np.column_stack([np.sin(turn), np.cos(turn)]) * (sizes[labels[nodes], None] > 1)
    for component in np.flatnonzero(sizes > 3):
        members = nodes[offsets[component] : offsets[component + 1]]
        points[members] = _in_unit_square(_connected_layout(simple.take(members), rng))
    # The largest component is what people look at, so it gets more than its share of room.
    sides = (
        np.sqrt(sizes) * np.where(np.arange(len(sizes)) == sizes.argmax(), 2, 1)
        if len(sizes)
        else sizes
    )
    reach = np.maximum(0.47 * sides - 0.3, 0)
    points = _packed(sides)[labels] + points * reach[labels, None]
    return pd.DataFrame(points, graph.node_ids, ["x", "y"])


def _connected_layout(graph: Graph, rng: np.random.Generator) -> Array:
    if graph.n_nodes > _SMALL:
        return force_layout(graph, rng)
    import igraph

    shape = igraph.Graph(graph.n_nodes, np.column_stack(graph.endpoints()).tolist())
    return np.array(shape.layout_kamada_kawai(seed=shape.layout_circle().coords).coords)


def _in_unit_square(points: Array) -> Array:
    low, high = points.min(axis=0), points.max(axis=0)
    return (2 * points - low - high) / max((high - low).max(), 1e-12)


def _packed(sides: Array) -> Array:
    """Return the centres of squares that fill columns from the left, largest first."""
    height = max(sides.max(initial=0), math.sqrt((sides**2).sum() / 1.4))
    centres, left, used, width = np.empty((len(sides), 2)), 0.0, 0.0, 0.0
    for square in np.argsort(-sides, kind="stable").tolist():
        side = sides[square]
        if used + side > height:
            left, used, width = left + width, 0.0, 0.0
        width = max(width, side)
        centres[square] = left + width / 2, height - used - side / 2
        used += side
    return centres
