"""What every reader of a network returns, and how it becomes a `Graph`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from netmine.core import Graph, build
from netmine.core.arrays import Array
from netmine.core.edges import are_unequal_both_ways, distinct_edges, is_symmetric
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
    table, n_nodes = network.edges, len(network.ids)
    notes = [*table.notes, *network.notes]
    nodes = network.nodes or Table({}, n_nodes, lambda message, _: table.error(message, None))
    labels = _labels(nodes, options.node_label, "node_label", network.node_label_names, notes)
    counted = options.weight == "count" and table.find(["count"]) is None
    carried = _carried_by_edges(network, options, counted, notes)
    sources, targets, _ = build.checked_pairs(network.pairs, n_nodes)
    pairs = cache(lambda: distinct_edges(sources, targets, n_nodes, directed=False))
    weights = None if counted else carried["weights"]

    def holds(test: Callable[..., bool]) -> bool:
        return test(pairs(), sources, targets, weights)

    directed = _direction(network, options.directed, holds, weights is not None, notes)
    if directed and network.mutual is not None:
        back = np.flatnonzero(network.mutual & (sources != targets))
        rows = np.concatenate([np.arange(len(sources)), back])
        sources, targets = np.append(sources, targets[back]), np.append(targets, sources[back])
        carried = {name: None if x is None else x.take(rows) for name, x in carried.items()}
    ids = None if _are_positions(network.ids) else network.ids
    try:
        fields = build.node_fields(n_nodes, labels, network.features, ids, nodes.frame())
        index = pd.RangeIndex(n_nodes) if ids is None else fields["ids"]
        carried["edges"] = None if directed else pairs()
        fields |= build.edge_fields(sources, targets, index, directed, **carried)
    except InputError as error:
        raise table.error(str(error), None) from None
    fields["notes"] = (*notes, *fields["notes"])
    return Graph(directed=directed, **fields)


def _carried_by_edges(
    network: Network, options: Options, counted: bool, notes: list[str]
) -> dict[str, Any]:
    """`counted` asks for weights that count the rows."""
    table = network.edges
    weight = None if counted else table.choose(options.weight, "weight", network.weight_names)
    time = table.choose(options.time, "time", network.time_names)
    if weight == time and not isinstance(options.weight, str):
        weight = None
    elif weight == time and not isinstance(options.time, str):
        time = None
    elif weight == time is not None:
        raise table.error(f"weight= and time= both name {time!r}. Change one.", None)
    carried = {
        "times": _times(table, time, isinstance(options.time, str), notes),
        "weights": np.ones(table.n_rows) if counted else _weights(table, weight, notes),
        "labels": _labels(table, options.edge_label, "edge_label", network.edge_label_names, notes),
    }
    columns = table.frame() if table.columns else None
    if columns is not None and weight is None and options.weight is None:
        numeric = [name for name in columns.select_dtypes("number") if columns[name].notna().all()]
        if numeric := [name for name in numeric if key(name) not in ("id", "column1")]:
            notes.append(f"The graph is unweighted; weight= picks one of {some(numeric)}.")
    return carried | {"columns": columns}


def _are_positions(ids: Array) -> bool:
    return ids.dtype.kind == "i" and np.array_equal(ids, np.arange(len(ids)))


def _direction(
    network: Network,
    asked: bool | None,
    holds: Callable[[Any], bool],
    weighted: bool,
    notes: list[str],
) -> bool:
    """`holds` applies a test to the rows, which is costly."""
    if asked is not None:
        directed, why = bool(asked), "as asked"
    elif network.maybe_mirrored and holds(is_symmetric):
        directed, why = False, "though the file says otherwise, since every edge is there both ways"
    elif network.directed is not None:
        directed, why = network.directed, "as the file says"
    elif network.is_matrix:
        directed = not holds(is_symmetric)
        why = f"since the matrix is {'not ' * directed}symmetric"
    elif weighted and holds(are_unequal_both_ways):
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
    may_be_durations = key(name) == "time" and times.dtype.kind != "M" and (times < 1e8).any()
    if asked or not may_be_durations:
        del edges.columns[name]
    notes.append(f"The times are in {name!r}; time=False reads it as a plain column.")
    return times


def _labels(
    table: Table, asked: Any, option: str, usual: tuple[str, ...], notes: list[str]
) -> Array | None:
    """Take labels from a column. It also stays a column if it was picked by another name."""
    name = table.choose(asked, option, usual)
    if name is None or (name == "Edge Label" and asked is None):  # Gephi's display names
        return None
    labels = pd.Series(values.typed(table.columns[name], table.decimal)).to_numpy()
    remedy = f"Give one, or pass {option}=False."
    table.refuse(pd.isna(labels), f"a label is missing in the column {name!r}. {remedy}")
    if name in (option, "label") or asked is None:
        del table.columns[name]
    if asked is None and name != option:
        notes.append(f"The {option.replace('_', ' ')}s are in {name!r}; {option}= picks others.")
    return labels
