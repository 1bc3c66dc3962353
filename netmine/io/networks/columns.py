"""The columns of a graph, ready for the writers."""

from datetime import date
from typing import Any, NamedTuple

import pandas as pd

from netmine.core import Graph
from netmine.io.tables.values import spelling

_TYPES = {
    "integer": "long",
    "floating": "double",
    "mixed-integer-float": "double",
    "boolean": "boolean",
}


class Column(NamedTuple):
    name: str
    type: str  # long, double, boolean or string, as GraphML and GEXF call them
    values: list[Any]  # Python's own numbers and text, with None where missing


def node_table(graph: Graph) -> pd.DataFrame:
    """Return the nodes' columns. Labels are in `node_label`, since `label` is a display name."""
    return _renamed(graph.nodes, graph.node_labels, "node_label")


def edge_table(graph: Graph) -> pd.DataFrame:
    """Return the edges with their endpoints and columns. Labels are in `edge_label`."""
    table = _renamed(graph.edges, graph.edge_labels, "edge_label")
    return table.rename(columns={"weight": "weight_column"}) if graph.weights is None else table


def columns_of(table: pd.DataFrame) -> list[Column]:
    columns = []
    for name, column in table.items():
        kind = _TYPES.get(pd.api.types.infer_dtype(column, skipna=True), "string")
        values = column.astype(object).where(column.notna(), None).tolist()
        convert: Any = {"long": int, "double": float, "boolean": bool}.get(kind, _text)
        values = [None if value is None else convert(value) for value in values]
        columns.append(Column(str(name), kind, values))
    return columns


def text_of(value: Any) -> str:
    """Spell a value of a `Column` as XML Schema does."""
    if isinstance(value, str):
        return value
    return str(value).lower().replace("inf", "Infinity")


def id_texts(graph: Graph) -> list[str]:
    return list(map(spelling, graph.node_ids.tolist()))


def _text(value: Any) -> str:
    if isinstance(value, date):
        return value.isoformat().removesuffix("T00:00:00")
    return str(value)


def _renamed(table: pd.DataFrame, labels: Any, name: str) -> pd.DataFrame:
    if labels is None or table.columns[-1] == name:
        return table
    return table.rename(columns={name: f"{name}_column", table.columns[-1]: name})
