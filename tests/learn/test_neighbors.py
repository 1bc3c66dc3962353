import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

import netmine as nm
from netmine.kernels import WeisfeilerLehman
from netmine.learn import (
    Edits,
    NeighborsClassifier,
    NeighborsRegressor,
    TransductiveClassifier,
    neighborhood_graph,
)
from tests.graphs import random_graph, random_graphs

MUTAG = nm.datasets.load("MUTAG")


def points_as_graphs(points):
    """Graphs of one node, and a kernel whose distance is that of the points."""
    from sklearn.preprocessing import FunctionTransformer

    graphs = [nm.Graph.from_edges([], 1, node_features=[point]) for point in points]
    vectors = FunctionTransformer(lambda database: database.graph.node_features)
    return nm.as_database(graphs), nm.kernels.VectorKernel(vectors, normalize=False)


def chosen_pairs(distances, k, mutual):
    distances = distances + np.diag(np.full(len(distances), np.inf))
    chosen = np.zeros(distances.shape, bool)
    np.put_along_axis(chosen, np.argsort(distances, kind="stable")[:, :k], True, axis=1)
    return chosen & chosen.T if mutual else chosen | chosen.T


@pytest.mark.parametrize("mutual", [False, True])
@pytest.mark.parametrize("method", ["exact", "codes"])
def test_the_network_is_weighted_by_similarity(mutual, method):
    graphs, kernel = random_graphs(0, 50, labels=4), WeisfeilerLehman(normalize="tanimoto")
    matrix = kernel.fit_transform(graphs)
    network = neighborhood_graph(graphs, 3, kernel, mutual=mutual, method=method)
    expected = chosen_pairs(-matrix, 3, mutual) * matrix
    np.testing.assert_allclose(network.adjacency().toarray(), expected)
    assert network.n_edges == np.count_nonzero(expected) // 2
    np.testing.assert_allclose(
        network.edges["distance"] ** 2, 2 - 2 * network.edges["weight"], atol=1e-12
    )


def test_edit_distances_and_their_matrix_give_the_same_network():
    graphs = random_graphs(1, 40, most_nodes=4, labels=2)  # with many copies
    matrix = nm.matching.edit_distances(graphs, timeout=None).upper
    for distance in (matrix, Edits(timeout=None)):
        network = neighborhood_graph(graphs, 2, distance=distance)
        np.testing.assert_equal(network.adjacency().toarray() > 0, chosen_pairs(matrix, 2, False))
        lengths = matrix[network.endpoints()]
        np.testing.assert_allclose(
            network.edges["weight"], np.exp(-((lengths / lengths.mean()) ** 2))
        )


@pytest.mark.parametrize("options", [{}, {"distance": "edit"}, {"method": "codes"}])
def test_small_networks(options):
    networks = [neighborhood_graph(["CC"] * n, **options) for n in range(4)]
    assert [(g.n_nodes, g.n_edges) for g in networks] == [(0, 0), (1, 0), (2, 1), (3, 3)]


def test_the_network_carries_the_targets_to_the_node_methods():
    network = neighborhood_graph(MUTAG)
    assert network.nodes["target"].tolist() == MUTAG.targets.tolist()


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_votes_are_those_of_scikit_learn(weights):
    random = np.random.default_rng(0)
    points, classes = random.integers(-999, 999, (80, 3)), random.choice(list("abc"), 60)
    graphs, kernel = points_as_graphs(points)
    ours = NeighborsClassifier(kernel, weights=weights, class_weight=None).fit(graphs[:60], classes)
    theirs = KNeighborsClassifier(weights=weights).fit(points[:60], classes)
    np.testing.assert_allclose(ours.predict_proba(graphs[50:]), theirs.predict_proba(points[50:]))
    ours = NeighborsRegressor(kernel, weights=weights).fit(graphs[:60], points[:60, 0])
    theirs = KNeighborsRegressor(weights=weights).fit(points[:60], points[:60, 0])
    np.testing.assert_allclose(ours.predict(graphs[50:]), theirs.predict(points[50:]))
    assert ours.predict([]).shape == (0,)


