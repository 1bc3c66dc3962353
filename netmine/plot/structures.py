"""Drawings of small graphs and molecules: plain, matched, edited or explained."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import CenteredNorm, to_rgb

from netmine.core import Graph, GraphLike, InputError, as_graph
from netmine.core.arrays import Array
from netmine.core.smiles import to_molecule
from netmine.learn import Explanation
from netmine.matching import CommonSubgraph, EditDistance
from netmine.plot import style
from netmine.plot.layouts import layout

_ACTIONS = {"delete": style.VERMILION, "substitute": style.GREEN, "insert": style.BLUE}
_STROKES: dict[Any, Any] = {"double": (-1, 1), "triple": (-2, 0, 2)}  # sideways, in steps of _GAP
_GAP, _MOST_LABELLED = 0.06, 150


def structure(graph: GraphLike, *, ax: Axes | None = None) -> Axes:
    """Draw a small graph with its labels, or a molecule as a chemist would."""
    ax = style.axes(ax)
    _draw(ax, [as_graph(graph)], [{}], [{}])
    return ax


def match(
    first: GraphLike,
    second: GraphLike,
    mapping: Mapping[Any, Any] | CommonSubgraph,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw two graphs side by side, with their matched nodes marked and numbered alike.

    `mapping` is {id in the first: id in the second}, as `find_subgraphs(second, first)` and
    `find_isomorphism` give it, or the result of `common_subgraph`.
    """
    graphs, ax = [as_graph(first), as_graph(second)], style.axes(ax)
    pairs = getattr(mapping, "mapping", mapping)
    if not isinstance(pairs, Mapping):
        raise InputError(f"mapping must be one dict of ids, not {type(mapping).__name__}.")
    sides = [graphs[0].positions(pairs.keys()), graphs[1].positions(pairs.values())]
    edges = [_shared_edges(graphs, sides), _shared_edges(graphs[::-1], sides[::-1])]
    places = _draw(
        ax, graphs, [dict.fromkeys(side.tolist(), _pale(style.BLUE)) for side in sides], edges
    )
    for points, side in zip(places, sides, strict=True):
        for number, point in enumerate(points[side], 1):
            ax.annotate(
                str(number), point, (7, 7), textcoords="offset points", fontsize=7, color=style.BLUE
            )
    return ax


def edit_path(
    first: GraphLike, second: GraphLike, distance: EditDistance, *, ax: Axes | None = None
) -> Axes:
    """Draw the result of `edit_distance`: what the first graph loses, and the second gains."""
    graphs, ax = [as_graph(first), as_graph(second)], style.axes(ax)
    nodes: list[dict[Any, Any]] = [{}, {}]
    edges: list[dict[Any, Any]] = [{}, {}]
    for step in distance.operations:
        for side, ids in enumerate((step.source, step.target)):
            if ids is not None and step.what == "node":
                nodes[side][int(graphs[side].positions([ids])[0])] = _pale(_ACTIONS[step.action])
            elif ids is not None:
                ends = graphs[side].positions(ids).tolist()
                edges[side][tuple(ends if graphs[side].directed else sorted(ends))] = _ACTIONS[
                    step.action
                ]
    _draw(ax, graphs, nodes, edges)
    style.legend(ax, _ACTIONS.items(), f"cost {distance.upper:g}")
    return ax


def contributions(graph: GraphLike, explanation: Explanation, *, ax: Axes | None = None) -> Axes:
    """Shade each atom or node by its share of a model's score: red raises it, blue lowers it."""
    graph, ax, shares = as_graph(graph), style.axes(ax), explanation.nodes
    if shares is None or not shares.index.equals(graph.node_ids):
        raise InputError("Give a graph with its own explanation, under a Weisfeiler-Lehman kernel.")
    reach = float(shares.abs().to_numpy().max(initial=1e-12))
    scale = ScalarMappable(CenteredNorm(halfrange=1.3 * reach), colormaps["RdBu_r"])
    _draw(ax, [graph], [dict(enumerate(scale.to_rgba(shares.to_numpy())))], [{}])
    aim = explanation.explained_class
    title = "contribution" if aim is None else f"contribution to class {style.literal(aim)}"
    ax.figure.colorbar(scale, ax=ax, shrink=0.6, label=title)
    return ax


def _shared_edges(graphs: list[Graph], sides: list[Array]) -> dict[Any, str]:
    """Mark the first graph's edges whose matched ends are joined in the second too."""
    image = dict(zip(*(side.tolist() for side in sides), strict=True))
    arcs = set(zip(graphs[1].arc_sources().tolist(), graphs[1].indices.tolist(), strict=True))
    ends = np.column_stack(graphs[0].endpoints()).tolist()
    return {(u, v): style.BLUE for u, v in ends if (image.get(u), image.get(v)) in arcs}


