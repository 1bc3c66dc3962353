"""Nodes and edges with attributes, as the nested formats give them one by one."""

from collections.abc import Callable
from itertools import chain
from typing import Any

import numpy as np

from netmine.core.errors import InputError
from netmine.io.networks.network import Network
from netmine.io.tables.table import Table
from netmine.io.tables.values import is_integer

Attributes = dict[str, Any]


class Records:
    """A network being read. A place is whatever `error` needs to name a record's line."""

    def __init__(self, error: Callable[[str, Any], InputError]) -> None:
        self.error = error
        self.position: dict[Any, int] = {}
        self.nodes: list[Attributes] = []
        self.node_places: list[Any] = []
        self.ends: list[Any] = []
        self.edges: list[Attributes] = []
        self.edge_places: list[Any] = []

    def add_node(self, node: Any, attributes: Attributes, place: Any) -> None:
        if node is None:
            raise self.error("this node has no id. Give it one.", place)
        if self.position.setdefault(node, len(self.nodes)) != len(self.nodes):
            raise self.error(f"the id {node!r} is repeated. Give each node its own.", place)
        self.nodes.append(attributes)
        self.node_places.append(place)

    def add_edge(self, source: Any, target: Any, attributes: Attributes, place: Any) -> None:
        self.ends += source, target
        self.edges.append(attributes)
        self.edge_places.append(place)

    def network(self, ids_are_text: bool = True, **traits: Any) -> Network:
        """`ids_are_text` says that the format has no way to mark an id as an integer."""
        positions = list(map(self.position.get, self.ends))
        if None in positions:
            end = positions.index(None)
            problem = f"names the unknown node {self.ends[end]!r}. Add that node"
            if self.ends[end] is None:
                problem = "lacks an endpoint. Give it a source and a target"
            raise self.error(
                f"this edge {problem}, or remove the edge.", self.edge_places[end // 2]
            )
        return Network(
            id_values(list(self.position), ids_are_text),
            np.array(positions, np.int32).reshape(-1, 2),
            self._table(self.edges, self.edge_places),
            self._table(self.nodes, self.node_places),
            **traits,
        )

    def _table(self, records: list[Attributes], places: list[Any]) -> Table:
        names = dict.fromkeys(chain.from_iterable(records))
        columns = {name: [record.get(name) for record in records] for name in names}
        error = self.error
        return Table(
            columns,
            len(records),
            lambda text, row: error(text, None if row is None else places[row]),
            ".",
        )


def id_values(ids: list[Any], are_text: bool) -> Any:
    whole = ((type(node) is int or are_text) and is_integer(str(node)) for node in ids)
    objects = np.fromiter(ids, object, len(ids))
    return objects.astype(np.int64) if all(whole) else objects
