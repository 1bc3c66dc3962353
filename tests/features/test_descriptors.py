"""Descriptors against networkx, brute force and known values."""

import math
from functools import cache

import networkx as nx
import numpy as np
import pytest

import netmine as nm
from netmine.features import Descriptors, descriptors
from tests.graphs import random_graphs


def matchings(graph):
    @cache
    def count(nodes):
        if not nodes:
            return 1
        first = min(nodes)
        rest = nodes - {first}
        return count(rest) + sum(count(rest - {other}) for other in graph[first] if other in rest)

    return count(frozenset(graph))


def one(graph, name):
    return descriptors([graph], name).iloc[0, 0]


@pytest.mark.parametrize(
    "shape",
    [{"density": 0.12}, {"density": 0.6}, {"directed": True, "loops": True, "weights": True}],
    ids=str,
)
def test_definitions(shape):
    graphs = random_graphs(0, 40, most_nodes=13, **shape)
    names = [*descriptors([]), "morgan_2_mean", "morgan_7_max"]
    for graph, row in zip(graphs, descriptors(graphs, names).to_dict("records"), strict=True):
        simple = graph.simple().to_networkx()
        hops = [list(found.values()) for _, found in nx.all_pairs_shortest_path_length(simple)]

        def within(k, hops=hops):
            return [sum(0 < distance <= k for distance in own) for own in hops]

        expected = {
            "wiener": sum(map(sum, hops)) / 2,
            "hosoya": matchings(simple),
            "estrada": nx.estrada_index(simple) if len(simple) else 0,
            "randic": sum((simple.degree[a] * simple.degree[b]) ** -0.5 for a, b in simple.edges),
            "circuit_rank": len(nx.cycle_basis(simple)),
            **{f"morgan_{k}": sum(within(k)) for k in (1, 2, 3)},
            "morgan_2_mean": sum(within(2)) / max(len(simple), 1),
            "morgan_7_max": max(within(7), default=0),
        }
        assert row == pytest.approx(expected, rel=1e-11)


def test_known_values():
    assert one("C12C3C4C1C5C2C3C45", "circuit_rank") == 5
    assert one("CCO", "randic") == pytest.approx(1.414, abs=1e-3)
    assert one(nx.Graph([(0, 1), (2, 3)]), "wiener") == 2
    assert one(nx.path_graph(100), "hosoya") == pytest.approx(573147844013817084101, rel=1e-14)
    assert one(nx.complete_graph(20), "hosoya") == 23758664096  # a telephone number
    assert one(nx.grid_2d_graph(6, 6), "hosoya") == 2989126727  # A028420
    assert one(nx.complete_bipartite_graph(2, 1000), "hosoya") == 1 + 2000 + 1000 * 999


def test_wiener_of_all_sizes():
    sizes = [3, 64, 700, 65, 512, 0, 513, 130]
    found = descriptors([nx.path_graph(n) for n in sizes], "wiener")["wiener"]
    assert found.tolist() == [math.comb(n + 1, 3) for n in sizes]
    assert one(nx.complete_graph(512), "wiener") == math.comb(512, 2)


def test_a_large_star():
    star = nm.Graph.from_edges([(0, leaf) for leaf in range(1, 20_001)])
    row = descriptors(star, ["wiener", "hosoya", "morgan_2"]).iloc[0]
    assert row.tolist() == [20_000**2, 20_001, 20_001 * 20_000]
    with pytest.raises(nm.InputError, match="without estrada"):
        descriptors(star, "estrada")


def test_what_cannot_be_computed_is_an_error():
    with pytest.raises(nm.InputError, match=r"Graph 1 is too dense.*without hosoya"):
        descriptors([nx.path_graph(3), nx.complete_graph(40)])
    for long in (nx.path_graph(2000), nx.cycle_graph(2000)):
        with pytest.raises(nm.InputError, match="hosoya index of graph 0 is beyond"):
            one(long, "hosoya")
    for names in (["wiener", "zagreb"], "morgan_0", [], 3):
        with pytest.raises(nm.InputError, match="circuit_rank"):
            descriptors(["CC"], names)


def test_the_transformer():
    molecules = nm.datasets.load("MUTAG")
    table, transformer = descriptors(molecules), Descriptors().set_output(transform="pandas")
    assert transformer.fit_transform(molecules).equals(np.log1p(table.astype(float)))
