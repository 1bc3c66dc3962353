import math
import pickle
from itertools import islice

import networkx as nx
import numpy as np
import pytest

import netmine as nm
from netmine.matching import contains, count_subgraphs, find_subgraphs, occurrence_matrix
from netmine.matching.subgraphs import search
from netmine.matching.subgraphs.queries import query_of
from tests.graphs import random_graph, random_graphs, renumbered
from tests.matching.brute_force import KINDS, embeddings, name_of, random_pairs

edges = nm.Graph.from_edges


def disjoint_edges(count):
    return edges([(2 * i, 2 * i + 1) for i in range(count)])


@pytest.mark.parametrize("kind", KINDS, ids=name_of)
def test_agrees_with_brute_force(kind):
    for graph, pattern in random_pairs(kind, 40, 7, 4):
        for induced in (False, True):
            expected = embeddings(graph, pattern, induced)
            count = len(expected) // len(embeddings(pattern, pattern, True))
            every = find_subgraphs(graph, pattern, induced=induced, every_mapping=True)
            assert sorted(tuple(found.values()) for found in every) == sorted(expected)
            once = [tuple(m.values()) for m in find_subgraphs(graph, pattern, induced=induced)]
            assert len(once) == count and set(once) <= expected
            assert count_subgraphs(graph, pattern, induced=induced) == count
            assert contains(graph, pattern, induced=induced).tolist() == [count > 0]


@pytest.mark.parametrize("kind", KINDS[::3], ids=name_of)
def test_agrees_with_igraph_where_the_search_is_long(kind):
    kind = kind | {"loops": False}
    graph = random_graph(1, 26, 0.35, **kind)
    rng = np.random.default_rng(0)

    def vf2(large, small):
        colors = {}
        for number, part in (("1", large), ("2", small)):
            if part.node_labels is not None:
                colors["color" + number] = part.node_labels.tolist()
            if part.edge_labels is not None:
                colors["edge_color" + number] = part.edges["label"].tolist()
        return large.to_igraph().count_subisomorphisms_vf2(small.to_igraph(), **colors)

    for _ in range(4):
        pattern = random_graph(rng, 5, 0.7 if not kind["directed"] else 0.35, **kind)
        expected = vf2(graph, pattern) // vf2(pattern, pattern)
        assert count_subgraphs(graph, pattern) == expected
        task = search.Task(query_of(graph, pattern, False, True, True)[0], True, 60, 2)
        assert search._search_graph(pickle.loads(pickle.dumps(task)), 0) == expected


def test_every_small_pattern_in_one_graph():
    graph = nx.gnp_random_graph(9, 0.55, seed=2)
    for pattern in nx.graph_atlas_g()[1:209:2]:
        matcher = nx.isomorphism.GraphMatcher
        symmetries = sum(1 for _ in matcher(pattern, pattern).isomorphisms_iter())
        in_clique = math.perm(7, len(pattern)) // symmetries
        assert count_subgraphs(nx.complete_graph(7), pattern) == in_clique
        induced = sum(1 for _ in matcher(graph, pattern).subgraph_isomorphisms_iter())
        assert count_subgraphs(graph, pattern, induced=True) == induced // symmetries


def test_induced_counts_of_all_shapes_add_up():
    graph = nm.as_graph(nx.powerlaw_cluster_graph(120, 5, 0.5, seed=0))
    counts = [count_subgraphs(graph, shape, induced=True) for shape in nx.graph_atlas_g()[8:19]]
    assert sum(counts) == math.comb(120, 4)


def test_a_database_gives_what_its_graphs_give():
    database = nm.as_database(random_graphs(0, 60, 12, labels=2, loops=True))
    patterns = random_graphs(1, 12, 4, labels=2, loops=True)
    expected = [[count_subgraphs(graph, pattern) for pattern in patterns] for graph in database]
    assert occurrence_matrix(database, patterns, counts=True).tolist() == expected
    assert (occurrence_matrix(database, patterns, n_jobs=2) == (np.array(expected) > 0)).all()
    assert occurrence_matrix(database, []).shape == (60, 0)
    assert contains([], patterns[0]).shape == (0,)


