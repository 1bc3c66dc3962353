from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_samples

import netmine as nm
from netmine.learn import Edits, cluster
from tests.graphs import random_graph, random_graphs

METHODS = ["k-means", "k-medoids", "spectral"]
MUTAG = nm.datasets.load("MUTAG")


def families(sizes):
    """Graphs of one shape of randomness, but with the labels of their family alone."""
    truth = np.random.default_rng(1).permutation(np.repeat(np.arange(len(sizes)), sizes))
    shapes = [np.column_stack(random_graph(seed, 6).endpoints()) for seed in range(len(truth))]
    return [
        nm.Graph.from_edges(pairs, 6, node_labels=[family] * 6)
        for pairs, family in zip(shapes, truth, strict=True)
    ], truth


@pytest.mark.parametrize("method", METHODS)
def test_medoids_and_silhouettes_follow_their_definitions(method):
    kernel = nm.kernels.WeisfeilerLehman()
    found = cluster(MUTAG, 5, kernel, method=method)
    distances = np.sqrt(2 - 2 * kernel.fit_transform(MUTAG))
    expected = silhouette_samples(distances, found.labels, metric="precomputed")
    np.testing.assert_allclose(found.silhouettes, expected, atol=1e-9)
    totals = (distances * (found.labels == found.labels[:, None])).sum(axis=1)
    assert found.labels[found.medoids].tolist() == list(range(5))
    np.testing.assert_allclose(
        totals[found.medoids], [totals[found.labels == c].min() for c in range(5)]
    )
    assert found.clusters["graphs"].is_monotonic_decreasing


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n_samples", [5000, 40])
def test_families_are_found_from_all_graphs_or_a_sample(method, n_samples):
    graphs, truth = families([30, 50, 40])
    found = cluster(graphs, 3, nm.kernels.WeisfeilerLehman(1), method=method, n_samples=n_samples)
    assert adjusted_rand_score(truth, found) == 1
    assert truth[found.medoids].tolist() == [1, 2, 0]
    assert (found.n_samples < 50) == ("sample" in repr(found)) == (n_samples == 40)
    distances = np.sqrt(2 - 2 * nm.kernels.WeisfeilerLehman(1).fit_transform(graphs))
    expected = silhouette_samples(distances, truth, metric="precomputed").mean()
    assert found.silhouette == pytest.approx(expected, abs=0.04)


def test_k_means_is_as_tight_as_scikit_learns_on_the_features():
    kernel = nm.kernels.WeisfeilerLehman(normalize=False)
    points, labels = kernel.fit(MUTAG).features().toarray(), cluster(MUTAG, 6, kernel).labels
    means = np.array([points[labels == c].mean(axis=0) for c in range(6)])
    assert cdist(points, means).argmin(axis=1).tolist() == labels.tolist()
    peer = KMeans(6, n_init=10, random_state=0).fit(points).inertia_
    assert ((points - means[labels]) ** 2).sum() <= 1.005 * peer


def test_k_medoids_finds_the_best_edit_medoids():
    graphs = random_graphs(0, 16, most_nodes=5, labels=2, directed=True, loops=True)
    matrix = nm.matching.edit_distances(graphs, timeout=None).upper
    best = min(matrix[list(three)].min(axis=0).sum() for three in combinations(range(16), 3))
    for distance in (matrix, Edits(timeout=None)):
        found = cluster(graphs, 3, method="k-medoids", distance=distance, n_init=10)
        assert matrix[np.arange(16), found.medoids[found.labels]].sum() == best


def test_copies_are_not_swapped_back_and_forth(data, monkeypatch):
    import kmedoids

    sweeps, sweep = [], kmedoids.fasterpam
    monkeypatch.setattr(kmedoids, "fasterpam", lambda *a, **k: sweeps.append(1) or sweep(*a, **k))
    cluster(nm.read_database(data / "tu" / "AIDS.zip"), 2, method="k-medoids", n_init=1)
    assert len(sweeps) < 10


@pytest.mark.parametrize("method", METHODS)
def test_frequent_subgraph_vectors(method):
    vectors = nm.features.FrequentSubgraphs(min_support=0.4)
    assert cluster(MUTAG, 2, vectors, method=method).silhouette > 0.2


@pytest.mark.parametrize("method", METHODS)
def test_threads_do_not_matter(method):
    graphs = random_graphs(0, 900, labels=2)
    one, two = (cluster(graphs, 4, method=method, n_jobs=n) for n in (1, 2))
    np.testing.assert_equal(vars(one), vars(two))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("k", [1, 2, 4])
def test_odd_graphs_fill_every_cluster(method, k):
    graphs = [
        nm.Graph.from_edges(e, n) for e, n in [([], 0), ([], 1), ([(0, 0)], 1), ([(0, 1)], 5)]
    ]
    found = cluster(graphs, k, method=method)
    assert found.labels[found.medoids].tolist() == list(range(k))
    assert np.isfinite(found.silhouettes).all()
    assert cluster(graphs[:1], 1, method=method).labels.tolist() == [0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 0}, "k must"),
        ({"k": 5}, "only 4 graphs"),
        ({"k": 3}, "only 2 of the graphs differ"),
        ({"k": 3, "method": "spectral"}, "only 2 of the graphs differ"),
        ({"k": 2, "method": "ward"}, "method"),
        ({"k": 2, "n_samples": 1}, "n_samples"),
        ({"k": 2, "n_init": 0}, "n_init"),
    ],
)
def test_silly_options(options, message):
    with pytest.raises(nm.InputError, match=message):
        cluster(["CCO", "OCC", "CN", "NC"], **options)