def _draw(
    ax: Axes, graphs: list[Graph], fills: list[dict[int, Any]], marks: list[dict[Any, Any]]
) -> list[Array]:
    """Draw graphs from left to right, with some nodes filled and some edges marked."""
    places, left = [], 0.0
    kinds = []
    for points, molecular in map(_places, graphs):
        places.append(points + np.array([left - points[:, 0].min(initial=0), 0]))
        kinds.append(molecular)
        left = places[-1][:, 0].max(initial=left) + 2
    every = np.concatenate([*places, np.zeros((1, 2)) + left / 2 * np.array([1, 0])])
    ax.update_datalim([every.min(axis=0) - 0.6, every.max(axis=0) + 0.6])
    unit = float(
        np.min(ax.bbox.size * 58 / ax.figure.dpi / (np.ptp(every, axis=0) + 1.2))
    )  # points
    radius = min(0.32 * unit, 14)
    for graph, points, molecular, fill, mark in zip(
        graphs, places, kinds, fills, marks, strict=True
    ):
        _draw_edges(ax, graph, points, mark, molecular, radius)
        _draw_nodes(ax, graph, points, fill, molecular, radius)
    ax.autoscale_view()
    return places


def _places(graph: Graph) -> tuple[Array, bool]:
    """Return points about the origin with edges of about unit length, and if it is a molecule."""
    if not graph.n_nodes:
        return np.empty((0, 2)), False
    try:
        molecule = to_molecule(graph)
    except InputError:
        points, (sources, targets) = layout(graph).to_numpy(), graph.without_loops().endpoints()
        length = np.median(np.hypot(*(points[sources] - points[targets]).T)) if len(sources) else 1
        return (points - points.mean(axis=0)) / length, False
    from rdkit.Chem.rdDepictor import Compute2DCoords

    molecule.UpdatePropertyCache(strict=False)
    Compute2DCoords(molecule)
    points = molecule.GetConformer().GetPositions()[:, :2] / 1.5
    return points - points.mean(axis=0), True


def _draw_edges(
    ax: Axes, graph: Graph, points: Array, marks: dict[Any, Any], molecular: bool, radius: float
) -> None:
    labels = (
        [None] * graph.n_edges
        if graph.edge_labels is None
        else graph.edge_labels[graph.edge_arcs()]
    )
    lines: list[tuple[Any, ...]] = []
    for (u, v), label in zip(np.column_stack(graph.endpoints()).tolist(), labels, strict=True):
        ink, width = (marks[u, v], 2.2) if (u, v) in marks else (style.INK, 1.0)
        ends = points[[u, v]]
        if u == v:
            turn = np.linspace(0, 2 * np.pi, 20)
            lines.append(
                (
                    ends[0] + 0.25 * np.column_stack([np.sin(turn), 1 - np.cos(turn)]),
                    ink,
                    width,
                    "-",
                )
            )
        elif graph.directed:
            arrow = {"arrowstyle": "-|>", "color": ink, "linewidth": width, "shrinkB": radius}
            ax.annotate("", ends[1], ends[0], arrowprops=arrow, zorder=1)
        else:
            sideways = _GAP * (ends[1] - ends[0])[::-1] * [1, -1]
            steps = (-1, 1) if molecular and label == "aromatic" else _STROKES.get(label, (0,))
            dashes = ["-", (0, (2, 1.5)) if label == "aromatic" else "-", "-"]
            lines += [
                (ends + k * sideways, ink, width, d) for k, d in zip(steps, dashes, strict=False)
            ]
        if label is not None and not molecular and graph.n_edges <= _MOST_LABELLED:
            ax.text(
                *ends.mean(axis=0), style.literal(label), fontsize=0.7 * radius, color="#666666"
            )
    if lines:
        segments, inks, widths, styles = zip(*lines, strict=True)
        ax.add_collection(
            LineCollection(
                segments, colors=inks, linewidths=widths, linestyles=list(styles), zorder=1
            )
        )


def _draw_nodes(
    ax: Axes, graph: Graph, points: Array, fills: dict[int, Any], molecular: bool, radius: float
) -> None:
    texts = graph.node_ids if graph.node_labels is None else graph.node_labels
    texts = ["" if molecular and text == "C" else style.literal(text) for text in texts]
    # A lone carbon has no corner to stand for it.
    texts = [
        text or ("" if degree else "C")
        for text, degree in zip(texts, np.diff(graph.indptr), strict=True)
    ]
    plain = "white" if molecular else "#E6E6E6"
    shades = [fills.get(node, plain if text else "none") for node, text in enumerate(texts)]
    ax.scatter(*points.T, s=(2 * radius) ** 2, facecolors=shades, linewidths=0, zorder=2)
    for point, text in zip(points, texts, strict=True) if len(texts) <= _MOST_LABELLED else ():
        ax.text(*point, text, ha="center", va="center", fontsize=1.1 * radius)


def _pale(colour: str) -> tuple[float, ...]:
    return tuple(0.5 + 0.5 * channel for channel in to_rgb(colour))
