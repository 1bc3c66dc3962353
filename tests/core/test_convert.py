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


def test_an_undirected_edge_becomes_two_arcs():
    graph = random_graph(1, 9, 0.4, False, True, 3, 2, weights=True)
    expected = nm.as_graph(graph.to_networkx().to_directed())
    for source in (graph, graph.to_networkx(), graph.to_igraph()):
        assert nm.as_graph(source, directed=True).edges.equals(expected.edges)


@pytest.mark.parametrize("directed", [None, False, True])
def test_a_graph_is_read_alike_in_any_company(directed):
    graphs = [3 * PATH, nx.Graph([(0, 1, {"weight": 2})]), sparse.csr_array(5 * PATH)]
    graphs += [] if directed is None else [2 * np.triu(PATH), nx.DiGraph(4 * PATH)]
    for alone, among in zip(graphs, nm.as_database(graphs, directed=directed), strict=True):
        assert among.edges.equals(nm.as_graph(alone, directed=directed).edges)


def test_one_way_arcs_do_not_pass_for_edges():
    with pytest.raises(nm.InputError, match="cannot be mixed"):
        nm.as_database([nx.path_graph(3), np.triu(PATH)])
    assert nm.as_graph(np.array([[0, 1], [2, 0]])).directed
    assert nm.as_graph([PATH, None, {(0, 1): "x", (1, 0): "y", (1, 2): "x"}]).directed


def test_an_option_changes_only_its_own_role():
    columns = {"label": ["Ann", None], "team": ["a", "b"]}
    features = sparse.eye_array(2, format="csr")
    graph = nm.Graph.from_edges([(0, 1)], weights=[2], node_features=features, node_columns=columns)
    plain = nm.as_graph(graph, weight=False)
    assert plain.node_labels is None
    teams = nm.as_graph(plain, node_label="team")
    assert (teams.weights, teams.node_labels.tolist()) == (None, ["a", "b"])
    assert (teams.node_features != features).nnz == 0


def test_integer_rows_that_look_one_hot_are_still_rows():
    def molecule(*bonds):
        ends, rows = np.array([[0, 1, 1, 2], [1, 0, 2, 1]]), np.repeat(bonds, 2, axis=0)
        return SimpleNamespace(edge_index=ends, edge_attr=rows)

    single, double = (1, 0, 0), (2, 0, 1)
    database = nm.as_database([molecule(single, single), molecule(single, double)])
    assert database.graph.edges["label"].tolist() == [single, single, single, double]


def test_grakel_edge_vectors_are_a_column():
    graph = nm.as_graph([{(0, 1), (1, 0)}, LABELS, {(0, 1): [0.5, 1], (1, 0): [0.5, 1]}])
    assert graph.edges["edge_attr"].tolist() == [[0.5, 1]]
