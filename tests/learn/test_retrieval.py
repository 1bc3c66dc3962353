import pickle

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

import netmine as nm
from netmine.kernels import OptimalAssignment, RandomWalk, ShortestPath, WeisfeilerLehman
from netmine.learn import NeighborIndex, Neighbors, retrieval_scores
from netmine.learn.retrieval import bit_planes, exact
from tests.graphs import random_graphs


def by_sorting(matrix, k):
    positions = np.argsort(-matrix, axis=1, kind="stable")[:, :k]
    return positions, np.take_along_axis(matrix, positions, axis=1)


@pytest.mark.parametrize("block_cost", [1e7, 3e3, 50])
@pytest.mark.parametrize("k", [1, 4, 59])
@pytest.mark.parametrize(
    "kernel",
    [OptimalAssignment(normalize="tanimoto"), WeisfeilerLehman(1, normalize=False), ShortestPath()],
    ids=["oa", "wl", "sp"],
)
def test_exact_search_equals_sorting_the_matrix(kernel, k, block_cost, monkeypatch):
    monkeypatch.setattr(exact, "BLOCK_COST", block_cost)
    monkeypatch.setattr("netmine.kernels.gram.BLOCK_COST", block_cost / 5)
    graphs, queries = (random_graphs(n, n, labels=2, loops=True) for n in (60, 11))
    index, own = NeighborIndex(kernel, n_jobs=2).fit(graphs), kernel.fit_transform(graphs)
    np.fill_diagonal(own, -np.inf)
    np.testing.assert_equal(tuple(index.query(k=k)), by_sorting(own, k))
    np.testing.assert_equal(
        tuple(index.query(queries, k)), by_sorting(kernel.transform(queries), k)
    )


def test_a_kernel_without_features_is_searched_too():
    graphs, kernel = random_graphs(0, 12, labels=2, directed=True), RandomWalk(0.01, None)
    found = NeighborIndex(kernel).fit(graphs).query(graphs[:5], 3)
    expected = by_sorting(kernel.fit_transform(graphs)[:5], 3)[1]
    np.testing.assert_allclose(found.similarities, expected)


def test_small_databases_give_what_they_have():
    index = NeighborIndex().fit(["CCO"])
    assert index.query(["CC", "N"], k=5).positions.tolist() == [[0], [0]]
    assert index.query(k=5).positions.shape == (1, 0)
    assert index.query([], k=5).positions.shape == (0, 1)
    with pytest.raises(nm.InputError, match="k must be"):
        index.query(["CC"], k=0)


def test_vectors_of_any_transformer_are_compared_by_tanimoto():
    graphs = nm.datasets.load("MUTAG")[:40]
    vectors = nm.features.FrequentSubgraphs(min_support=0.6)
    rows = vectors.fit_transform(graphs).toarray().astype(float)
    products = rows @ rows.T
    expected = products / (products.diagonal() + products.diagonal()[:, None] - products)
    found = NeighborIndex(vectors).fit(graphs).query(graphs, 3)
    np.testing.assert_allclose(found.similarities, by_sorting(expected, 3)[1])


