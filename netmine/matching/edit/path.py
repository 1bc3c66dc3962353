"""Edit paths: the operations that a mapping of nodes implies."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from netmine.core.graph import Graph
from netmine.matching.edit.costs import UNLABELLED, EditCosts


class Operation(NamedTuple):
    """One step of an edit path.

    `action` is "delete", "substitute" or "insert", and `what` is "node" or "edge". `source` is
    the node's id, or the edge's pair of ids, in the first graph, and `target` that in the second.
    What does not exist, and a label where there are none, is None.
    """

    action: str
    what: str
    source: Any
    target: Any
    old_label: Any
    new_label: Any
    cost: float


@dataclass(frozen=True)
class EditDistance:
    """Bounds on an edit distance, and a path that costs `upper`.

    `mapping` takes each node that is kept to its id in the second graph.
    """

    lower: float
    upper: float
    exact: bool
    mapping: dict[Any, Any] = field(repr=False)
    operations: tuple[Operation, ...] = field(repr=False)


def operations_of(
    first: Graph, second: Graph, images: dict[int, int], costs: EditCosts
) -> tuple[Operation, ...]:
    """List the operations so that no edge ever dangles, for a mapping of positions."""
    (old_nodes, old_edges), (new_nodes, new_edges) = _contents(first), _contents(second)
    edge_images = {}
    for edge, (_, label) in old_edges.items():
        image = images.get(edge[0], -1), images.get(edge[1], -1)
        image = image if first.directed or image[0] <= image[1] else image[::-1]
        if image in new_edges:
            new = new_edges[image][1]
            apart = costs.of("edge", label, None) + costs.of("edge", None, new)
            if costs.of("edge", label, new) <= apart:
                edge_images[edge] = image
    nodes = list(_changes("node", old_nodes, new_nodes, images, costs))
    edges = list(_changes("edge", old_edges, new_edges, edge_images, costs))
    deleted = [step for step in edges if step.action == "delete"]
    return (*deleted, *nodes, *edges[len(deleted) :])


def _contents(graph: Graph) -> tuple[dict[Any, Any], dict[Any, Any]]:
    """Return the id and the label of each node and each edge, by position."""
    ids, ends = (
        graph.node_ids.tolist(),
        zip(*(end.tolist() for end in graph.endpoints()), strict=True),
    )
    node_labels, edge_labels = [UNLABELLED] * graph.n_nodes, [UNLABELLED] * graph.n_edges
    if graph.node_labels is not None:
        node_labels = graph.node_labels.tolist()
    if graph.edge_labels is not None:
        edge_labels = graph.edge_labels[graph.edge_arcs()].tolist()
    edges = {
        (u, v): ((ids[u], ids[v]), label) for (u, v), label in zip(ends, edge_labels, strict=True)
    }
    return dict(enumerate(zip(ids, node_labels, strict=True))), edges


def _changes(
    what: str, old: dict[Any, Any], new: dict[Any, Any], images: dict[Any, Any], costs: EditCosts
) -> Iterator[Operation]:
    kept, absent = set(images.values()), (None, None)
    for action, changes in (
        ("delete", [(item, absent) for key, item in old.items() if key not in images]),
        ("substitute", [(old[key], new[image]) for key, image in images.items()]),
        ("insert", [(absent, item) for key, item in new.items() if key not in kept]),
    ):
        for (source, label), (target, new_label) in changes:
            if label != new_label:
                shown = (None if each == UNLABELLED else each for each in (label, new_label))
                yield Operation._make(
                    (action, what, source, target, *shown, costs.of(what, label, new_label))
                )
