"""The Graph eXchange Language, as the IAM graph database uses it."""

from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from netmine.io.networks.network import Network
from netmine.io.networks.records import Records
from netmine.io.options import Options
from netmine.io.source import Source
from netmine.io.xml_document import Document, id_in


def read(source: Source, options: Options) -> list[Network]:
    document = Document(source, "gxl")
    networks = [_network(document, graph) for graph in document.root.findall("graph")]
    if not networks:
        raise source.error("there is no <graph> in it. Export it again.")
    return networks


def _network(document: Document, graph: Element) -> Network:
    records, directed = Records(document.error), []
    default = "undirected" not in graph.get("edgemode", "directed")
    for node in graph.iter("node"):
        records.add_node(id_in(node, "id"), _attributes(document, node), node)
    for edge in graph.iter("edge"):
        records.add_edge(id_in(edge, "from"), id_in(edge, "to"), _attributes(document, edge), edge)
        directed.append(edge.get("isdirected", str(default).lower()) == "true")
    network = records.network(
        node_label_names=("symbol", "label", "type", "chem"),
        edge_label_names=("valence", "label", "type"),
    )
    network.about = {"id": graph.get("id"), **_attributes(document, graph)}
    return network.declare(np.array(directed, bool), default)


def _attributes(document: Document, element: Element) -> dict[str, Any]:
    return {
        attribute.get("name", ""): document.value((value.text or "").strip(), value.tag, value)
        for attribute in element.findall("attr")
        for value in attribute[-1:]
    }
