"""Join the listings of many graphs, and build their database in one pass."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from netmine.core.arrays import Array, offsets_of, owners
from netmine.core.build import checked_features, checked_numbers
from netmine.core.database import GraphDatabase
from netmine.core.direction import Rows, settled
from netmine.core.errors import InputError, some
from netmine.core.foreign import Listing
from netmine.core.graph import Graph
from netmine.core.labels import Labels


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
    sources, targets = [x.sources for x in listings], [x.targets for x in listings]
    ends = np.array([_joined(sources), _joined(targets)], np.int64)
    if (outside := (ends < 0) | (ends >= np.diff(offsets).repeat(np.diff(edge_offsets)))).any():
        number = owners(edge_offsets)[outside.any(axis=0).argmax()]
        raise InputError(f"An edge of graph {number} names an unknown node.")

    nodes = _Attributes("node", listings, [x.node_data for x in listings], offsets)
    edges = _Attributes("edge", listings, [x.edge_data for x in listings], edge_offsets)
    features = nodes.pop("node_features", roles)
    node_labels = nodes.pop("node_label", roles)
    labels, weights = edges.pop("edge_label", roles), edges.pop("weight", roles, default=1.0)
    rows = Rows(
        ends + np.repeat(offsets[:-1], np.diff(edge_offsets)),
        owners(edge_offsets),
        None if weights is None else checked_numbers(weights, "Edge weights"),
        None if labels is None else Labels.of(labels, "edge"),
        edges.rest(),
    )
    rows, directed = settled(rows, [listing.directed for listing in listings], directed)
    graph = Graph.from_edges(
        rows.ends.T,
        int(offsets[-1]),
        directed,
        node_labels,
        rows.labels,
        rows.weights,
        None if features is None else checked_features(list(features)),
        node_columns=nodes.rest(),
        edge_columns=rows.columns,
    )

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

    def pop(self, role: str, roles: Roles, default: Any = None) -> Any:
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
            return [default if value is None else value for value in column.tolist()]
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
