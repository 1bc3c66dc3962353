"""The definitions, tried on every mapping."""

from itertools import combinations, permutations, product

import numpy as np

from tests.graphs import random_graph

KINDS = [
    {"directed": directed, "loops": loops, "labels": labels, "edge_labels": edge_labels}
    for directed, loops, labels, edge_labels in product(
        (False, True), (False, True), (0, 2), (0, 2)
    )
]


def name_of(kind):
    return "-".join(name for name, value in kind.items() if value) or "plain"


def random_pairs(kind, count, most_first, most_second):
    rng = np.random.default_rng(KINDS.index(kind))
    for _ in range(count):
        yield tuple(
            random_graph(rng, int(rng.integers(most + 1)), rng.choice([0.15, 0.4, 0.8]), **kind)
            for most in (most_first, most_second)
        )


def nodes_and_arcs(graph):
    """{position: label} and {(position, position): label}, with "" where there are no labels."""
    labels = [""] * graph.n_nodes if graph.node_labels is None else graph.node_labels.tolist()
    arcs = list(zip(graph.arc_sources().tolist(), graph.indices.tolist(), strict=True))
    kinds = [""] * len(arcs) if graph.edge_labels is None else graph.edge_labels.tolist()
    return dict(enumerate(labels)), dict(zip(arcs, kinds, strict=True))


def embeddings(graph, pattern, induced):
    nodes, arcs = nodes_and_arcs(graph)
    wanted_nodes, wanted_arcs = nodes_and_arcs(pattern)
    pairs = list(product(wanted_nodes, repeat=2)) if induced else wanted_arcs
    return {
        images
        for images in permutations(nodes, len(wanted_nodes))
        if all(nodes[images[node]] == label for node, label in wanted_nodes.items())
        and all(arcs.get((images[u], images[v])) == wanted_arcs.get((u, v)) for u, v in pairs)
    }


def partial_mappings(first, second):
    for size in range(min(first.n_nodes, second.n_nodes) + 1):
        for sources in combinations(range(first.n_nodes), size):
            for images in permutations(range(second.n_nodes), size):
                yield dict(zip(sources, images, strict=True))
