from itertools import product

import numpy as np
import pytest

import netmine as nm
from netmine.kernels import RandomWalk, ShortestPath, WeisfeilerLehman
from netmine.learn import GraphClassifier, GraphRegressor

BODIES = ["C", "CCC", "CC(C)C", "c1ccccc1", "C1CCCCC1", "c1ccncc1C", "COCC", "FCCC", "CSCC"]
GROUPS = {"[N+](=O)[O-]": "nitro", "O": "other", "Cl": "other", "C#N": "other"}
SMILES = [body + group for body, group in product(BODIES, GROUPS)]
CLASSES = [GROUPS[group] for _, group in product(BODIES, GROUPS)]
NEW = "CCc1ccc(Br)cc1[N+](=O)[O-]"


@pytest.mark.parametrize("solver", ["kernel", "linear"])
@pytest.mark.parametrize(
    "kernel", [None, WeisfeilerLehman(2), ShortestPath(normalize=False)], ids=repr
)
def test_contributions_add_up_to_the_score(kernel, solver):
    classifier = GraphClassifier(kernel, solver=solver).fit(SMILES, CLASSES)
    regressor = GraphRegressor(kernel, solver=solver).fit(SMILES, list(map(len, SMILES)))
    for model, score in (
        (classifier, classifier.decision_function),
        (regressor, regressor.predict),
    ):
        for graph in (NEW, "[U]", nm.Graph.from_edges([])):
            result, expected = model.explain(graph), score([graph])[0]
            assert result.intercept + result.fragments["contribution"].sum() == pytest.approx(
                expected
            )
            if isinstance(kernel, ShortestPath):
                assert result.nodes is None or not len(result.nodes)
            else:
                assert result.intercept + result.nodes.sum() == pytest.approx(expected)


def test_the_planted_group_is_named_and_located():
    model = GraphClassifier().fit(SMILES, CLASSES)
    result = model.explain(NEW, for_class="nitro")
    labels = nm.as_graph(NEW).node_labels
    assert sorted(labels[result.nodes.nlargest(3).index]) == ["N+", "O", "O-"]
    nitro = result.fragments.query("centre == 'N+' and radius == 1").iloc[0]
    assert nitro[["fragment", "support", "nodes"]].tolist() == ["C[N+](=O)[O-]", 9, [8, 9, 10, 11]]
    assert "Br" not in "".join(result.fragments["fragment"])
    best = model.fragment_effects("nitro").iloc[0]
    assert best["contribution"] > 0
    assert best["centre"] in ("N+", "O", "O-")


def test_support_counts_the_training_graphs_that_hold_an_atom():
    fragments = GraphClassifier().fit(SMILES, CLASSES).explain("ClCF").fragments
    atoms = fragments[fragments["radius"] == 0].set_index("fragment")["support"].to_dict()
    assert atoms == {"C": len(SMILES), "Cl": len(BODIES), "F": len(GROUPS)}


def test_each_of_many_classes_of_other_graphs():
    graphs = nm.datasets.load("MUTAG")
    model = GraphClassifier().fit(graphs, np.digitize(graphs.sizes, [15, 21]))
    scores = [model.explain(graphs[0], for_class=c).score for c in model.classes_]
    np.testing.assert_allclose(scores, model.decision_function(graphs[:1])[0])
    assert model.explain(graphs[0]).explained_class == model.predict(graphs[:1])[0]
    assert "fragment" in repr(model.explain(graphs[0]))


def test_a_kernel_without_features_says_so():
    model = GraphClassifier(RandomWalk(0.01, n_steps=None)).fit(SMILES, CLASSES)
    with pytest.raises(nm.InputError, match="no features"):
        model.explain(NEW)
