from itertools import combinations

import igraph
import networkx as nx
import numpy as np
import pytest

import netmine as nm
from netmine.core.traversal import component_labels
from netmine.matching import (
    common_subgraph,
    common_subgraph_distances,
    contains,
    isomorphism_classes,
)
from netmine.matching.common import bitsets
from tests.graphs import random_graph, random_graphs, renumbered
from tests.matching.brute_force import (
    KINDS,
    name_of,
    nodes_and_arcs,
    partial_mappings,
    random_pairs,
)

VARIANTS = [(connected, induced) for connected in (False, True) for induced in (False, True)]


def sizes_of(a, b):
    """Return a function that sizes a mapping for each variant, with -1 where it is not valid."""
    (nodes, arcs), (other_nodes, other_arcs) = nodes_and_arcs(a), nodes_and_arcs(b)

    def sizes(mapping):
        if any(nodes[node] != other_nodes[image] for node, image in mapping.items()):
            return [-1] * 4
        found = {(u, v): other_arcs.get((mapping[u], mapping[v])) for u in mapping for v in mapping}
        induced = len(mapping) if all(arcs.get(pair) == found[pair] for pair in found) else -1
        shared = (nx.DiGraph if a.directed else nx.Graph)()
        shared.add_nodes_from(mapping)
        shared.add_edges_from(arc for arc in arcs if found.get(arc) == arcs[arc])
        whole = not mapping or nx.is_connected(shared.to_undirected(as_view=True))
        n_edges = shared.number_of_edges()
        return [n_edges, induced, n_edges if whole else -1, induced if whole else -1]

    return sizes


@pytest.mark.parametrize("kind", KINDS, ids=name_of)
def test_agrees_with_brute_force(kind):
    for a, b in random_pairs(kind, 14, 5, 5):
        sizes = sizes_of(a, b)
        expected = np.max([sizes(mapping) for mapping in partial_mappings(a, b)], axis=0)
        for variant, (connected, induced) in enumerate(VARIANTS):
            result = common_subgraph(a, b, connected, induced=induced)
            assert result.exact and result.size == result.upper == expected[variant]
            assert sizes(result.mapping)[variant] == result.size
            assert len(set(result.mapping.values())) == len(result.mapping)


@pytest.mark.parametrize("seed", range(12))
def test_agrees_with_the_largest_clique_of_the_product(seed):
    graphs = [nx.random_labeled_tree(11, seed=seed), nx.random_cograph(3, seed=seed)]
    a, b = graphs[0] if seed % 2 else graphs[1], nx.barabasi_albert_graph(11, 1 + seed % 3, seed)
    product = nx.modular_product(a, b)
    assert common_subgraph(a, b).size == igraph.Graph.from_networkx(product).clique_number()


def with_twins(rng):
    """A small graph, some of whose nodes are copied, with or without an edge to the copy."""
    graph = nx.gnp_random_graph(4, 0.4, seed=int(rng.integers(10**6)))
    for copy in range(4, rng.integers(6, 10)):
        node = int(rng.integers(copy))
        others = [*graph[node], node] if rng.integers(2) else list(graph[node])
        graph.add_node(copy)
        graph.add_edges_from((copy, other) for other in others)
    return renumbered(nm.as_graph(graph))


def test_twins_lose_no_subgraph():
    rng = np.random.default_rng(0)
    for _ in range(25):
        a, b = with_twins(rng), with_twins(rng)
        subsets = (nodes for size in range(1, 10) for nodes in combinations(range(a.n_nodes), size))
        parts = [a.take(np.array(nodes)) for nodes in subsets]
        firsts = np.unique(isomorphism_classes(parts), return_index=True)[1]
        common = [parts[i] for i in firsts if contains(b, parts[i], induced=True)[0]]
        assert common_subgraph(a, b).size == common[-1].n_nodes
        connected = [part.n_nodes for part in common if not component_labels(part).any()]
        assert common_subgraph(a, b, connected=True).size == connected[-1]


@pytest.mark.parametrize(("connected", "induced"), VARIANTS)
def test_graphs_beyond_64_nodes(connected, induced):
    graph = random_graph(0, 150, 0.05, labels=40)
    part = renumbered(graph.take(np.arange(130)))
    result = common_subgraph(graph, part, connected, induced=induced, timeout=20)
    assert nx.is_connected(part.to_networkx())
    assert result.exact and result.size == (part.n_nodes if induced else part.n_edges)


@pytest.mark.parametrize(("connected", "induced"), VARIANTS)
def test_out_of_time_gives_a_valid_subgraph_and_a_bound(connected, induced):
    a, b = (random_graph(seed, 70, 0.1) for seed in (0, 1))
    result = common_subgraph(a, b, connected, induced=induced, timeout=0)
    assert not result.exact and 0 < result.size < result.upper
    assert sizes_of(a, b)(result.mapping)[VARIANTS.index((connected, induced))] == result.size


def test_out_of_room_is_not_exact(monkeypatch):
    monkeypatch.setattr(bitsets, "_MOST_WORDS", 20)
    graph = random_graph(0, 12, 0.5)
    result = common_subgraph(graph, graph)
    assert result.size < result.upper == 12 and not result.exact


def test_known_cases():
    nothing = common_subgraph("CC", "NO")
    assert (nothing.size, nothing.mapping, nothing.distance, nothing.exact) == (0, {}, 1, True)
    empty = nm.Graph.from_edges([])
    assert common_subgraph(empty, empty).distance == 0
    for connected in (False, True):
        assert (
            common_subgraph(nx.cycle_graph(3), nx.star_graph(3), connected, induced=False).size == 2
        )
    named = nx.Graph([("x", "y"), ("y", "y")]), nx.Graph([((1, 2), 7), ((1, 2), (1, 2))])
    assert common_subgraph(*named).mapping == {"x": 7, "y": (1, 2)}
    assert common_subgraph(nx.star_graph(300), nx.complete_bipartite_graph(99, 99)).size == 100


@pytest.mark.parametrize(("connected", "induced"), VARIANTS)
def test_matrices_agree_with_pairs(connected, induced):
    graphs, options = random_graphs(0, 7, labels=2), {"connected": connected, "induced": induced}
    expected = [[common_subgraph(a, b, **options).distance for b in graphs] for a in graphs]
    result = common_subgraph_distances(graphs, **options, n_jobs=2)
    assert result.exact.all() and result.upper.tolist() == expected
    assert common_subgraph_distances(graphs[:2], graphs, **options).lower.tolist() == expected[:2]
