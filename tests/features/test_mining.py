"""Frequent subgraphs against brute force and published counts."""

from collections import defaultdict
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest

import netmine as nm
from netmine.features import frequent_subgraphs
from netmine.features.gspan import miner
from tests.graphs import random_graphs, renumbered

SHAPES = [
    {},
    {"labels": 2},
    {"labels": 2, "edge_labels": 2, "loops": True},
    {"directed": True, "density": 0.2},
    {"labels": 2, "edge_labels": 2, "directed": True, "loops": True, "density": 0.25},
]


def labelled_edges(graph):
    labels = [0] * graph.n_nodes if graph.node_labels is None else graph.node_labels.tolist()
    links = graph.edges.get("label", [0] * graph.n_edges)
    ends = zip(*(end.tolist() for end in graph.endpoints()), links, strict=True)
    return [((a, labels[a]), (b, labels[b]), link) for a, b, link in ends]


def canonical(edges, directed):
    nodes = {node for edge in edges for node in edge[:2]}
    spellings = []
    for order in permutations(nodes):
        new = {node: (place, node[1]) for place, node in enumerate(order)}
        pairs = [(new[a], new[b], link) for a, b, link in edges]
        spellings.append(sorted(e if directed else (*sorted(e[:2]), e[2]) for e in pairs))
    return tuple(min(spellings))


def connected(edges):
    return bool(edges) and nx.is_connected(nx.Graph([edge[:2] for edge in edges]))


def brute_force(graphs, min_count, max_edges):
    holders = defaultdict(set)
    for position, graph in enumerate(graphs):
        for size in range(1, max_edges + 1):
            for edges in filter(connected, combinations(labelled_edges(graph), size)):
                holders[canonical(edges, graph.directed)].add(position)
    return {key: sorted(found) for key, found in holders.items() if len(found) >= min_count}


def spelled(found):
    result = {
        canonical(labelled_edges(pattern), pattern.directed): found.graphs(position).tolist()
        for position, pattern in enumerate(found.patterns)
    }
    assert len(result) == len(found), "a pattern was listed twice"
    return result


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("seed", range(2))
def test_all_closed_and_maximal_patterns_equal_brute_force(shape, seed):
    graphs = random_graphs(seed, 14, most_nodes=6, **{"density": 0.45} | shape)
    expected = brute_force(graphs, 2, 4)
    assert spelled(frequent_subgraphs(graphs, 2, max_edges=4)) == expected

    above = defaultdict(int)
    for edges, holders in expected.items():
        for part in filter(connected, combinations(edges, len(edges) - 1)):
            key = canonical(part, graphs[0].directed)
            above[key] = max(above[key], len(holders))
    closed = {key: found for key, found in expected.items() if above[key] < len(found)}
    maximal = {key: found for key, found in expected.items() if not above[key]}
    assert spelled(frequent_subgraphs(graphs, 2, max_edges=4, kind="closed")) == closed
    assert spelled(frequent_subgraphs(graphs, 2, max_edges=4, kind="maximal")) == maximal


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_large_patterns_are_held_where_matching_finds_them(shape):
    graphs = nm.as_database(random_graphs(3, 30, most_nodes=7, **shape))
    found = frequent_subgraphs(graphs, 2)
    assert (nm.matching.occurrence_matrix(graphs, found.patterns) == found.presence).all()
    assert len(set(nm.matching.isomorphism_classes(found.patterns))) == len(found)
    other = frequent_subgraphs([renumbered(graph) for graph in graphs], 2)
    assert other.names == found.names


def test_a_clique_holds_every_connected_graph():
    found = frequent_subgraphs([nx.complete_graph(7)], 1)
    assert np.bincount(found.patterns.sizes).tolist() == [0, 0, 1, 2, 6, 21, 112, 853]  # A001349
    arcs = frequent_subgraphs([nx.complete_graph(4, nx.DiGraph)], 1)
    assert np.bincount(arcs.patterns.sizes).tolist() == [0, 0, 2, 13, 199]  # A003085


def test_graphs_beyond_128_nodes():
    graphs = nm.as_database(random_graphs(0, 6, most_nodes=400, density=0.008, labels=2))
    found = frequent_subgraphs(graphs, 1, max_edges=5)
    every = frequent_subgraphs([nx.complete_graph(6)], 1, max_edges=5).patterns
    shapes = frequent_subgraphs(graphs, 1, max_edges=5, node_labels=False)
    assert graphs.sizes.max() > 256
    assert (nm.matching.occurrence_matrix(graphs, found.patterns) == found.presence).all()
    assert nm.matching.occurrence_matrix(graphs, every).sum() == shapes.support.sum()


@pytest.mark.parametrize(("support", "expected"), [(0.1, 844), (0.05, 3608)])
def test_published_counts(data, support, expected):
    database = nm.read_database(data / "molecules" / "Chemical_340")
    assert len(frequent_subgraphs(database, support)) == expected


