"""GraphML, also as Gephi, igraph and yEd write it."""

from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from netmine.core import Graph
from netmine.io.networks.columns import (
    Column,
    columns_of,
    edge_table,
    id_texts,
    node_table,
    text_of,
)
from netmine.io.networks.network import Network
from netmine.io.networks.records import Records
from netmine.io.options import Options
from netmine.io.source import Source
from netmine.io.xml_document import Document, descendants, escaped, id_in


class _Key(NamedTuple):
    name: str
    type: str | None


def read(source: Source, options: Options) -> list[Network]:
    document = Document(source, "graphml")
    keys: dict[str | None, _Key] = {}
    defaults: dict[str, dict[str, Any]] = {"node": {}, "edge": {}}
    for element in document.root.findall("key"):
        key = _Key(element.get("attr.name") or element.get("id", ""), element.get("attr.type"))
        keys[element.get("id")] = key
        default = document.value(element.findtext("default"), key.type, element)
        for kind, values in defaults.items():
            if default is not None and element.get("for", "all") in (kind, "all"):
                values[key.name] = default
    if (hyperedge := document.root.find(".//hyperedge")) is not None:
        raise document.error("a graph cannot hold a hyperedge. Make it a node.", hyperedge)

    def attributes(element: Element) -> dict[str, Any]:
        values = dict(defaults[element.tag])
        for data in element.findall("data"):
            if len(data):  # yEd's drawing, with the label somewhere inside
                label = next(descendants(data, f"{element.tag.title()}Label"), None)
                if label is not None and (label.text or "").strip():
                    values.setdefault("label", (label.text or "").strip())
            else:
                name, type_name = keys.get(data.get("key")) or (data.get("key", ""), None)
                values[name] = document.value(data.text, type_name, data)
        return values

    networks = []
    for graph in document.root.findall("graph"):
        records, default = Records(document.error), graph.get("edgedefault")
        for node in graph.iter("node"):
            records.add_node(id_in(node, "id"), attributes(node), node)
        directed = []
        for edge in graph.iter("edge"):
            records.add_edge(id_in(edge, "source"), id_in(edge, "target"), attributes(edge), edge)
            directed.append(edge.get("directed", default) in ("true", "1", "directed"))
        network = records.network()
        if default is not None or any(directed):
            network.declare(np.array(directed, bool), default == "directed")
        if graph.find(".//graph") is not None:
            network.notes.append("Nested graphs are flattened; each group is a node too.")
        networks.append(network)
    if not networks:
        raise source.error("there is no <graph> in it. Export it again.")
    return networks


def write(graph: Graph) -> Iterator[str]:
    nodes, edges = columns_of(node_table(graph)), columns_of(edge_table(graph).iloc[:, 2:])
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for kind, columns in (("node", nodes), ("edge", edges)):
        for number, column in enumerate(columns):
            described = f'attr.name="{escaped(column.name)}" attr.type="{column.type}"'
            yield f'<key id="{_key(kind, number, column)}" for="{kind}" {described}/>\n'
    yield f'<graph edgedefault="{"directed" if graph.directed else "undirected"}">\n'
    ids = list(map(escaped, id_texts(graph)))
    for node, *data in zip(ids, *_data("node", nodes), strict=True):
        yield f'<node id="{node}">{"".join(data)}</node>\n'
    ends = (end.tolist() for end in graph.endpoints())
    for source, target, *data in zip(*ends, *_data("edge", edges), strict=True):
        yield f'<edge source="{ids[source]}" target="{ids[target]}">{"".join(data)}</edge>\n'
    yield "</graph>\n</graphml>\n"


def _key(kind: str, number: int, column: Column) -> str:
    """Gephi knows a display name and a weight by the key's id."""
    special = (kind, column.name) in (("node", "label"), ("edge", "weight"))
    return column.name if special else f"{kind[0]}{number}"


def _data(kind: str, columns: list[Column]) -> Iterator[list[str]]:
    for number, column in enumerate(columns):
        start = f'<data key="{_key(kind, number, column)}">'
        yield ["" if x is None else f"{start}{escaped(text_of(x))}</data>" for x in column.values]
