"""Propagation, both spectral forms and ego-networks, against their definitions."""

import networkx as nx
import numpy as np
import pytest
from sklearn.semi_supervised import LabelSpreading

import netmine as nm
from netmine.collective import EgoKernelClassifier, LabelPropagation, SpectralClassifier
from netmine.collective.ego import marked_egos
from netmine.collective.known import known_classes
from netmine.collective.spectral import with_cliques
from tests.graphs import random_graph

KNOWN = {0: 0, 1: 0, 2: 0, 3: 1, 4: 1, 5: 2}


def example(seed):
    graph = random_graph(seed, 30, 0.25, directed=seed % 2, loops=True, weights=True)
    return graph, graph.undirected().without_loops().adjacency().toarray()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("damping", [0.7, 1])
def test_propagation_gives_absorption_probabilities(seed, damping):
    graph, weights = example(seed)
    steps = damping * weights / weights.sum(axis=1, keepdims=True)
    ends = np.linalg.solve(np.eye(24) - steps[6:, 6:], steps[6:, :6]) @ np.eye(3)[[*KNOWN.values()]]
    found = LabelPropagation(damping=damping, balance=False).fit(graph, KNOWN).probabilities_
    assert found[6:].to_numpy() == pytest.approx(ends / ends.sum(axis=1, keepdims=True), abs=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_the_direct_form_equals_scikit_learns_label_spreading(seed):
    graph, weights = example(seed)
    peer = LabelSpreading(lambda *_: weights.copy(), alpha=1 / 1.25, tol=1e-12, max_iter=1000)
    peer.fit(weights, [KNOWN.get(node, -1) for node in range(30)])
    found = SpectralClassifier(mu=0.25, balance=False).fit(graph, KNOWN).probabilities_
    assert found[6:].to_numpy() == pytest.approx(peer.label_distributions_[6:], abs=1e-6)


def test_the_operator_equals_the_graph_with_its_cliques():
    graph, weights = example(0)
    operator = with_cliques(graph.without_loops().adjacency(), known_classes(graph, KNOWN), 2.5)
    for first, second in (0, 1), (0, 2), (1, 2), (3, 4):
        weights[[first, second], [second, first]] += 2.5
    assert operator @ np.eye(30) == pytest.approx(weights)


def test_balance_keeps_a_known_hub_from_taking_everything():
    club = nx.Graph(nx.karate_club_graph().edges)
    plain, even = (
        (LabelPropagation(balance=balance).fit_predict(club, {16: "a", 33: "b"}) == "a").sum()
        for balance in (False, True)
    )
    assert 2 * plain < even <= 17


def test_a_solver_that_runs_out_says_so():
    with pytest.raises(nm.InputError, match="max_iter"):
        LabelPropagation(damping=1, max_iter=5).fit(nx.path_graph(99), {0: "a", 98: "b"})


def test_an_ego_network_hides_its_centres_class():
    path = nm.as_graph(nx.path_graph(4))
    egos = marked_egos(path, np.array([1, 2]), 1, np.array([5, 6, -1, 7]))
    assert [ego.node_labels.tolist() for ego in egos] == [[5, -2, -1], [6, -2, 7]]


@pytest.mark.parametrize(
    "kernel", [None, nm.kernels.WeisfeilerLehman(), nm.kernels.ShortestPath()], ids=repr
)
def test_ego_kernels_find_roles_in_components_without_known_nodes(kernel):
    graph = nx.disjoint_union_all([nx.lollipop_graph(4, 3)] * 8)
    roles = ["clique", "clique", "clique", "joint", "tail", "tail", "end"] * 8
    model = EgoKernelClassifier(kernel, node_labels=False)
    assert model.fit_predict(graph, dict(enumerate(roles[:35]))).tolist() == roles
