"""Weights as strengths."""

from netmine.core.errors import InputError
from netmine.core.graph import Graph


def strengths(graph: Graph, weighted: bool, measure: str) -> Graph:
    """Return the bare arcs of a graph, with its weights if wanted. None may be negative."""
    weights = graph.weights if weighted and len(graph.indices) else None
    if weights is not None and weights.min() < 0:
        raise InputError(
            f"{measure} cannot use negative weights, and one is {weights.min():g}. Ignore the "
            "weights with weighted=False (--unweighted), or leave those edges out."
        )
    return Graph(
        indptr=graph.indptr, indices=graph.indices, directed=graph.directed, weights=weights
    )
