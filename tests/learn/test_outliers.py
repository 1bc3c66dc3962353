import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import roc_auc_score

import netmine as nm
from netmine.kernels import OptimalAssignment, WassersteinWL, WeisfeilerLehman
from netmine.learn import OutlierDetector, network_outliers, network_parts, outlier_scores
from tests.graphs import random_graph, random_graphs

METHODS = ["isolation", "neighbors"]
RAW = OptimalAssignment(1, normalize=False)


def l1_distances(graphs):
    counts = WeisfeilerLehman(1, normalize=False).fit(graphs).features().toarray()
    return cdist(counts, counts, "cityblock")


def test_isolation_follows_its_definition_also_for_new_graphs():
    graphs = nm.datasets.load("MUTAG")
    detector, distances = OutlierDetector(RAW).fit(graphs[:150]), l1_distances(graphs)
    features = []
    for centres in detector.views_[0].isolation.centres_:
        radii = np.sort(distances[np.ix_(centres, centres)])[:, 1]
        near = distances[:, centres]
        features.append((near.argmin(axis=1)[:, None] == np.arange(16)) & (near <= radii))
    features = np.hstack(features)
    scores = -(features @ features[:150].mean(axis=0))
    expected = (scores - scores[:150].mean()) / scores[:150].std()
    np.testing.assert_allclose(detector.scores_, expected[:150])
    np.testing.assert_allclose(detector.outlier_scores(graphs), expected)


def test_neighbour_scores_follow_their_definition():
    graphs = random_graphs(0, 40, labels=2)
    distances = np.sqrt(l1_distances(graphs))
    scores = np.sort(distances)[:, 1:4].mean(axis=1)
    for options in ({"kernel": RAW}, {"distance": distances}):
        found = outlier_scores(graphs, method="neighbors", k=3, **options)
        np.testing.assert_allclose(found, (scores - scores.mean()) / scores.std())


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("odd", [{"n_nodes": 3}, {"n_nodes": 70}, {"density": 0.6}, {"labels": 9}])
def test_the_default_finds_small_large_dense_and_foreign_graphs(method, odd):
    usual = {"n_nodes": 25, "density": 0.08, "labels": 2}
    graphs = [random_graph(seed, **usual | (odd if seed < 4 else {})) for seed in range(120)]
    assert roc_auc_score(np.arange(120) < 4, outlier_scores(graphs, method=method)) > 0.95


@pytest.mark.parametrize(
    "options",
    [
        {"kernel": WassersteinWL()},
        {"kernel": nm.features.FrequentSubgraphs(0.3)},
        {"distance": "edit", "method": "neighbors"},
    ],
    ids=["no features", "vectors", "edit"],
)
@pytest.mark.filterwarnings("ignore:Some edit distances")
def test_any_kernel_or_distance(options):
    graphs = ["C" * n + end for n in (3, 4, 5, 6) for end in ("O", "N", "(C)O", "(C)N")]
    detector = OutlierDetector(**options).fit(graphs)
    usual, odd = detector.outlier_scores(["CCCCO", "Fc1c(F)c(F)c(F)c(F)c1F"])
    assert odd > usual
    assert detector.outlier_scores([]).shape == (0,)


@pytest.mark.parametrize("method", METHODS)
def test_equal_and_odd_graphs(method):
    for graph in ("CCO", nm.Graph.from_edges([])):
        assert outlier_scores([graph] * 7, method=method) == pytest.approx(np.zeros(7), abs=1e-9)
    assert OutlierDetector(method=method).fit(["CCO"] * 7).outlier_scores(["N"])[0] > 0.5
    graphs = random_graphs(0, 30, most_nodes=4, directed=True, loops=True, weights=True)
    one, two = (outlier_scores(graphs, method=method, n_jobs=n) for n in (1, 2))
    assert np.isfinite(one).all() and one.tolist() == two.tolist()


@pytest.mark.parametrize(
    "options",
    [{"method": "lof"}, {"distance": "edit"}, {"n_cells": 1}, {"kernel": []}, {"random_state": -1}],
)
def test_silly_options(options):
    with pytest.raises(nm.InputError):
        outlier_scores(["C", "N", "O"], **options)


def test_one_network_is_sent_to_its_own_function():
    with pytest.raises(nm.InputError, match="network_outliers"):
        outlier_scores(nx.karate_club_graph())


def test_a_planted_star_and_clique_lead_the_ego_networks():
    network = nx.powerlaw_cluster_graph(600, 2, 0.3, seed=0)
    network.remove_nodes_from([node for node, degree in network.degree if degree > 12])
    network.add_edges_from(("spammer", node) for node in list(network)[::12])
    network.add_edges_from(nx.complete_graph([f"ring {n}" for n in range(9)]).edges)
    found = network_outliers(nx.relabel_nodes(network, str))
    assert set(found["node"][:10]) == {"spammer", *(f"ring {n}" for n in range(9))}


def test_a_star_among_dense_communities():
    parts = [nx.gnp_random_graph(12, 0.7, seed) for seed in range(20)] + [nx.star_graph(11)]
    found = network_outliers(nx.disjoint_union_all(parts), "community")
    assert found.iloc[0][["hub", "nodes", "edges"]].tolist() == [240, 12, 11]


def test_given_communities_are_the_induced_subgraphs():
    network = nx.karate_club_graph()
    parts = network_parts(network, "community", groups="club")
    assert parts.table.to_numpy().tolist() == [["Mr. Hi", 0], ["Officer", 33]]
    for part, club in zip(parts, ["Mr. Hi", "Officer"], strict=True):
        members = [node for node, own in network.nodes("club") if own == club]
        assert nx.utils.edges_equal(part.to_networkx().edges, network.subgraph(members).edges)


@pytest.mark.parametrize("n_snapshots", [50, 15])
def test_the_day_of_a_broadcast_is_the_unusual_snapshot(n_snapshots):
    random = np.random.default_rng(0)
    pairs, days = random.integers(100, size=(1200, 2)), np.repeat(np.arange(30), 40)
    pairs[days == 17, 0] = 5
    times = pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D")
    network = nm.Graph.from_edges(pairs, directed=True, times=times)
    found = network_outliers(network, "snapshot", n_snapshots=n_snapshots)
    assert len(found) == min(30, n_snapshots)
    assert found["last"].iloc[0] == pd.Timestamp("2020-01-18")


@pytest.mark.parametrize("by", ["ego", "community", "snapshot", "street"])
@pytest.mark.parametrize("n_nodes", [0, 1])
def test_networks_without_enough_parts(by, n_nodes):
    with pytest.raises(nm.InputError):
        network_outliers(nm.Graph.from_edges([], n_nodes), by)
