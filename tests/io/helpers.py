"""Graphs as plain values, to compare."""

import pandas as pd


def edges(graph, *columns):
    """The rows of `graph.edges`, with an undirected edge's ends in the order of their text."""
    table = graph.edges
    rows = table[["source", "target", *(columns or ["weight"] * ("weight" in table))]]
    return {
        (*(row[:2] if graph.directed else sorted(row[:2], key=str)), *row[2:])
        for row in rows.itertuples(index=False, name=None)
    }


def plain(values):
    return [None if pd.isna(value) is True else value for value in list(values)]


def noted(data, text):
    return any(text in note for note in data.notes)


def structure(graph):
    labels = graph.node_labels, graph.edge_labels, graph.weights, graph.node_features
    arrays = graph.indptr, graph.indices, *labels
    return graph.directed, [None if x is None or not len(x) else x.tolist() for x in arrays]
