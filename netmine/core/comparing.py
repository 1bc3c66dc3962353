"""What functions that compare graphs share: which labels count, and their common codes."""

import warnings
from dataclasses import replace

from netmine.core.database import check_same_direction
from netmine.core.errors import InputError, some
from netmine.core.graph import Graph
from netmine.core.labels import align


def with_labels(graph: Graph, node_labels: bool = True, edge_labels: bool = True) -> Graph:
    """Keep only the labels that are to be compared. Warn if a column may have been meant as one."""
    for what, wanted in (("node", node_labels), ("edge", edge_labels)):
        if isinstance(wanted, str):
            raise InputError(
                f"{what}_labels is True or False. To compare by {wanted!r}, read or convert the "
                f"graphs with {what}_label={wanted!r}."
            )
    if node_labels and graph.node_labels is None and graph.node_columns is not None:
        warnings.warn(
            f"The nodes have no labels, so all count as alike. Their attributes are "
            f"{some(graph.node_columns)}: pick one with node_label= when reading or converting, "
            "or pass node_labels=False.",
            stacklevel=3,
        )
    if (node_labels or graph.node_labels is None) and (edge_labels or graph.edge_labels is None):
        return graph
    return replace(
        graph,
        node_labels=graph.node_labels if node_labels else None,
        edge_labels=graph.edge_labels if edge_labels else None,
    )


def comparable(*graphs: Graph) -> list[Graph]:
    """Return the graphs with their labels coded alike. The first keeps its codes.

    Mixed direction is an error, and so are labels of different kinds.
    """
    check_same_direction([graph.directed for graph in graphs if graph.n_nodes])
    nodes = align([g.node_labels for g in graphs], [g.n_nodes for g in graphs], "node")
    edges = align([g.edge_labels for g in graphs], [len(g.indices) for g in graphs], "edge")
    return [
        replace(
            graph,
            node_labels=nodes[position] if nodes else None,
            edge_labels=edges[position] if edges else None,
        )
        for position, graph in enumerate(graphs)
    ]