def test_threads_and_slices_do_not_matter(monkeypatch):
    molecules = nm.datasets.load("MUTAG")
    whole = frequent_subgraphs(molecules, 0.3, n_jobs=1)
    monkeypatch.setattr(miner, "_ROUND_SECONDS", 0.001)
    shared = frequent_subgraphs(molecules, 0.3, n_jobs=3)
    assert shared.names == whole.names
    assert (shared.presence != whole.presence).nnz == 0


def test_a_level_built_over_many_slices():
    dense = [nx.gnp_random_graph(45, density, seed=0) for density in (0.5, 0.05, 0.4)]
    found = frequent_subgraphs(dense, 1, max_edges=4)
    assert len(found) == 1 + 1 + 3 + 5  # A002905
    assert (nm.matching.occurrence_matrix(dense, found.patterns) == found.presence).all()


def test_support_is_a_count_or_a_share_rounded_up():
    graphs = ["CO"] * 2 + ["CN"] * 7 + ["CC"] * 991
    assert frequent_subgraphs(graphs, 2).smiles == ["CC", "CN", "CO"]
    assert frequent_subgraphs(graphs, 0.0021).smiles == ["CC", "CN"]
    assert frequent_subgraphs(graphs[:100], 0.07).min_count == 7
    assert len(frequent_subgraphs(graphs, 1)) == 3
    assert len(frequent_subgraphs(graphs, 1.0)) == len(frequent_subgraphs(graphs, 1001)) == 0


def test_a_directed_chain_has_three_patterns():
    chain = nm.Graph.from_edges([(0, 1), (1, 2)], directed=True, node_labels=[3, 2, 1])
    assert sorted(frequent_subgraphs([chain], 1).names) == [
        "2 1 3: 0>1, 2>0",
        "2 1: 0>1",
        "3 2: 0>1",
    ]


def test_size_limits():
    molecules = nm.datasets.load("MUTAG")
    every = frequent_subgraphs(molecules, 0.5).table
    limited = frequent_subgraphs(molecules, 0.5, min_edges=3, max_edges=7, max_nodes=7).table
    expected = every[every["edges"].between(3, 7) & (every["nodes"] <= 7)]
    assert limited["pattern"].tolist() == expected["pattern"].tolist()
    assert len(frequent_subgraphs(molecules, 0.5, max_nodes=1)) == 0


def test_smiles_find_their_graphs_again():
    molecules = nm.as_database(["Oc1ccccc1[N+](=O)[O-]", "c1ccncc1-c1ccccc1", "C[Si](C)C#N"])
    found = frequent_subgraphs(molecules, 1)
    assert len(set(found.smiles)) == len(found)
    assert {"c1ccccc1", "O=[N+][O-]", "cc-cc", "C[Si]C#N"} <= set(found.smiles)
    for position, smiles in enumerate(found.smiles):
        assert nm.matching.contains(molecules, smiles)[found.graphs(position)].all(), smiles
    with pytest.raises(nm.InputError, match="SMILES"):
        _ = frequent_subgraphs(molecules, 1, edge_labels=False).smiles


@pytest.mark.parametrize("kind", ["all", "closed"])
@pytest.mark.parametrize("graphs", [[], [nx.empty_graph(0)], [nx.empty_graph(3)], ["C", "N"]])
def test_no_edges_give_no_patterns(graphs, kind):
    found = frequent_subgraphs(graphs, kind=kind)
    assert found.presence.shape == (len(graphs), 0)
    assert found.table.empty


def test_the_leaves_of_a_star_are_not_permuted():
    star = nm.Graph.from_edges([(0, leaf) for leaf in range(1, 100_001)])
    assert frequent_subgraphs([star], 1, max_edges=30).patterns.sizes.tolist() == [*range(2, 32)]


def test_explosions_stop_with_advice(monkeypatch):
    with pytest.raises(nm.InputError, match=r"more than 100 frequent.*min_support"):
        frequent_subgraphs(nm.datasets.load("MUTAG"), 2, max_patterns=100)
    with pytest.raises(nm.InputError, match=r"over 250 edges.*max_edges"):
        frequent_subgraphs([nx.path_graph(300)], 1)
    monkeypatch.setattr(miner, "MOST_STEPS", 0)
    with pytest.raises(nm.InputError, match=r"too many ways.*max_edges"):
        frequent_subgraphs([nx.gnp_random_graph(60, 0.5, seed=0)], 1)


@pytest.mark.parametrize(
    "wrong",
    [
        {"min_support": 0},
        {"min_support": 1.5},
        {"min_support": float("nan")},
        {"min_support": "10%"},
        {"min_support": True},
        {"max_edges": 0},
        {"min_edges": 3, "max_edges": 2},
        {"kind": "minimal"},
        {"n_jobs": 0},
    ],
    ids=str,
)
def test_silly_parameters(wrong):
    with pytest.raises(nm.InputError, match=[*wrong][-1]):
        frequent_subgraphs(["CC"], **wrong)
