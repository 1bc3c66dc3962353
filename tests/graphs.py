"""Generated graphs for the tests."""

import numpy as np

import netmine as nm


def random_graph(
    seed,
    n_nodes=8,
    density=0.3,
    directed=False,
    loops=False,
    labels=0,
    edge_labels=0,
    weights=False,
):
    """A G(n, p) graph; `labels` and `edge_labels` say how many different ones it may have."""
    rng = np.random.default_rng(seed)
    present = rng.random((n_nodes, n_nodes)) < density
    if not loops:
        np.fill_diagonal(present, False)
    pairs = np.argwhere(present if directed else np.triu(present))
    return nm.Graph.from_edges(
        pairs,
        n_nodes,
        directed,
        node_labels=rng.integers(labels, size=n_nodes) if labels else None,
        edge_labels=rng.integers(edge_labels, size=len(pairs)) if edge_labels else None,
        weights=rng.integers(1, 20, size=len(pairs)) / 4 if weights else None,
    )


def random_graphs(seed, count, most_nodes=8, **options):
    """Graphs of 0 to `most_nodes` nodes."""
    rng = np.random.default_rng(seed)
    return [random_graph(rng, int(n), **options) for n in rng.integers(most_nodes + 1, size=count)]


def renumbered(graph, seed=0):
    """The same graph with its nodes in another order."""
    new = np.random.default_rng(seed).permutation(graph.n_nodes)
    old, arcs = np.argsort(new), graph.edge_arcs()

    def pick(values, items):
        return None if values is None else values[items]

    return nm.Graph.from_edges(
        new[np.column_stack(graph.endpoints())],
        graph.n_nodes,
        graph.directed,
        node_labels=pick(graph.node_labels, old),
        edge_labels=pick(graph.edge_labels, arcs),
        weights=pick(graph.weights, arcs),
        node_features=pick(graph.node_features, old),
    )
