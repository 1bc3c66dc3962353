"""What every method makes of its graph, and of values given for the nodes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from netmine.core import Graph, GraphLike, InputError, as_graph
from netmine.core.arrays import Array
from netmine.core.errors import check_integer, some


def ties_of(graph: GraphLike) -> Graph:
    """Return the edges that a cut counts: undirected, of positive weight, and not self-loops."""
    graph = as_graph(graph)
    if graph.weights is not None and len(graph.weights):
        graph = _with_positive_weights(graph.without_loops())
    return graph.undirected().without_loops()


def _with_positive_weights(graph: Graph) -> Graph:
    weights = graph.weights
    assert weights is not None
    lowest = weights.min(initial=1)
    if lowest < 0:
        raise InputError(
            f"Partitioning reads weights as strengths, but one is {lowest:g}. Remove the "
            "negative edges, or ignore the weights with as_graph(graph, weight=False)."
        )
    if weights.max(initial=0) > 1e290:
        raise InputError("The edge weights are too large to add up. Scale them down.")
    if lowest > 0:
        return graph
    arcs = np.flatnonzero(weights)
    kept = graph.gather(slice(None), arcs, np.searchsorted(arcs, graph.indptr), graph.indices[arcs])
    return replace(kept, ids=graph.ids)


def degrees_of(graph: Graph) -> Array:
    """Return the total weight of each node's edges."""
    if graph.weights is None:
        return np.diff(graph.indptr).astype(np.float64)
    return np.bincount(graph.indices, graph.weights, graph.n_nodes).astype(np.float64)


def check_count(name: str, value: Any, graph: Graph) -> int:
    """Check a number of blocks or vectors, of which there cannot be more than nodes."""
    value = check_integer(name, value, low=1)
    if value > graph.n_nodes:
        raise InputError(f"{name} is {value:,}, but the graph has only {graph.n_nodes:,} nodes.")
    return value


def generator_of(random_state: Any) -> np.random.Generator:
    """Seed a generator with a whole number, or afresh with None."""
    if random_state is not None and not isinstance(random_state, np.random.Generator):
        random_state = check_integer("random_state", random_state)
    return np.random.default_rng(random_state)


def by_position(ids: pd.Index, values: Any, name: str) -> pd.Series:
    """Line up a Series or mapping by id, or a sequence by position. Absent ids get NaN."""
    if isinstance(values, Mapping):
        values = pd.Series(list(values.values()), pd.Index(list(values), tupleize_cols=False))
    if isinstance(values, pd.Series):
        if not values.index.is_unique:
            repeated = values.index[values.index.duplicated()]
            raise InputError(f"{name} has several values for {some(repeated, 5)}.")
        if len(ids) and not ids.isin(values.index).any():
            raise InputError(f"{name} names none of the nodes, whose ids are {some(ids, 3)}.")
        return values.reindex(ids)
    if not pd.api.types.is_list_like(values) or getattr(values, "ndim", 1) != 1:
        raise InputError(f"{name} must be a mapping from node ids, or hold one value a node.")
    values = pd.Series(values if hasattr(values, "ndim") else list(values))
    if len(values) != len(ids):
        raise InputError(f"{name} has {len(values):,} entries for {len(ids):,} nodes.")
    return values.set_axis(ids)


def node_values(graph: Graph, values: Any, name: str) -> pd.Series:
    """Return a value for every node, from a column's name or what `by_position` takes."""
    if isinstance(values, str):
        values = graph.node_column(values)
    else:
        values = by_position(graph.node_ids, values, name)
    if values.hasnans:
        raise InputError(f"{name} has no value for {some(values.index[values.isna()], 5)}.")
    return values
