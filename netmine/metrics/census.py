"""The sizes, labels and classes of a database."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from netmine.core.arrays import Array, owners
from netmine.core.database import GraphDatabase
from netmine.core.labels import Labels
from netmine.core.traversal import component_labels
from netmine.metrics.result import Description

_MOST_CLASSES = 20  # more distinct numbers than this are amounts
_LABELS_SHOWN = 8


@dataclass(frozen=True, eq=False, repr=False)
class DatabaseDescription(Description):
    """A database's main figures. One that it does not have is None."""

    n_graphs: int
    n_rejected_rows: int
    n_nodes: int
    n_edges: int
    directed: bool
    weighted: bool
    nodes_per_graph: dict[str, float] | None  # min, median, mean and max
    edges_per_graph: dict[str, float] | None
    n_disconnected_graphs: int
    n_node_labels: int
    n_edge_labels: int
    n_node_features: int
    classes: dict[Any, int] | None  # graphs by class, the commonest first
    targets: dict[str, float] | None  # in place of classes, where targets are amounts
    n_missing_targets: int | None
    sizes: pd.DataFrame  # by graph: `nodes`, `edges` and `components`
    node_labels: pd.Series  # counts, the commonest first
    edge_labels: pd.Series

    def figures(self) -> dict[str, Any]:
        figures = super().figures()
        for name, counts in (("node", self.node_labels), ("edge", self.edge_labels)):
            figures[f"commonest_{name}_labels"] = counts.head(_LABELS_SHOWN).to_dict() or None
        return figures


def describe_database(database: GraphDatabase) -> DatabaseDescription:
    graph = database.graph
    first_nodes = np.unique(component_labels(graph), return_index=True)[1]
    n_components = np.bincount(owners(database.offsets)[first_nodes], minlength=len(database))
    sizes = pd.DataFrame(
        {"nodes": database.sizes, "edges": database.edge_counts, "components": n_components}
    )
    node_labels = _counts(graph.node_labels)
    edge_labels = _counts(
        None if graph.edge_labels is None else graph.edge_labels.take(graph.edge_arcs())
    )
    classes = amounts = n_missing = None
    if database.targets is not None:
        known = pd.Series(database.targets).dropna().infer_objects()
        n_missing = len(database) - len(known)
        if known.dtype.kind in "iuf" and (known.nunique() > _MOST_CLASSES or (known % 1).any()):
            amounts = _spread(known.to_numpy())
        else:
            counts = known.convert_dtypes().value_counts()
            classes = dict(zip(counts.index.tolist(), counts.tolist(), strict=True))
    return DatabaseDescription(
        n_graphs=len(database),
        n_rejected_rows=len(database.rejected),
        n_nodes=graph.n_nodes,
        n_edges=graph.n_edges,
        directed=graph.directed,
        weighted=graph.weights is not None,
        nodes_per_graph=_spread(sizes["nodes"].to_numpy()),
        edges_per_graph=_spread(sizes["edges"].to_numpy()),
        n_disconnected_graphs=int(np.count_nonzero(n_components > 1)),
        n_node_labels=len(node_labels),
        n_edge_labels=len(edge_labels),
        n_node_features=0 if graph.node_features is None else graph.node_features.shape[1],
        classes=classes,
        targets=amounts,
        n_missing_targets=n_missing,
        sizes=sizes,
        node_labels=node_labels,
        edge_labels=edge_labels,
    )


def _counts(labels: Labels | None) -> pd.Series:
    if labels is None:
        return pd.Series([], dtype=np.int64, name="count")
    counts = pd.Series(
        np.bincount(labels.codes, minlength=len(labels.values)), labels.values, name="count"
    )
    return counts[counts > 0].sort_values(ascending=False, kind="stable")


def _spread(values: Array) -> dict[str, float] | None:
    measures: dict[str, Any] = {"min": np.min, "median": np.median, "mean": np.mean, "max": np.max}
    return (
        {name: measure(values).item() for name, measure in measures.items()}
        if len(values)
        else None
    )
