"""What holds for every node classifier."""

import pickle
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import netmine as nm
from netmine.collective import ICA, EgoKernelClassifier, LabelPropagation, SpectralClassifier
from tests.collective.planted import accuracy, planted, some_known
from tests.graphs import random_graph

MODELS = [
    ICA(),
    ICA(method="relabel"),
    ICA(method="commit", max_iter=4),
    LabelPropagation(),
    SpectralClassifier(),
    SpectralClassifier(method="embed"),
    EgoKernelClassifier(),
]


@pytest.fixture(params=MODELS, ids=repr)
def model(request):
    return clone(request.param)


def test_finds_planted_classes_and_keeps_the_known_ones(model):
    graph, classes = planted(0, 300, homophily=0.9, degree=8)
    known = some_known(classes, 0, each=40)
    known[0] = 2  # wrong, and still to be kept
    labels = model.fit_predict(graph, known)
    assert accuracy(labels, classes, known) > 0.85
    assert labels[list(known)].tolist() == list(known.values())
    probabilities = model.predict_proba()
    assert probabilities.sum(axis=1).to_numpy() == pytest.approx(1, abs=1e-5)
    assert probabilities.idxmax(axis=1).tolist() == labels.tolist()
    assert model.predictions_["confidence"].tolist() == probabilities.max(axis=1).tolist()
    assert pickle.loads(pickle.dumps(model)).predict().equals(labels)


def test_hidden_classes_never_leak(model):
    graph, classes = planted(1, 150)
    known = some_known(classes, 1, each=10)
    scrambled = np.random.default_rng(0).permutation(classes)
    scrambled[list(known)] = classes[list(known)]
    results = []
    for truth in classes, scrambled:
        columns = pd.DataFrame({"truth": truth, "known": pd.Series(known, range(150))})
        carrying = replace(graph, node_columns=columns)
        for y in known, "known":
            for source in carrying, nm.as_graph(carrying, node_label="truth"):
                results.append(clone(model).fit(source, y).probabilities_.to_numpy())
    assert all(np.array_equal(result, results[0]) for result in results)


@pytest.mark.parametrize(
    "names", [["x", "y"], [True, False], [7, -1], [0.5, 2.5], [("a", 1), ("b", 2)], [1, "1"]]
)
def test_classes_are_any_values(model, names):
    graph = nx.relabel_nodes(nx.barbell_graph(6, 0), lambda node: f"n{node}")
    graph.add_node("alone")
    known = {f"n{node}": names[node > 5] for node in (0, 1, 2, 9, 10, 11)}
    labels = model.fit_predict(graph, known)
    assert [(labels[n], type(labels[n])) for n in ("n3", "n8")] == [(n, type(n)) for n in names]
    assert pd.isna(labels["alone"]) and not model.probabilities_.loc["alone"].any()


def test_blank_cells_are_unknown_in_every_form_of_y(model):
    graph = nx.barbell_graph(5, 0)
    cells = ["a", "a", "", None, np.nan, " ", pd.NA, None, "b", "b"]
    nx.set_node_attributes(graph, dict(enumerate(cells)), "kind")
    forms = "KIND", cells, dict(enumerate(cells)), pd.Series(cells)[::-1], pd.Categorical(cells)
    results = [model.fit_predict(graph, y).tolist() for y in forms]
    assert model.classes_.tolist() == ["a", "b"]
    assert all(result == results[0] for result in results)


@pytest.mark.parametrize("seed", range(12))
def test_odd_graphs(model, seed):
    rng = np.random.default_rng(seed)
    n_nodes = seed + 1
    graph = random_graph(seed, n_nodes, seed % 3 / 5, seed % 2, loops=True, weights=True)
    features = [None, np.zeros((n_nodes, 2)), rng.normal(size=(n_nodes, 1)), np.eye(n_nodes, 30)]
    weights = graph.weights * (graph.weights > 1)
    graph = replace(graph, weights=weights, node_features=features[seed % 4])
    known = {node: node % 3 for node in range(rng.integers(n_nodes) + 1)}
    totals = model.fit(graph, known).probabilities_.sum(axis=1, skipna=False)
    assert totals.to_numpy() == pytest.approx(model.labels_.notna().to_numpy(float), abs=1e-5)
    assert model.labels_[list(known)].tolist() == list(known.values())


def test_threads_and_refitting_change_nothing(model):
    graph, classes = planted(2, 300)
    known = some_known(classes, 2)
    first = clone(model).set_params(n_jobs=1).fit(graph, known).probabilities_
    model.fit(nx.barbell_graph(4, 0), {0: "p", 1: "p", 7: "q"})
    assert model.set_params(n_jobs=2).fit(graph, known).probabilities_.equals(first)


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ({}, "No node has a known class"),
        ([None] * 30, "No node has a known class"),
        ({0: "a", "1": "b"}, "no node '1'"),
        ("club", "no node column 'club'"),
        (["a", "b"], "2 entries for 30 nodes"),
        (None, "mapping"),
        (np.linspace(0, 1, 30), "measurements"),
        ({0: [1], 1: [2]}, "single number or symbol"),
    ],
)
def test_bad_classes(y, message):
    with pytest.raises(nm.InputError, match=message):
        LabelPropagation().fit(nx.path_graph(30), y)


@pytest.mark.parametrize(
    "bad",
    [
        ICA("svm"),
        ICA(method="x"),
        ICA(smoothing=2),
        ICA(max_iter=0),
        ICA(n_components=0),
        ICA(columns=["absent"]),
        ICA(n_jobs=0),
        LabelPropagation(damping=2),
        LabelPropagation(tol=0),
        SpectralClassifier(mu=0),
        SpectralClassifier(method="embed", n_components=0),
        EgoKernelClassifier(radius=0),
        EgoKernelClassifier("wl"),
        EgoKernelClassifier(node_labels=True),
    ],
    ids=repr,
)
def test_bad_parameters(bad):
    with pytest.raises(nm.InputError):
        bad.fit(nx.path_graph(5), {0: "a", 4: "b"})


@pytest.mark.parametrize("kind", [ICA, LabelPropagation, SpectralClassifier])
def test_weights_are_strengths(kind):
    def ring(strong):
        weights = np.where(np.arange(4) % 2 == strong, 50, 1)
        return nm.Graph.from_edges([(0, 1), (1, 2), (2, 3), (3, 0)], weights=weights)

    assert kind().fit_predict(ring(0), {0: "a", 2: "b"}).tolist() == list("aabb")
    assert kind().fit_predict(ring(1), {0: "a", 2: "b"}).tolist() == list("abba")
    signed = nm.Graph.from_edges([(0, 1), (2, 3)], weights=[-1, 1])
    with pytest.raises(nm.InputError, match="negative"):
        kind().fit(signed, {0: "a", 2: "b"})
    assert kind(weighted=False).fit_predict(signed, {0: "a", 2: "b"}).tolist() == list("aabb")


@pytest.mark.parametrize("kind", [ICA, LabelPropagation, SpectralClassifier])
def test_classes_travel_along_a_long_path(kind):
    labels = kind().fit_predict(nx.path_graph(3000), {0: "a", 2999: "b"})
    assert set(labels[:1450]) == {"a"} and set(labels[1550:]) == {"b"}
