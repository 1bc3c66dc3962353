from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest

import netmine as nm
from netmine.matching import find_isomorphism, is_isomorphic, isomorphism_classes
from netmine.matching.isomorphism import bliss
from tests.graphs import random_graph, random_graphs, renumbered
from tests.matching.brute_force import KINDS, embeddings, name_of, nodes_and_arcs


def assert_finds_isomorphism(a, b, **options):
    mapping = find_isomorphism(a, b, **options)
    nodes, arcs = nodes_and_arcs(a)
    moved_nodes = {mapping[node]: label for node, label in nodes.items()}
    moved_arcs = {(mapping[u], mapping[v]): label for (u, v), label in arcs.items()}
    assert (moved_nodes, moved_arcs) == nodes_and_arcs(b)


def rings(*lengths, **options):
    starts = np.cumsum([0, *lengths])
    pairs = [
        (s + i, s + (i + 1) % n) for s, n in zip(starts, lengths, strict=False) for i in range(n)
    ]
    return nm.Graph.from_edges(pairs, **options)


@pytest.mark.parametrize("kind", KINDS, ids=name_of)
def test_classes_agree_with_brute_force(kind):
    graphs = random_graphs(0, 30, 5, **kind)
    graphs += [renumbered(graph) for graph in graphs[:10]]
    classes = isomorphism_classes(graphs)
    for (i, a), (j, b) in combinations(enumerate(graphs), 2):
        same = (a.n_nodes, a.n_edges) == (b.n_nodes, b.n_edges) and bool(embeddings(a, b, True))
        assert (classes[i] == classes[j]) == same
    assert list(dict.fromkeys(classes)) == list(range(classes.max() + 1))
    large = random_graph(0, 200, 0.01, **kind)
    assert_finds_isomorphism(large, renumbered(large))


def test_all_graphs_of_up_to_seven_nodes():
    atlas = list(nm.as_database(nx.graph_atlas_g()))
    classes = isomorphism_classes(atlas + [renumbered(graph) for graph in atlas])
    assert classes.tolist() == list(range(1253)) * 2


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("labels", [None, [0, 1] * 9])
def test_graphs_that_refinement_cannot_tell_apart(directed, labels):
    options = {"directed": directed, "edge_labels": labels}
    graphs = [rings(*lengths, **options) for lengths in ((18,), (4, 6, 8), (6, 6, 6), (4, 4, 10))]
    copies = [renumbered(graph, seed) for seed in range(3) for graph in graphs]
    assert isomorphism_classes(graphs + copies).tolist() == [0, 1, 2, 3] * 4
    for seed in range(5):
        assert_finds_isomorphism(graphs[1], renumbered(graphs[1], seed))


def test_regular_graphs():
    assert not is_isomorphic(rings(6), rings(3, 3))
    rook = nx.cartesian_product(nx.complete_graph(4), nx.complete_graph(4))
    shrikhande = nx.Graph(
        ((x, y), ((x + dx) % 4, (y + dy) % 4))
        for x, y in product(range(4), repeat=2)
        for dx, dy in ((0, 1), (1, 0), (1, 1))
    )
    assert not is_isomorphic(rook, shrikhande)
    cubic = renumbered(nm.as_graph(nx.random_regular_graph(3, 200, seed=0)))
    assert_finds_isomorphism(cubic, renumbered(cubic))


def test_large_symmetric_graphs():
    n = 50_000
    for pairs in ([(0, i) for i in range(1, n)], [(i, i + 1) for i in range(n)]):
        graph = nm.Graph.from_edges(pairs)
        assert is_isomorphic(graph, renumbered(graph))
    assert is_isomorphic(rings(*[3] * 5000), renumbered(rings(*[3] * 5000)))


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_timeout_holds_for_bliss_too(monkeypatch):
    monkeypatch.setattr(bliss, "_ALWAYS_QUICK", 0)
    with pytest.raises(TimeoutError, match="timeout of 0 s"):
        is_isomorphic(rings(*[3, 4] * 60), rings(420), timeout=0)


def test_ids_labels_and_empty_input():
    assert find_isomorphism(nx.DiGraph([("a", "b")]), nx.DiGraph([(2, 1)])) == {"a": 2, "b": 1}
    assert find_isomorphism(nx.Graph(), nx.Graph()) == {}
    assert is_isomorphic(nx.Graph(), nx.Graph())
    assert not is_isomorphic("CC", "CO") and is_isomorphic("CC", "CO", node_labels=False)
    assert not is_isomorphic("CC", "C=C") and is_isomorphic("CC", "C=C", edge_labels=False)
    assert isomorphism_classes([]).tolist() == []
    with pytest.raises(nm.InputError, match="cannot be mixed"):
        is_isomorphic(rings(3), rings(3, directed=True))