@pytest.mark.parametrize(
    ("n_graphs", "n_bits", "count"), [(70, 16, 70), (9000, 100, 1), (20_000, 512, 37)]
)
@pytest.mark.parametrize("improving", [False, True])
def test_bit_planes_find_the_most_agreeing_codes(n_graphs, n_bits, count, improving):
    random = np.random.default_rng(n_graphs)
    margins = random.normal(size=(4, n_bits))
    agreeing = np.linspace(0, 1, n_graphs)[:, None] if improving else 0.5
    bits = (random.random((n_graphs, n_bits)) < agreeing) == (margins[0] > 0)
    chunks = range(0, n_graphs, bit_planes.CHUNK)
    planes = np.array([bit_planes.planes_of(bits[c : c + bit_planes.CHUNK]) for c in chunks])
    found = bit_planes.most_agreeing(planes, n_graphs, margins, count)
    for row, own in zip(found, margins, strict=True):
        surest = np.argsort(-abs(own))[: min(120, n_bits // 16 * 8)]
        agreements = (bits[:, surest] == (own[surest] > 0)).sum(axis=1)
        assert row.tolist() == sorted(np.argsort(-agreements, kind="stable")[:count])


def test_codes_differ_in_proportion_to_the_angle_at_the_mean():
    graphs = nm.datasets.load("MUTAG")[:60]
    index = NeighborIndex(WeisfeilerLehman(), method="codes", n_bits=4096).fit(graphs)
    bits, points = np.unpackbits(index.codes(), axis=1), index.kernel_.features().toarray()
    points -= points.mean(axis=0)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    angles = np.arccos((points @ points.T).clip(-1, 1)) / np.pi
    np.testing.assert_allclose((bits != bits[:, None]).mean(axis=2), angles, atol=0.05)
    np.testing.assert_equal(index.codes(graphs[5:7]), index.codes()[5:7])
    assert index.codes([]).shape == (0, 512)


@pytest.mark.parametrize("n_graphs", [1, 2, 50])
@pytest.mark.parametrize("kernel", [None, WeisfeilerLehman()])
def test_codes_are_exact_when_all_graphs_are_candidates(kernel, n_graphs):
    graphs, queries = random_graphs(2, n_graphs, labels=2), random_graphs(3, 9, labels=3)
    coded = pickle.loads(pickle.dumps(NeighborIndex(kernel, method="codes").fit(graphs)))
    for asked in (queries, None, []):
        expected = NeighborIndex(kernel).fit(graphs).query(asked, 4)
        np.testing.assert_equal(tuple(coded.query(asked, 4)), tuple(expected))


def test_codes_find_most_neighbours_on_any_number_of_threads(data):
    graphs = nm.read_database(data / "tu" / "NCI1.zip")
    one, two = (NeighborIndex(method="codes", n_jobs=n).fit(graphs).query(k=10) for n in (1, 2))
    np.testing.assert_equal(tuple(one), tuple(two))
    assert retrieval_scores(one, NeighborIndex().fit(graphs).query(k=10)).recall > 0.97


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "fast"}, "method"),
        ({"kernel": "wl"}, "kernel must be"),
        ({"method": "codes", "n_bits": 3}, "n_bits"),
        ({"method": "codes", "n_candidates": 0}, "n_candidates"),
        ({"method": "codes", "kernel": WeisfeilerLehman(normalize=False)}, "normalised"),
        ({"method": "codes", "kernel": nm.kernels.WassersteinWL()}, "features"),
    ],
)
def test_silly_options(options, message):
    with pytest.raises(nm.InputError, match=message):
        NeighborIndex(**options).fit(["CC", "CO"]).query(["C"])


def test_scores_of_a_whole_ranking_are_those_of_scikit_learn():
    random = np.random.default_rng(0)
    values, relevant = random.random((7, 30)), random.random((7, 30)) < 0.3
    scores = retrieval_scores(np.argsort(-values), relevant)
    expected = np.mean(list(map(average_precision_score, relevant, values)))
    assert (scores.mean_average_precision, scores.recall) == pytest.approx((expected, 1))
    assert scores.precision == pytest.approx(relevant.mean())


def test_scores_of_a_short_list():
    scores = retrieval_scores([[3, 1], [0, 1]], [{1, 5, 6, 7}, []])
    assert scores.curve.to_dict("list") == {"precision": [0, 0.5], "recall": [0, 0.25]}
    assert scores.mean_average_precision == 0.125


def test_a_tie_with_the_last_exact_neighbour_counts():
    exact = Neighbors(np.array([[0, 1, 2]]), np.array([[0.9, 0.5, 0.5]]))
    found = Neighbors(np.array([[0, 7, 8]]), np.array([[0.9, 0.5, 0.4]]))
    assert retrieval_scores(found, exact).recall == pytest.approx(2 / 3)
    only_ties = Neighbors(np.array([[1, 7, 8]]), np.array([[0.5, 0.5, 0.5]]))
    assert retrieval_scores(only_ties, exact).recall == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("found", "relevant"),
    [
        ([], []),
        ([[1, 1]], [[1]]),
        ([[1], [2, 3]], [[1], [2]]),
        ([[1]], [[]]),
        ([[1]], [1]),
        ([[1]], [[1], [2]]),
    ],
)
def test_scores_refuse_what_is_no_ranking(found, relevant):
    with pytest.raises(nm.InputError):
        retrieval_scores(found, relevant)