def test_neighbours_are_positions_among_all_graphs_given():
    model = NeighborsClassifier(k=9, distance="edit").fit(["C", "CC", "CCCC"], ["a", None, "b"])
    positions, distances = model.neighbors(["CCC"])
    assert (positions.tolist(), distances.tolist(), model.n_missing_) == ([[2, 0]], [[2, 4]], 1)


def test_unsettled_edit_distances_are_announced():
    graphs = [random_graph(seed, 25) for seed in range(3)]
    with pytest.warns(UserWarning, match="upper bounds"):
        neighborhood_graph(graphs, 1, distance="edit")


@pytest.mark.filterwarnings("ignore:Some edit distances")
@pytest.mark.parametrize(
    "model",
    [NeighborsClassifier(), NeighborsClassifier(distance="edit"), TransductiveClassifier()],
    ids=repr,
)
def test_classifiers_can_be_evaluated(model):
    result = nm.learn.evaluate(MUTAG[::3], model, folds=3)
    assert result.scores["balanced_accuracy"].mean() > 0.65


def test_the_regressor_can_be_evaluated():
    sized = nm.as_database(MUTAG, MUTAG.sizes + 0.5)
    assert nm.learn.evaluate(sized, NeighborsRegressor(), folds=3).scores["r2"].mean() > 0.7


def test_spreading_equals_the_dense_solution():
    known = np.arange(len(MUTAG)) % 6 == 0
    model = TransductiveClassifier(class_weight=None)
    model.fit(MUTAG, np.where(known, MUTAG.targets, np.nan))
    weights = neighborhood_graph(MUTAG).adjacency().toarray()
    steps = 0.9 * weights / weights.sum(axis=1, keepdims=True) * ~known[:, None]
    ends = known[:, None] * (MUTAG.targets[:, None] == [-1, 1])
    chances = np.linalg.solve(np.eye(len(MUTAG)) - steps, ends)
    np.testing.assert_allclose(model.probabilities_, chances / chances.sum(1)[:, None], atol=1e-6)


@pytest.mark.parametrize("damping", [0.9, 1])
def test_unknown_graphs_carry_a_class_along_a_chain(damping):
    chain, aside, island = [[x, 0] for x in range(12)], [[11, 5], [11, 5.1]], [[11, 90], [11, 91]]
    graphs, kernel = points_as_graphs(chain + aside + island)
    y = ["chain"] + [None] * 11 + ["aside"] + [None] * 3
    labels = TransductiveClassifier(kernel, k=1, damping=damping).fit_predict(graphs, y)
    assert labels.tolist() == ["chain"] * 12 + ["aside"] * 4
    assert NeighborsClassifier(kernel, k=1).fit(graphs, y).predict(graphs[11:12]) == ["aside"]


@pytest.mark.parametrize("model", [NeighborsClassifier, TransductiveClassifier])
@pytest.mark.parametrize(
    "options",
    [
        {"k": 0},
        {"distance": "cosine"},
        {"distance": np.zeros((3, 3))},
        {"distance": "edit", "kernel": WeisfeilerLehman()},
        {"class_weight": "even"},
    ],
)
def test_silly_options(model, options):
    with pytest.raises(nm.InputError):
        model(**options).fit(["C", "N", "O"], [0, 1, None])


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        (np.zeros((3, 3)), "2 x 2"),
        (len, "2 x 2"),
        ([[0, np.nan], [np.nan, 0]], "finite"),
        ([[0, -1], [-1, 0]], "negative"),
        ([[1, 0.5], [0.5, 1]], "similarities"),
        ([[0, 1], [2, 0]], "symmetric"),
    ],
)
def test_a_matrix_must_hold_distances(matrix, message):
    with pytest.raises(nm.InputError, match=message):
        neighborhood_graph(["C", "N"], distance=matrix)
