import numpy as np
import pytest

import netmine as nm
from netmine.kernels import OptimalAssignment, RandomWalk, ShortestPath, WeisfeilerLehman
from netmine.learn import NeighborIndex
from netmine.learn.retrieval import exact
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
