"""Nodes as people type and read them."""

from collections.abc import Iterable
from typing import Any


def typed_ids(graph: Any, typed: Iterable[Any]) -> list[Any]:
    """Find the ids that are written so, which may be numbers."""
    written = {str(node): node for node in graph.node_ids}
    return [written.get(str(text), text) for text in typed]


def display_names(graph: Any) -> Any:
    """Return a table by node id, with the column of names if the graph has one."""
    return graph.nodes.filter(regex="^(?i:label|name)$").iloc[:, :1]
