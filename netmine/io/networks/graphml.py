"""GraphML, also as Gephi, igraph and yEd write it."""

from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from netmine.io.networks.network import Network
from netmine.io.networks.records import Records
from netmine.io.options import Options
from netmine.io.source import Source
from netmine.io.xml_document import Document, descendants, id_in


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
