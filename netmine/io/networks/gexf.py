"""Gephi's GEXF, in all its versions."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from netmine.core import Graph
from netmine.core.errors import some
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
from netmine.io.tables.table import key
from netmine.io.xml_document import Document, escaped, id_in

_OWN = {"label": None, "kind": None, "pid": None, "weight": "double"}
_TIMES = ("start", "end", "timestamp")


def read(source: Source, options: Options) -> Network:
    document = Document(source, "gexf")
    graph = document.root.find("graph")
    if graph is None:
        raise source.error("there is no <graph> in it. Export it again.")
    records = Records(document.error)
    nodes, edges = _Attributes(document, graph, "node"), _Attributes(document, graph, "edge")
    returning = []
    for node in graph.iter("node"):
        name, values = id_in(node, "id"), nodes.of(node)
        if name in records.position and "start" in values:  # it leaves, and comes back
            earlier = records.nodes[records.position[name]]
            earlier |= values | {"start": earlier.get("start"), "end": values.get("end")}
            returning.append(name)
        else:
            records.add_node(name, values, node)
    default, directed = graph.get("defaultedgetype"), []
    for edge in graph.iter("edge"):
        records.add_edge(id_in(edge, "source"), id_in(edge, "target"), edges.of(edge), edge)
        directed.append(edge.get("type", default) in ("directed", "dir"))
    network = records.network().declare(np.array(directed, bool), default == "directed")
    if returning:
        network.notes.append(f"Nodes listed once for each period are merged: {some(returning, 5)}.")
    if changing := sorted(nodes.changing | edges.changing):
        network.notes.append(f"The values of {some(changing)} change in time; the last are kept.")
    return network


class _Attributes:
    """The attributes that a file declares for nodes, or for edges."""

    def __init__(self, document: Document, graph: Element, kind: str) -> None:
        self.document = document
        self.declared: dict[str | None, tuple[str, str | None]] = {}
        self.defaults: dict[str, Any] = {}
        self.changing: set[str] = set()
        for element in graph.findall(f"attributes[@class='{kind}']/attribute"):
            name, type_name = element.get("title") or element.get("id", ""), element.get("type")
            self.declared[element.get("id")] = name, type_name
            if (default := element.findtext("default")) is not None:
                self.defaults[name] = document.value(default, type_name, element)

    def of(self, element: Element) -> dict[str, Any]:
        value = self.document.value
        values = {n: value(text, _OWN[n], element) for n, text in element.items() if n in _OWN}
        for name in _TIMES:
            if text := element.get(name):
                values[name] = text
                with suppress(ValueError):
                    values[name] = float(text)
        given: dict[str, Any] = {}
        for child in element:
            tag = child.tag.rpartition(":")[2]
            if tag == "attvalues":
                for item in child:
                    code = item.get("for", item.get("id", ""))
                    name, type_name = self.declared.get(code, (code, None))
                    if name in given:
                        self.changing.add(name)
                    given[name] = value(item.get("value"), type_name, item)
            elif tag == "size":
                values["size"] = value(child.get("value"), "double", child)
            elif tag in ("position", "color"):
                types = {"hex": None, "r": "int", "g": "int", "b": "int"}
                values |= {
                    n: value(text, types.get(n, "double"), child) for n, text in child.items()
                }
            elif tag == "spells":
                values["spells"] = "; ".join(
                    f"{s.get('start', '')} to {s.get('end', '')}" for s in child
                )
        if any(
            key(name) == "label" and item == values.get("label") for name, item in given.items()
        ):
            values.pop("label", None)
        return self.defaults | values | given


def write(graph: Graph) -> Iterator[str]:
    nodes = _Columns(columns_of(node_table(graph)), "node")
    edges = _Columns(columns_of(edge_table(graph).iloc[:, 2:]), "edge")
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
    direction = "directed" if graph.directed else "undirected"
    yield f'<graph mode="static" defaultedgetype="{direction}">\n'
    yield from (*nodes.declarations(), *edges.declarations(), "<nodes>\n")
    ids = list(map(escaped, id_texts(graph)))
    for row, node in enumerate(ids):
        yield f'<node id="{node}"{nodes.rest_of(row)}\n'
    yield "</nodes>\n<edges>\n"
    ends = (end.tolist() for end in graph.endpoints())
    for row, (source, target) in enumerate(zip(*ends, strict=True)):
        yield f'<edge id="{row}" source="{ids[source]}" target="{ids[target]}"'
        yield edges.rest_of(row) + "\n"
    yield "</edges>\n</graph>\n</gexf>\n"


class _Columns:
    """The columns of nodes or of edges. GEXF has its own place for a label and a weight."""

    def __init__(self, columns: list[Column], kind: str) -> None:
        self.kind = kind
        weight = [column for column in columns if (kind, column.name) == ("edge", "weight")]
        label = [column for column in columns if key(column.name) == "label"][:1]
        self.own = weight + label
        whole = weight + [c for c in label if (c.name, c.type) == ("label", "string")]
        self.declared = [column for column in columns if not any(column is c for c in whole)]

    def declarations(self) -> Iterator[str]:
        if self.declared:
            yield f'<attributes class="{self.kind}" mode="static">\n'
            for number, (name, type_name, _) in enumerate(self.declared):
                yield f'<attribute id="{number}" title="{escaped(name)}" type="{type_name}"/>\n'
            yield "</attributes>\n"

    def rest_of(self, row: int) -> str:
        """Return what follows the ids in the element of a node or an edge."""
        own = "".join(
            f' {key(name)}="{escaped(text_of(values[row]))}"'
            for name, _, values in self.own
            if values[row] is not None
        )
        declared = "".join(
            f'<attvalue for="{number}" value="{escaped(text_of(values[row]))}"/>'
            for number, (_, _, values) in enumerate(self.declared)
            if values[row] is not None
        )
        return f"{own}><attvalues>{declared}</attvalues></{self.kind}>" if declared else f"{own}/>"