def test_known_cases():
    triangle, path = nx.cycle_graph(3), nx.path_graph(3)
    assert count_subgraphs(triangle, path) == 3
    assert count_subgraphs(triangle, path, induced=True) == 0
    assert count_subgraphs(triangle, edges([])) == 1
    assert list(find_subgraphs(triangle, edges([]))) == [{}]
    assert count_subgraphs(triangle, edges([(0, 0)])) == 0
    grid = nm.as_graph(nx.grid_2d_graph(3, 8))
    assert count_subgraphs(grid, disjoint_edges(12)) == 153  # domino tilings
    for seed in range(5):
        assert contains(renumbered(grid, seed), disjoint_edges(12), timeout=30).all()


def test_patterns_beyond_64_nodes():
    ring = nx.cycle_graph(150)
    assert count_subgraphs(ring, nx.path_graph(100), induced=True) == 150
    assert count_subgraphs(ring, nx.path_graph(150), induced=True) == 0
    assert count_subgraphs(ring, ring) == 1
    assert count_subgraphs(nx.ladder_graph(60), nx.ladder_graph(50)) == 11
    graph = random_graph(0, 300, 0.03, labels=4)
    part = renumbered(graph.take(np.arange(200)))
    assert contains(graph, part, induced=True, timeout=30).all()


def test_counts_do_not_overflow():
    star = nm.as_graph(nx.star_graph(3000))
    assert count_subgraphs(star, nx.star_graph(10)) == math.comb(3000, 10)
    assert count_subgraphs([star, star], nx.star_graph(2)).tolist() == [math.comb(3000, 2)] * 2
    assert count_subgraphs(edges([], 1000), edges([], 50)) == math.comb(1000, 50)


def test_mappings_are_lazy_and_speak_in_ids():
    graph = nx.relabel_nodes(nx.complete_graph(60), lambda node: ("node", node))
    found = list(islice(find_subgraphs(graph, nx.path_graph("abcdefghij")), 3))
    assert [list(mapping) for mapping in found] == [list("abcdefghij")] * 3
    assert all(graph.has_edge(mapping["a"], mapping["b"]) for mapping in found)


def test_an_unfinished_search_raises():
    graph = nm.as_graph(nx.complete_multipartite_graph(*[8] * 12))
    pattern = nx.complete_graph(13)
    for run in (contains, count_subgraphs, lambda *a, **k: list(find_subgraphs(*a, **k))):
        with pytest.raises(TimeoutError):
            run(graph, pattern, timeout=0.02)


def test_labels_compare_by_value_and_may_be_left_out():
    graph = edges([(0, 1), (1, 2)], node_labels=["a", "b", "c"], edge_labels=["x", "y"])
    assert count_subgraphs(graph, edges([(0, 1)])) == 2
    assert count_subgraphs(graph, edges([(0, 1)], node_labels=["c", "b"])) == 1
    assert count_subgraphs(graph, edges([(0, 1)], edge_labels=["y"])) == 1
    unseen = edges([(0, 1)], node_labels=["b", "z"])
    assert count_subgraphs(graph, unseen) == 0
    assert count_subgraphs(graph, unseen, node_labels=False) == 2


@pytest.mark.parametrize(
    ("pattern", "options", "message"),
    [
        (edges([(0, 1)], directed=True), {}, "cannot be mixed"),
        (edges([(0, 1)], node_labels=["C", "C"]), {}, "node labels cannot be compared"),
        (edges([(0, 1)], edge_labels=[1]), {}, "edge labels cannot be compared"),
        ("CC", {}, "needs elements"),
        (edges([(0, 1)]), {"timeout": -1}, "timeout"),
    ],
)
def test_bad_input(pattern, options, message):
    for run in (contains, count_subgraphs, find_subgraphs):
        with pytest.raises(nm.InputError, match=message):
            run(edges([(0, 1)], node_labels=[1, 2]), pattern, **options)
