"""Other libraries' graphs, in and out."""

import subprocess
import sys
from types import SimpleNamespace

import igraph
import networkx as nx
import numpy as np
import pytest
from rdkit import Chem
from scipy import sparse

import netmine as nm
from tests.graphs import random_graph

PATH = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])
LABELS = {0: "a", 1: "b", 2: "a"}


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("way", ["to_networkx", "to_igraph"])
def test_round_trip(way, directed):
    plain = random_graph(0, 9, 0.4, directed, True, 3, 2, weights=True).to_networkx()
    graph = nm.as_graph(nx.relabel_nodes(plain, lambda node: f"n{node}"))
    back = nm.as_graph(getattr(graph, way)())
    assert back.directed == directed
    assert back.nodes.equals(graph.nodes)
    assert back.edges.equals(graph.edges)


def test_matrices_are_undirected_if_symmetric():
    for form in (np.array, sparse.csr_array, sparse.coo_matrix):
        path = nm.as_graph(form(PATH))
        assert (path.n_edges, path.directed, path.weights) == (2, False, None)
        arcs = nm.as_graph(form(2 * np.triu(PATH)))
        assert arcs.directed
        assert arcs.edges.to_numpy().tolist() == [[0, 1, 2], [1, 2, 2]]


def test_a_damaged_sparse_matrix_is_refused():
    matrix = sparse.csr_array(PATH)
    matrix.indices[0] = 99
    with pytest.raises(nm.InputError, match="damaged"):
        nm.as_graph(matrix)


@pytest.mark.parametrize(
    "edges",
    [
        PATH,
        PATH.tolist(),
        {(0, 1), (1, 0), (1, 2), (2, 1)},
        {0: [1], 1: [0, 2], 2: [1]},
        {0: {1: 1}, 1: {0: 1, 2: 1}, 2: {1: 1}},
        {(0, 1): 1, (1, 0): 1, (1, 2): 1, (2, 1): 1},
    ],
    ids=lambda edges: type(edges).__name__,
)
def test_grakel_triples(edges):
    graph = nm.as_database([[edges, LABELS, {(0, 1): "x", (1, 2): "y"}]])[0]
    assert not graph.directed
    assert graph.nodes["label"].to_dict() == LABELS
    assert graph.edges.to_numpy().tolist() == [[0, 1, "x"], [1, 2, "y"]]


def test_grakel_graphs():
    grakel = pytest.importorskip("grakel")
    graph = nm.as_graph(grakel.Graph(PATH, node_labels=LABELS))
    assert (graph.n_edges, graph.nodes["label"].to_dict()) == (2, LABELS)


def test_pytorch_geometric_by_its_attributes():
    def data(ends):
        x = np.eye(2)[[0, 1, 0, 0]]
        return SimpleNamespace(edge_index=np.array(ends), x=x, y=np.array([7]), num_nodes=4)

    database = nm.as_database([data(np.nonzero(PATH))])
    graph = database[0]
    assert (graph.n_nodes, graph.n_edges, graph.directed) == (4, 2, False)
    assert graph.node_labels.tolist() == [0, 1, 0, 0]
    assert graph.node_features.shape == (4, 2)
    assert database.targets.tolist() == [7]
    with pytest.raises(nm.InputError, match="graph 0 names an unknown node"):
        nm.as_database([data([[0], [4]]), data([[0], [1]])])


def test_molecules_have_charges_and_no_hydrogens():
    graph = nm.as_graph(Chem.AddHs(Chem.MolFromSmiles("C[N+](=O)[O-]")))
    assert graph.node_labels.tolist() == ["C", "N+", "O", "O-"]
    assert graph.edges["label"].tolist() == ["single", "double", "single"]


def test_parallel_edges_merge():
    for graph in (nx.MultiGraph([(0, 1), (1, 0), (1, 2)]), igraph.Graph([(0, 1), (1, 0), (1, 2)])):
        assert nm.as_graph(graph).edges["count"].tolist() == [2, 1]


def test_attributes_by_option():
    club = nx.karate_club_graph()
    for source in (club, nm.as_graph(club)):
        graph = nm.as_graph(source, node_label="club", weight=False)
        assert graph.weights is None
        assert graph.node_labels.tolist() == [name for _, name in club.nodes(data="club")]
    with pytest.raises(nm.InputError, match="Present: 'club'"):
        nm.as_graph(club, node_label="team")
    with pytest.warns(UserWarning, match="'club'"):
        nm.kernels.WeisfeilerLehman().fit([club])


def test_a_missing_label_names_graph_and_node():
    graphs = [nx.path_graph("xy"), nx.path_graph("uv")]
    nx.set_node_attributes(graphs[0], 1, "label")
    graphs[1].nodes["u"]["label"] = 1
    with pytest.raises(nm.InputError, match="graph 1, node 'v'"):
        nm.as_database(graphs)


@pytest.mark.parametrize(
    "thing", [None, 3, "edges.csv", {"a": 1}, [(0, 1), (1, 2)], np.ones((2, 3))]
)
def test_other_things_are_refused(thing):
    for door in (nm.as_graph, nm.as_database):
        with pytest.raises(nm.InputError):
            door(thing)


def test_importing_and_help_load_no_heavy_library():
    code = (
        "import sys, netmine, netmine.cli.app as app; app.build_app(); "
        "print([m for m in ('numpy', 'pandas', 'numba', 'sklearn') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
