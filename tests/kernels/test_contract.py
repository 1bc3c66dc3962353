"""What every kernel promises."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC

import netmine as nm
from netmine.kernels import gram
from tests.graphs import random_graphs, renumbered

KERNELS = [
    nm.kernels.WeisfeilerLehman(),
    nm.kernels.OptimalAssignment(),
    nm.kernels.ShortestPath(),
    nm.kernels.RandomWalk(),
    nm.kernels.RandomWalk(decay=0.01, n_steps=None),
    nm.kernels.Graphlet(),
    nm.kernels.Graphlet(node_labels=True, edge_labels=True),
    nm.kernels.WassersteinWL(),
    nm.kernels.IsolationGraphKernel(n_cells=8, n_partitions=10),
    nm.kernels.IsolationGraphKernel(n_cells=8, n_partitions=10, method="mean"),
    nm.kernels.WeightedSum([nm.kernels.WeisfeilerLehman(), nm.kernels.ShortestPath()], [2, 1]),
    nm.kernels.VectorKernel(nm.features.Descriptors()),
]
SHAPES = [{}, {"labels": 3, "edge_labels": 2, "loops": True}, {"labels": 2, "directed": True}]


@pytest.fixture(params=KERNELS, ids=repr)
def kernel(request):
    return clone(request.param)


@pytest.fixture(params=SHAPES, ids=str)
def graphs(request):
    return random_graphs(0, 24, **request.param)


def close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("normalize", [True, "tanimoto", False])
def test_finite_symmetric_and_positive_semidefinite(kernel, graphs, normalize):
    matrix = kernel.set_params(normalize=normalize).fit_transform(graphs)
    assert np.isfinite(matrix).all()
    assert (matrix == matrix.T).all()
    assert np.linalg.eigvalsh(matrix).min() > -1e-9 * matrix.max()


def test_normalisations(kernel, graphs):
    raw = kernel.set_params(normalize=False).fit_transform(graphs)
    own = kernel.diagonal()
    close(own, raw.diagonal())
    with np.errstate(invalid="ignore"):
        cosine = np.nan_to_num(raw / np.sqrt(np.outer(own, own)))
        tanimoto = np.nan_to_num(raw / (np.add.outer(own, own) - raw))
    close(kernel.set_params(normalize=True).fit_transform(graphs), cosine)
    close(kernel.set_params(normalize="tanimoto").fit_transform(graphs), tanimoto)


def test_node_numbering_does_not_matter(kernel, graphs):
    matrix = kernel.fit_transform(graphs)
    close(kernel.transform([renumbered(graph) for graph in graphs]), matrix)
    close(kernel.fit_transform([renumbered(graph) for graph in graphs]), matrix)


def test_batch_does_not_matter(kernel, graphs):
    train, test = graphs[:12], graphs[12:]
    matrix = kernel.fit(train).transform(test)
    close(np.vstack([kernel.transform([graph]) for graph in test]), matrix)
    assert kernel.transform([]).shape == (0, 12)
    if kernel.pair_independent:
        close(kernel.fit_transform(graphs)[12:, :12], matrix)
        for column in range(4):
            close(kernel.fit([train[column]]).transform(test), matrix[:, [column]])


def test_refit_is_as_fresh_and_survives_pickling(kernel, graphs):
    fresh = clone(kernel).fit(graphs[:9]).transform(graphs)
    kernel.fit_transform(random_graphs(9, 7, labels=5))
    close(kernel.fit(graphs[:9]).transform(graphs), fresh)
    close(pickle.loads(pickle.dumps(kernel)).transform(graphs), fresh)


def test_threads_and_tiles_do_not_matter(kernel, graphs, monkeypatch):
    whole = kernel.fit_transform(graphs)
    monkeypatch.setattr(gram, "_TILE_AREA", 40)
    monkeypatch.setattr(gram, "BLOCK_COST", 100)
    one, three = (kernel.set_params(n_jobs=n).fit_transform(graphs) for n in (1, 3))
    assert (one == three).all()
    close(one, whole)
    close(kernel.transform(graphs), whole)


def test_float32(kernel, graphs):
    double = kernel.fit_transform(graphs)
    single = kernel.set_params(dtype=np.float32).fit_transform(graphs)
    assert single.dtype == kernel.transform(graphs[:2]).dtype == np.float32
    np.testing.assert_allclose(single, double, rtol=1e-6, atol=1e-7)


@pytest.mark.parametrize("normalize", [True, False])
def test_features_give_the_matrix(kernel, graphs, normalize):
    kernel.set_params(normalize=normalize).fit(graphs[:12])
    if kernel.embed().features is None:
        with pytest.raises(nm.InputError, match="features"):
            kernel.features(graphs)
        return
    close((kernel.features(graphs) @ kernel.features().T).toarray(), kernel.transform(graphs))
    assert len(set(kernel.feature_names())) == kernel.features().shape[1]


def test_labels_compare_by_value_and_kind(kernel):
    def path(*labels):
        return nm.Graph.from_edges([(0, 1), (1, 2)], node_labels=labels or None)

    kernel.fit([path(*"OCN"), path(*"CCC")])
    close(kernel.transform([path(*"BBA"), path(*"NCO")])[1, 0], 1)
    if kernel.node_labels:
        for other in (path(1, 2, 3), path()):
            with pytest.raises(nm.InputError, match="labels cannot be compared"):
                kernel.transform([other])


def test_misuse_is_a_clear_error(kernel, graphs):
    with pytest.raises(NotFittedError):
        kernel.transform(graphs)
    for wrong in ({"normalize": "l2"}, {"dtype": int}, {"n_jobs": 0}):
        with pytest.raises(nm.InputError, match=next(iter(wrong))):
            clone(kernel).set_params(**wrong).fit(graphs)
    with pytest.raises(nm.InputError, match="at least one graph"):
        kernel.fit([])


def test_a_matrix_beyond_memory_is_refused(kernel):
    points = nm.as_database([nm.Graph.from_edges([], n_nodes=1)])[np.zeros(2_000_000, int)]
    with pytest.raises(nm.InputError, match="write_gram"):
        kernel.fit_transform(points)


def test_grid_search_over_a_pipeline(kernel):
    molecules = nm.datasets.load("MUTAG")[::3]
    pipeline = Pipeline([("kernel", kernel), ("svm", SVC(kernel="precomputed"))])
    grid = {"kernel__normalize": [True, "tanimoto"], "svm__C": [10]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise")
    assert search.fit(molecules, molecules.targets).best_score_ > 0.6


def test_new_parameters_are_never_mixed_with_an_old_fit(kernel):
    graphs = random_graphs(0, 12, labels=2)
    matrix = kernel.fit_transform(graphs)
    close(kernel.set_params(n_jobs=1).transform(graphs), matrix)
    with pytest.raises(NotFittedError):
        kernel.set_params(node_labels=False).transform(graphs)


def test_a_column_name_is_no_switch_for_labels():
    with pytest.raises(nm.InputError, match="node_label='element'"):
        nm.kernels.WeisfeilerLehman(node_labels="element").fit(["CO"])
