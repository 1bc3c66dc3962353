"""Sums of kernels, the Nyström embedding and Gaussian processes."""

import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessClassifier, GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, WhiteKernel
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import netmine as nm
from netmine.kernels import (
    GaussianProcessKernel,
    IsolationGraphKernel,
    Nystroem,
    OptimalAssignment,
    WassersteinWL,
    WeightedSum,
    WeisfeilerLehman,
)
from tests.graphs import random_graphs


@pytest.fixture(scope="module")
def molecules():
    return nm.datasets.load("MUTAG")


def test_a_sum_adds_its_kernels_as_they_normalise():
    train, test = random_graphs(0, 12, labels=2), random_graphs(1, 7, labels=3)
    parts = [
        OptimalAssignment(normalize="tanimoto"),
        WeisfeilerLehman(normalize=False),
        WassersteinWL(),
    ]
    kernel = WeightedSum(parts, [2, 0.5, 1], normalize=False).fit(train)
    matrices = [part.fit(train).transform(test) for part in parts]
    assert kernel.transform(test) == pytest.approx(np.tensordot([2, 0.5, 1], matrices, 1))
    assert kernel.pair_independent
    assert not WeightedSum([WeisfeilerLehman(), IsolationGraphKernel()]).pair_independent


@pytest.mark.parametrize(
    "arguments",
    [([],), (["wl"],), (WassersteinWL(),), ([WassersteinWL()], [-1]), ([WassersteinWL()], [1, 1])],
)
def test_wrong_sums(arguments):
    with pytest.raises(nm.InputError, match=r"kernels|weight"):
        WeightedSum(*arguments).fit(["CC"])


def test_nystroem_is_exact_on_its_landmarks_and_close_elsewhere(molecules):
    exact = WassersteinWL().fit_transform(molecules)
    embedding = Nystroem(WassersteinWL(), 60)
    vectors = embedding.fit_transform(molecules)
    landmarks = embedding.landmarks_
    assert vectors @ vectors[landmarks].T == pytest.approx(exact[:, landmarks])
    assert abs(vectors @ vectors.T - exact).mean() < 0.02
    assert len(embedding.get_feature_names_out()) == 60
    assert (
        Nystroem(WassersteinWL()).fit_transform([nm.Graph.from_edges([])] * 2).tolist()
        == [[0, 0]] * 2
    )
    model = make_pipeline(embedding, LinearSVC(C=10))
    assert nm.learn.evaluate(molecules, model, folds=3).scores["accuracy"].mean() > 0.75


def test_a_gaussian_process_follows_the_formulas(molecules):
    train, test, y = molecules[:60], molecules[60:70], molecules.sizes[:60] / 10
    covariance = ConstantKernel() * GaussianProcessKernel(WassersteinWL()) + WhiteKernel(
        0.1, "fixed"
    )
    process = GaussianProcessRegressor(covariance).fit(train, y)
    scale = process.kernel_.k1.k1.constant_value
    assert scale != 1
    matrix = scale * WassersteinWL().fit_transform(molecules[:70]) + 0.1 * np.eye(70)
    gain = np.linalg.solve(matrix[:60, :60], matrix[:60, 60:]).T
    posterior = matrix[60:, 60:] - gain @ matrix[:60, 60:]
    mean, deviation = process.predict(test, return_std=True)
    assert mean == pytest.approx(gain @ y)
    assert deviation**2 == pytest.approx(posterior.diagonal())
    assert process.predict(list(test), return_cov=True)[1] == pytest.approx(posterior)


def test_a_gaussian_process_classifies(molecules):
    covariance = ConstantKernel(30, "fixed") * GaussianProcessKernel(OptimalAssignment())
    train, test = molecules[::2], molecules[1::2]
    assert (
        GaussianProcessClassifier(covariance).fit(train, train.targets).score(test, test.targets)
        > 0.75
    )
    with pytest.raises(nm.InputError, match="Nystroem"):
        GaussianProcessKernel(IsolationGraphKernel())(train)
