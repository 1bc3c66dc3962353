import networkx as nx
import numpy as np
import pytest

import netmine as nm
from tests.graphs import random_graph

P = nm.partition


def knit_groups(seed):
    """Dense groups that are loosely tied, so that the least cut is seldom around one node."""
    peer = nx.planted_partition_graph(2 + seed % 4, 9, 0.8, 0.03, seed=seed)
    pairs = np.array(peer.edges)
    weights = np.random.default_rng(seed).random(len(pairs)) + 0.1 if seed % 2 else None
    return nm.Graph.from_edges(pairs, len(peer), weights=weights)


def graphs(seed):
    ring = np.array(nx.connected_watts_strogatz_graph(20, 2 + seed % 2 * 2, 0.1, seed=seed).edges)
    yield nm.Graph.from_edges(ring, weights=np.random.default_rng(seed).integers(1, 4, len(ring)))
    yield random_graph(seed, 14, 0.35, weights=seed % 2)
    yield knit_groups(seed)


def for_igraph(graph):
    return graph.to_igraph(), None if graph.weights is None else "weight"


@pytest.mark.parametrize("seed", range(60))
def test_cuts_agree_with_igraph(seed):
    for graph in graphs(seed):
        peer, capacity = for_igraph(graph)
        found = P.min_cut(graph)
        assert found.k == 2
        assert found.cut == pytest.approx(peer.mincut_value(capacity=capacity))
        target = graph.n_nodes - 1
        found = P.min_cut(graph, 0, target)
        assert found.labels[[0, target]].tolist() == [0, 1]
        assert found.cut == pytest.approx(peer.maxflow_value(0, target, capacity))


@pytest.mark.parametrize(
    ("graph", "cut"),
    [
        (nx.cycle_graph(20_000), 2),
        (nx.grid_2d_graph(40, 40, periodic=True), 4),
        (nx.complete_graph(50), 49),
        (nx.barbell_graph(20, 0), 1),
    ],
)
def test_regular_shapes(graph, cut):
    assert P.min_cut(graph).cut == cut


def test_ends_are_ids():
    graph = nx.grid_2d_graph(5, 5)
    assert P.min_cut(graph, (0, 0), (2, 2)).cut == 2
    for ends in [((0, 0),), ((0, 0), (0, 0)), ((0, 0), "x"), ([0], [1])]:
        with pytest.raises(nm.InputError):
            P.min_cut(graph, *ends)
