"""The Graph Modelling Language."""

import html
import re
from collections.abc import Iterator
from typing import Any

from netmine.core import Graph
from netmine.core.errors import InputError
from netmine.io.networks.columns import (
    Column,
    columns_of,
    edge_table,
    id_texts,
    node_table,
)
from netmine.io.networks.network import Network
from netmine.io.networks.records import Records, id_values
from netmine.io.options import Options
from netmine.io.source import Source, line_at

_OWN_ID = "netmine_id"  # GML's ids are integers, so the writer keeps any others here
_FILLED_LABELS = "labels_are_ids"
_NAMED = {'"': "&quot;", "&": "&amp;"}

_GAP = r"\s*+(?:#.*+\s*+)*+"
_ENTRY = re.compile(
    rf'{_GAP}(?:([^\W\d][\w.-]*+){_GAP}(?:"([^"]*+)"|(\[)|([^\s\[\]"]++))|(\])|\Z|(.))'
)
_ENTITY = re.compile(r"&#?\w{1,10};")
_DEEPEST = 50

Block = list[tuple[str, Any, int]]  # a key, its value and its position in the text


def read(source: Source, options: Options) -> list[Network]:
    text = source.text()

    def error(message: str, position: int | None) -> InputError:
        return source.error(message, None if position is None else line_at(text, position))

    graphs = [
        value for key, value, _ in _parse(text, error) if key == "graph" and type(value) is list
    ]
    if not graphs:
        raise source.error("there is no 'graph [ ... ]' in it. Check format=.")
    return [_network(graph, Records(error)) for graph in graphs]


def _parse(text: str, error: Any) -> Block:
    block: Block = []
    outer: list[Block] = []
    for entry in _ENTRY.finditer(text):
        key, quoted, opening, word, closing, stray = entry.groups()
        if word is not None:
            block.append((key, _number(word), entry.start(1)))
        elif quoted is not None:
            value = _ENTITY.sub(_character, quoted) if "&" in quoted else quoted
            block.append((key, value, entry.start(1)))
        elif opening and len(outer) < _DEEPEST:
            outer.append(block)
            block = []
            outer[-1].append((key, block, entry.start(1)))
        elif closing and outer:
            block = outer.pop()
        elif closing or stray or opening:
            remedy = "Mend the line; if it is the last, the file may be truncated."
            raise error(f"expected a key and its value. {remedy}", entry.end() - 1)
    if outer:
        message = "this '[' is never closed. The file may be truncated: copy it again."
        raise error(message, outer[-1][-1][2])
    return block


def _number(word: str) -> Any:
    try:
        return int(word)
    except ValueError:
        try:
            return float(word)
        except ValueError:
            return word


def _character(entity: re.Match[str]) -> str:
    number = entity[0][2:-1]
    if entity[0][1] == "#" and number.isdecimal() and 0 < int(number) < 0xD800:
        return chr(int(number))  # HTML would drop or remap control characters
    return html.unescape(entity[0])


def _network(graph: Block, records: Records) -> Network:
    directed = False
    for key, value, position in graph:
        if key == "directed":
            directed = str(value).lower() in ("1", "true")
        elif key in ("node", "edge"):
            if type(value) is not list:
                raise records.error(f"expected '[' after {key!r}. Add it.", position)
            fields = _fields(value, "")
            ids = [
                fields.pop(name, None)
                for name in (["id"] if key == "node" else ["source", "target"])
            ]
            if list in map(type, ids):
                raise records.error(f"this {key} names a node twice. Keep one.", position)
            add: Any = records.add_node if key == "node" else records.add_edge
            add(*(None if node is None else str(node) for node in ids), fields, position)
    network = records.network(directed=directed, weight_names=("weight", "value"))
    columns = network.nodes.columns if network.nodes else {}
    own = columns.get(_OWN_ID, [None])
    if all(type(node) in (int, float, str) for node in own) and len(set(own)) == len(own):
        network.ids = id_values(columns.pop(_OWN_ID), are_text=False)
    if any(key == _FILLED_LABELS for key, _, _ in graph):
        columns.pop("label", None)
    return network


def _fields(block: Block, prefix: str) -> dict[str, Any]:
    """Flatten `graphics [ x 1 ]` to `graphics_x`. A repeated key gives a list."""
    fields: dict[str, Any] = {}
    for key, value, _ in block:
        inner = _fields(value, f"{prefix}{key}_") if type(value) is list else {prefix + key: value}
        for name, item in inner.items():
            if name not in fields:
                fields[name] = item
            elif type(fields[name]) is list:
                fields[name].append(item)
            else:
                fields[name] = [fields[name], item]
    return fields


def write(graph: Graph) -> Iterator[str]:
    """Write ASCII, with a label for every node, as networkx demands."""
    nodes, numbers = columns_of(node_table(graph)), graph.node_ids.tolist()
    yield f"graph [\n  directed {graph.directed:d}\n"
    if not any(column.name == "label" for column in nodes):
        yield f"  {_FILLED_LABELS} 1\n"
        nodes.insert(0, Column("label", "string", id_texts(graph)))
    entries = _entries(nodes, {"id", _OWN_ID})
    if not all(type(node) is int and abs(node) < 2**31 for node in numbers):
        own = [node if type(node) in (int, float) else str(node) for node in numbers]
        entries.append([f" {_OWN_ID} {_spelled(node)}" for node in own])
        numbers = list(range(graph.n_nodes))
    for node, *rest in zip(numbers, *entries, strict=True):
        yield f"  node [ id {node}{''.join(rest)} ]\n"
    entries = _entries(columns_of(edge_table(graph).iloc[:, 2:]), {"source", "target"})
    ends = (end.tolist() for end in graph.endpoints())
    for source, target, *rest in zip(*ends, *entries, strict=True):
        yield f"  edge [ source {numbers[source]} target {numbers[target]}{''.join(rest)} ]\n"
    yield "]\n"


def _entries(columns: list[Column], taken: set[str]) -> list[list[str]]:
    entries = []
    for column in columns:
        name = re.sub(r"^(?![A-Za-z])", "x", re.sub(r"\W", "_", column.name, flags=re.ASCII))
        while name in taken:
            name += "_column"
        taken.add(name)
        entries.append(["" if x is None else f" {name} {_spelled(x)}" for x in column.values])
    return entries


def _spelled(value: Any) -> str:
    if isinstance(value, str):
        return (
            '"'
            + re.sub(r'[^ -~]|["&]', lambda c: _NAMED.get(c[0]) or f"&#{ord(c[0])};", value)
            + '"'
        )
    if isinstance(value, float):  # a real has a point, also before its exponent
        return re.sub(r"^(-?\d+)e", r"\1.0e", repr(value)).replace("inf", "INF")
    return str(int(value))
