"""Who links to whom: homophily, degree assortativity and reciprocity. Self-loops are left out."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from netmine.core.arrays import Array, frozen
from netmine.core.build import checked_numbers
from netmine.core.convert import GraphLike, as_graph
from netmine.core.errors import InputError
from netmine.core.graph import Graph
from netmine.core.jit import compiled
from netmine.metrics.inputs import strengths
from netmine.metrics.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class Homophily(Result):
    """How alike the two ends of an edge are, over the edges with a value at both."""

    assortativity: float  # 1 if edges join only alike nodes, 0 if as by chance
    share_alike: float  # of edges whose ends have the same value
    expected_share: float  # the same, were the ends of edges paired at random
    numeric: bool  # whether `assortativity` treats the values as amounts
    correlation: float | None  # of the values at the two ends, if they are numbers
    n_edges: int
    groups: pd.DataFrame  # by value: `nodes`, and `share_alike` and `expected_share` of its edges


def homophily(
    graph: GraphLike, column: Any, *, numeric: bool | None = None, weighted: bool = False
) -> Homophily:
    """Measure whether linked nodes agree in a node column, given by name or as `{id: value}`.

    For categories, assortativity is (share_alike - expected_share) / (1 - expected_share); for
    amounts, it is Pearson's correlation over the edges (Newman, 2003). Numbers are amounts unless
    they look like class codes, such as 0 to 11; `numeric` decides otherwise. Self-loops, and
    edges at a node without a value, are left out. A directed edge belongs to its source's group.

    >>> found = homophily(Graph.from_edges([(0, 1), (1, 2), (2, 3)]), dict(enumerate("aabb")))
    >>> round(found.share_alike, 3), found.expected_share, round(found.assortativity, 3)
    (0.667, 0.5, 0.333)
    """
    graph = as_graph(graph)
    values = _values(graph, column)
    numbers = values.dtype.kind in "iuf"
    if numeric and not numbers:
        raise InputError(f"numeric=True needs numbers, but the values are {values.dtype}.")
    try:
        codes, names = pd.factorize(values)
    except TypeError:
        raise InputError("Each node's value must be a single number or symbol.") from None
    known = np.flatnonzero(codes >= 0)
    arcs = strengths(graph, weighted, "Homophily").without_loops()
    if len(known) < graph.n_nodes:
        arcs, codes = arcs.take(known), codes[known]
    leaving, arriving, alike = _shares(arcs, codes.astype(np.int32), len(names))
    share, expected = float(alike.sum()), float(leaving @ arriving)
    if not leaving.any() or expected > 1 - 1e-12:
        raise InputError("Homophily needs edges with values at both ends, and two values or more.")
    assortativity, correlation = (share - expected) / (1 - expected), None
    numeric = not is_categorical(values) if numeric is None else bool(numeric)
    if numbers:
        amounts = checked_numbers(names, "The nodes' values")[codes]
        correlation = _correlation(arcs, amounts, amounts) or 0.0
        assortativity = correlation if numeric else assortativity
    groups = {
        "nodes": np.bincount(codes),
        "share_alike": alike / np.where(leaving > 0, leaving, 1),
        "expected_share": arriving,
    }
    table = pd.DataFrame(groups, names.rename(values.name))
    return Homophily(assortativity, share, expected, numeric, correlation, arcs.n_edges, table)


def _shares(arcs: Graph, codes: Array, n_groups: int) -> Array:
    """Return the shares of all arcs that leave each group, arrive at it, and do both."""
    sources, targets = np.repeat(codes, np.diff(arcs.indptr)), codes[arcs.indices]
    inside = np.where(sources == targets, sources, n_groups)
    totals = [np.bincount(ends, arcs.weights, n_groups + 1) for ends in (sources, targets, inside)]
    return np.array(totals)[:, :n_groups] / (totals[0].sum() or 1)


def is_categorical(values: pd.Series) -> bool:
    """Tell symbols and class codes, which count up from about 0 and repeat, from amounts."""
    if values.dtype.kind not in "iuf":
        return True
    codes = values.dropna().unique().astype(float)
    if len(codes) <= 2:
        return True
    counting = -1 <= codes.min() <= 1 and codes.max() < 2 * len(codes)
    return bool(counting and (codes == codes.round()).all() and len(codes) < values.count())


def _values(graph: Graph, column: Any) -> pd.Series:
    if isinstance(column, Mapping | pd.Series):
        given = pd.Series(column if isinstance(column, pd.Series) else list(column.values()))
        positions = pd.Index(graph.positions(column.keys()))
        if not positions.is_unique:
            raise InputError("A node is given more than one value.")
        return given.set_axis(positions).reindex(range(graph.n_nodes)).infer_objects()
    if not isinstance(column, list | np.ndarray):
        return graph.node_column(column).infer_objects()
    if len(column) != graph.n_nodes:
        raise InputError(f"There are {len(column):,} values for {graph.n_nodes:,} nodes.")
    return pd.Series(list(column))


def degree_assortativity(graph: GraphLike) -> float:
    """Return Pearson's correlation of the degrees at the two ends of an edge (Newman, 2002).

    A directed edge pairs its source's out-degree with its target's in-degree. Weights and
    self-loops are ignored. Where those degrees do not vary, as on a ring, it is an error.

    >>> round(degree_assortativity(Graph.from_edges([(0, 1), (0, 2), (0, 3)])), 9)
    -1.0
    """
    arcs = strengths(as_graph(graph), False, "Assortativity").without_loops()
    leaving = np.diff(arcs.indptr)
    arriving = np.bincount(arcs.indices, minlength=arcs.n_nodes) if arcs.directed else leaving
    correlation = _correlation(arcs, leaving, arriving)
    if correlation is None:
        raise InputError("Degree assortativity is undefined: the degrees along edges do not vary.")
    return correlation


def _correlation(arcs: Graph, at_source: Array, at_target: Array) -> float | None:
    """Correlate two node values over the arcs, with no array of values for each arc."""
    n, weights = arcs.n_nodes, arcs.weights
    leaving = np.diff(arcs.indptr) if weights is None else arcs.adjacency().sum(axis=1)
    arriving = np.bincount(arcs.indices, weights, n) if arcs.directed else leaving
    first = _standardised(at_source, leaving)
    alike = at_target is at_source and not arcs.directed
    second = first if alike else _standardised(at_target, arriving)
    if first is None or second is None:
        return None
    weights = frozen(np.empty(0)) if weights is None else weights
    return min(max(_sum_products(arcs.indptr, arcs.indices, weights, first, second), -1.0), 1.0)


def _standardised(values: Array, counts: Array) -> Array | None:
    """Centre values that count so often, and scale their squares to add up to 1, if they vary."""
    present = values[counts > 0]
    if not len(present) or present.min() == present.max():
        return None
    shares = counts / counts.sum()
    centred = values - shares @ values
    centred /= np.abs(centred).max()
    return centred / np.sqrt(counts @ centred**2)


@compiled(allocates=False)
def _sum_products(
    indptr: Array, indices: Array, weights: Array, at_source: Array, at_target: Array
) -> float:
    total = 0.0
    for node in range(len(at_source)):
        around = 0.0
        for arc in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            around += at_target[np.uint32(indices[arc])] * (weights[arc] if len(weights) else 1.0)
        total += at_source[node] * around
    return total


def reciprocity(graph: GraphLike) -> float:
    """Return the share of arcs whose opposite arc exists too, self-loops aside.

    It is 1 for an undirected graph, and 0 for one without edges.

    >>> reciprocity(Graph.from_edges([(0, 1), (1, 0), (1, 2), (2, 3)], directed=True))
    0.5
    """
    graph = as_graph(graph)
    n_arcs = len(graph.indices) - graph.n_loops
    return (2 * n_arcs - len(graph.simple().indices)) / max(n_arcs, 1)
