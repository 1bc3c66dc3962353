"""What every reader of a network returns, and how it becomes a `Graph`."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from netmine.core import Graph
from netmine.core.arrays import Array
from netmine.core.edges import are_unequal_both_ways, is_symmetric
from netmine.core.errors import InputError, some
from netmine.io.options import Options
from netmine.io.tables import values
from netmine.io.tables.table import Table, key

OPTIONS = "nodes directed weight time node_label edge_label"


@dataclass
class Network:
    """A file's nodes and edges as listed, before any column has a role."""

    ids: Array  # integers, or else objects
    pairs: Array  # of positions
    edges: Table
    nodes: Table | None = None
    directed: bool | None = None  # None if the file does not say
    mutual: Array | None = None  # marks the undirected edges in a directed network
    maybe_mirrored: bool = False  # SNAP calls a list directed that gives each edge both ways
    is_matrix: bool = False  # so that an absent arc is one of weight 0
    features: Any = None
    weight_names: tuple[str, ...] = ("weight",)  # the keys of the usual columns
    time_names: tuple[str, ...] = ()
    node_label_names: tuple[str, ...] = ("nodelabel",)
    edge_label_names: tuple[str, ...] = ("edgelabel",)
    about: dict[str, Any] = field(default_factory=dict)  # its row in a database's table
    notes: list[str] = field(default_factory=list)

    def declare(self, directed: Array, default: bool | None = None) -> "Network":
        """Take a direction for each edge."""
        self.directed = bool(directed.any()) if len(directed) else default
        if self.directed and not directed.all():
            self.mutual = ~directed
            self.notes.append("Some edges are undirected; each of those is two opposite arcs.")
        return self


def graph_of(network: Network, options: Options) -> Graph:
    """Give the columns their roles, settle the direction, and merge repeated edges."""
    edges, nodes, pairs = network.edges, network.nodes, network.pairs
    notes = [*edges.notes, *network.notes]
    if nodes is None:
        nodes = Table({}, len(network.ids), lambda message, _: edges.error(message, None))
    counted = options.weight == "count" and edges.find(["count"]) is None
    weight = None if counted else edges.choose(options.weight, "weight", network.weight_names)
    time = edges.choose(options.time, "time", network.time_names)
    if weight == time and not isinstance(options.weight, str):
        weight = None
    elif weight == time and not isinstance(options.time, str):
        time = None
    carried: dict[str, Any] = {
        "times": _times(edges, time, isinstance(options.time, str), notes),
        "weights": np.ones(len(pairs)) if counted else _weights(edges, weight, notes),
        "edge_labels": _labels(edges, options.edge_label, "edge_label", network.edge_label_names),
    }
    node_labels = _labels(nodes, options.node_label, "node_label", network.node_label_names)
    carried["edge_columns"] = columns = edges.frame() if edges.columns else None
    if columns is not None and weight is None and not counted and options.weight is None:
        numeric = [name for name in columns.select_dtypes("number") if columns[name].notna().all()]
        if numeric := [name for name in numeric if key(name) != "id"]:
            notes.append(f"The graph is unweighted; weight= picks one of {some(numeric)}.")
    directed = _direction(network, options.directed, carried["weights"], notes)
    if directed and network.mutual is not None:
        back = np.flatnonzero(network.mutual & (pairs[:, 0] != pairs[:, 1]))
        rows = np.concatenate([np.arange(len(pairs)), back])
        pairs = np.concatenate([pairs, pairs[back, ::-1]])
        carried = {name: None if x is None else x.take(rows) for name, x in carried.items()}
    try:
        return Graph.from_edges(
            pairs,
            len(network.ids),
            directed,
            node_labels,
            node_features=network.features,
            node_ids=None if _are_positions(network.ids) else network.ids,
            node_columns=nodes.frame() if nodes.columns else None,
            notes=notes,
            **carried,
        )
    except InputError as error:
        raise edges.error(str(error), None) from None


def _are_positions(ids: Array) -> bool:
    return ids.dtype.kind == "i" and np.array_equal(ids, np.arange(len(ids)))


def _direction(network: Network, asked: bool | None, weights: Any, notes: list[str]) -> bool:
    ends = network.pairs[:, 0], network.pairs[:, 1], len(network.ids)
    if asked is not None:
        directed, why = bool(asked), "as asked"
    elif network.maybe_mirrored and is_symmetric(*ends, weights):
        directed, why = False, "though the file says otherwise, since every edge is there both ways"
    elif network.directed is not None:
        directed, why = network.directed, "as the file says"
    elif network.is_matrix:
        directed = not is_symmetric(*ends, weights)
        why = f"since the matrix is {'not ' * directed}symmetric"
    elif weights is not None and are_unequal_both_ways(*ends, weights):
        directed, why = True, "since weights differ between the two directions"
    else:
        directed, why = False, "since no direction is declared"
    override = "" if asked is not None else f"; directed={not directed} overrides"
    notes.append(f"The graph is {'directed' if directed else 'undirected'}, {why}{override}.")
    return directed


def _weights(edges: Table, name: str | None, notes: list[str]) -> Array | None:
    if name is None:
        return None
    column = edges.columns[name]
    if isinstance(column, list) and (n_absent := column.count(None)):  # Gephi leaves out ones
        edges.columns[name] = [1 if value is None else value for value in column]
        notes.append(f"{n_absent:,} edges have no {name!r}, and weigh 1.")
    weights = edges.numbers(name, "weight")
    del edges.columns[name]
    if key(name) != "weight":
        notes.append(f"The weights are in {name!r}; weight=False keeps it as a plain column.")
    return weights


def _times(edges: Table, name: str | None, asked: bool, notes: list[str]) -> pd.Index | None:
    if name is None:
        return None
    try:
        times = edges.parsed(values.as_times, name, "time")
        edges.refuse(times.isna(), "the time is missing. Fill it in, or pass time=False.")
        if times.dtype.kind == "f":
            edges.refuse(np.isinf(times), "the time is infinite. Mend it, or pass time=False.")
    except InputError as error:
        if asked:
            raise
        notes.append(f"{name!r} is kept as a plain column, not as times: {error}")
        return None
    del edges.columns[name]
    notes.append(f"The times are in {name!r}; time=False keeps it as a plain column.")
    return times


def _labels(table: Table, asked: Any, option: str, usual: tuple[str, ...]) -> Array | None:
    """Take labels from a column. One that is named after the role is not also kept."""
    name = table.choose(asked, option, usual)
    if name is None or (name == "Edge Label" and asked is None):  # Gephi's display names
        return None
    labels = pd.Series(values.typed(table.columns[name], table.decimal)).to_numpy()
    remedy = f"Give one, or pass {option}=False."
    table.refuse(pd.isna(labels), f"a label is missing in the column {name!r}. {remedy}")
    if key(name) in (key(option), "label"):
        del table.columns[name]
    return labels
