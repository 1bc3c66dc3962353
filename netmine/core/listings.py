"""Join the listings of many graphs, and build their database in one pass."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from netmine.core.arrays import Array, offsets_of, owners
from netmine.core.build import checked_features
from netmine.core.database import GraphDatabase, check_same_direction
from netmine.core.errors import InputError, some
from netmine.core.foreign import Listing
from netmine.core.graph import Graph


class Roles(NamedTuple):
    """The attribute that plays each role: a name, None for the usual one, False for none."""

    node_label: str | bool | None = None
    edge_label: str | bool | None = None
    weight: str | bool | None = None
    node_features: str | bool | None = None


_USUAL = Roles(node_label="label", edge_label="label", weight="weight", node_features="features")


def database_of(listings: Sequence[Listing], roles: Roles, directed: bool | None) -> GraphDatabase:
    """Build a database. Graphs that declare no direction are undirected if all are symmetric."""
    n_nodes = [listing.n_nodes for listing in listings]
    n_edges = [len(listing.sources) for listing in listings]
    offsets, edge_offsets = offsets_of(n_nodes), offsets_of(n_edges)
    ends = _joined([x.sources for x in listings]), _joined([x.targets for x in listings])
    pairs = np.column_stack(ends).astype(np.int64)
    graph_of_edge = owners(edge_offsets)
    if len(outside := np.argwhere((pairs < 0) | (pairs >= np.diff(offsets)[graph_of_edge, None]))):
        raise InputError(f"An edge of graph {graph_of_edge[outside[0, 0]]} names an unknown node.")

    nodes = _Attributes("node", listings, [x.node_data for x in listings], offsets)
    edges = _Attributes("edge", listings, [x.edge_data for x in listings], edge_offsets)
    features = nodes.pop("node_features", roles)
    carried: dict[str, Any] = {
        "node_labels": nodes.pop("node_label", roles),
        "node_features": None if features is None else checked_features(list(features)),
        "edge_labels": edges.pop("edge_label", roles),
        "weights": edges.pop("weight", roles, default=1.0),
        "node_columns": nodes.rest(),
        "edge_columns": edges.rest(),
    }
    declared = [listing.directed for listing in listings if listing.directed is not None]
    if directed is None and declared:
        directed = check_same_direction(declared)
    pairs += offsets[graph_of_edge, None]
    graph = Graph.from_edges(pairs, int(offsets[-1]), directed is not False, **carried)
    if directed is None and _is_symmetric(graph):
        columns = graph.edge_columns
        if columns is not None:
            columns = columns[graph.arc_sources() <= graph.indices].reset_index(drop=True)
        graph = replace(graph, directed=False, edge_columns=columns)

    targets = [listing.target for listing in listings]
    ids = None
    if any(listing.node_ids is not None for listing in listings):
        ids = np.fromiter(chain.from_iterable(map(_ids, listings)), dtype=object)
    return GraphDatabase(
        graph=graph,
        offsets=offsets,
        member_ids=ids,
        targets=np.array(targets) if any(target is not None for target in targets) else None,
        notes=graph.notes,
    )


class _Attributes:
    """The attributes of all nodes, or all edges, as columns over the whole database."""

    def __init__(
        self, what: str, listings: Sequence[Listing], data: Sequence[Any], offsets: Array
    ) -> None:
        self.what, self.listings, self.offsets = what, listings, offsets
        self.used: set[str] = set()
        self.columns = {}
        sizes = np.diff(offsets).tolist()
        for name in dict.fromkeys(chain.from_iterable(data)):
            parts = [x[name] if name in x else [None] * n for x, n in zip(data, sizes, strict=True)]
            if list(map(len, parts)) != sizes:
                raise InputError(f"The attribute {name!r} does not have one value a {what}.")
            self.columns[name] = np.fromiter(chain.from_iterable(parts), dtype=object)

    def pop(self, role: str, roles: Roles, default: Any = None) -> Array | None:
        """Take the column that plays a role. Only with a default may it have gaps."""
        name = getattr(roles, role)
        if name is None or name is True:
            name = role if role in self.columns else getattr(_USUAL, role)
        elif name is not False and name not in self.columns and self.offsets[-1]:
            present = some(self.columns)
            raise InputError(f"{role}={name!r} is no {self.what} attribute. Present: {present}.")
        if name not in self.columns:
            return None
        self.used.add(name)
        column = self.columns[name]
        if default is not None:
            return np.array([default if value is None else value for value in column.tolist()])
        if (missing := pd.isna(column)).any():
            raise InputError(
                f"{self._place(int(missing.argmax()))} has no {name!r}, though others do. "
                f"Give it one, or pass {role}=False to as_graph or as_database."
            )
        return column

    def rest(self) -> pd.DataFrame | None:
        rest = {name: column for name, column in self.columns.items() if name not in self.used}
        return pd.DataFrame(rest).infer_objects() if rest else None

    def _place(self, item: int) -> str:
        number = int(np.searchsorted(self.offsets, item, side="right")) - 1
        listing, item = self.listings[number], item - self.offsets[number]
        nodes = [item] if self.what == "node" else [listing.sources[item], listing.targets[item]]
        return f"In graph {number}, {self.what} {some(_ids(listing)[node] for node in nodes)}"


def _ids(listing: Listing) -> Sequence[Any]:
    return range(listing.n_nodes) if listing.node_ids is None else listing.node_ids


def _joined(parts: list[Any]) -> Array:
    if parts and all(isinstance(part, np.ndarray) for part in parts):
        return np.concatenate(parts)
    return np.fromiter(chain.from_iterable(parts), np.int64)


def _is_symmetric(graph: Graph) -> bool:
    def arrays(graph: Graph) -> list[Any]:
        return [graph.indptr, graph.indices, graph.edge_labels and graph.edge_labels.codes]

    turned = replace(graph, node_features=None, node_columns=None, edge_columns=None).reversed()
    if not all(map(np.array_equal, arrays(graph), arrays(turned))):
        return False
    if graph.weights is None or turned.weights is None:
        return True
    return np.array_equal(graph.weights, turned.weights)
