import networkx as nx
import numpy as np
import pandas as pd
import pytest

import netmine as nm
from tests.io.helpers import edges, noted, plain

PATH = {("a", "b", 2), ("b", "c", 3)}


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c\na,0,2,0\nb,2,0,3\nc,0,3,0\n",
        "name,a,b,c\na,,2,\nb,2,,3\nc,,3,\n",
        "a b c\na 0 2 0\nb 2 0 3\nc 0 3 0\n",
        ",c,a,b\na,0,0,2\nb,3,2,0\nc,0,0,3\n",
        ",A,B,C\na,-,2,0\nb,2,-,3\nc,0,3,-\n",
        ",a,b,see\na,0,2,0\nb,2,0,3\nc,0,3,0\n",
        ",,a,b,c\n,a,0,2,0\n,b,2,0,3\n,c,0,3,0\n",
        "a,b,c\n0,2,0\n2,0,3\n0,3,0\n",
        "a,0,2,0\nb,2,0,3\nc,0,3,0\n",
        ",a,b,c\na,,,\nb,2,,\nc,0,3,\n",
        "Who likes whom\n;a;b;c;\na;0;2,0;0;\nb;2,0;0;3;\nc;0;3;0;\n",
    ],
)
def test_matrices(file, text):
    graph = nm.read_graph(file(text))
    assert (edges(graph), graph.directed) == (PATH, False)
    assert noted(graph, "by position") == ("see" in text)


def test_a_matrix_is_directed_unless_symmetric(file):
    graph = nm.read_graph(file(",1,2,3\n1,0,1,0\n2,0,0,0\n3,0,0,0\n"))
    assert (edges(graph), graph.n_nodes, graph.directed) == ({(1, 2)}, 3, True)
    assert edges(nm.read_graph(file("0 1 0\n1 0 1\n0 1 0\n"))) == {(0, 1), (1, 2)}


def test_a_square_edge_list_is_no_matrix(file):
    path = file("1 2 5\n2 3 6\n1 3 7\n")
    assert edges(nm.read_graph(path)) == {(1, 2, 5), (2, 3, 6), (1, 3, 7)}
    assert nm.read_graph(path, format="matrix").n_edges == 9
    assert nm.read_graph(file("who,whom,times\na,b,1\nb,c,2\n")).n_edges == 2
    assert nm.read_graph(file("a,b,1\nb,a,1\n")).n_edges == 1
    assert nm.read_graph(file("a,b,calls\n1,2,5\n2,3,6\n")).n_edges == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",a,b,c\na,0,1,0\nb,1,0,1\n", "square"),
        (",a,b,c\na,0,1,0\nb,1,0\nc,0,1,0\n", "line 3"),
        (",a,b,c\na,0,1,0\nb,1,0,x\nc,0,1,0\n", "line 3.*not a number"),
        (",b,a,see\na,0,1,0\nb,1,0,1\nc,0,1,0\n", "spelling and order"),
        (",party,lunch,talk\na,0,1,0\nb,1,0,1\nc,0,1,0\nd,1,1,1\n", "square"),
    ],
)
def test_bad_matrices(file, text, message):
    with pytest.raises(nm.InputError, match=message):
        nm.read_graph(file(text))


@pytest.mark.parametrize("name", [str, int, "n{}".format])
@pytest.mark.parametrize("size", [3, 4, 9])
def test_matrices_of_pandas(tmp_path, name, size):
    peer = nx.relabel_nodes(nx.gnp_random_graph(size, 0.6, seed=size, directed=True), name)
    frame = nx.to_pandas_adjacency(peer)
    frame.to_csv(tmp_path / "a.csv")
    for source in (frame, tmp_path / "a.csv", pd.read_csv(tmp_path / "a.csv")):
        assert np.array_equal(nm.read_graph(source).adjacency().toarray(), frame)


def test_a_node_table_is_an_outer_join(file):
    people = file("Name;Id;Club;Age\nBo;b;red;30\nAl;a;;41,5\nZed;z;NA;\n", "people.csv")
    graph = nm.read_graph(file("from,to\na,b\nb,c\n"), nodes=people)
    assert graph.node_ids.tolist() == ["b", "a", "z", "c"]
    assert plain(graph.nodes["Club"]) == ["red", None, "NA", None]
    assert plain(graph.nodes["Age"]) == [30, 41.5, None, None]
    assert edges(graph) == {("a", "b"), ("b", "c")}
    assert noted(graph, "1 ids of the network") and noted(graph, "1 ids of the node table")
    with pytest.raises(nm.InputError, match=r"node 'a'.*label is missing"):
        nm.read_graph(file("from,to\na,b\n"), nodes=people, node_label="club")


def test_node_ids_match_as_written(file):
    graph = nm.read_graph(file("7 8\n"), nodes=file("id,x\n007,a\n7,b\n", "n.csv"))
    assert graph.nodes["x"].dropna().to_dict() == {"007": "a", "7": "b"} and graph.n_nodes == 3


@pytest.mark.parametrize(
    "nodes",
    [
        "1 x\n2 y\n3 x\n",
        "person,class\n1,x\n2,y\n3,x\n3,x\n",
        pd.DataFrame({"ID": [3, 2, 1], "class": ["x", "y", "x"]}),
        pd.DataFrame({"class": ["x", "y", "x"]}, index=[1, 2, 3]),
        pd.DataFrame({"age": [2, 70, 80], "class": ["x", "y", "x"]}, index=[1, 2, 3]),
        pd.Series({1: "x", 2: "y", 3: "x"}),
    ],
)
def test_kinds_of_node_tables(file, nodes):
    nodes = file(nodes, "n.txt") if isinstance(nodes, str) else nodes
    graph = nm.read_graph(file("1 2\n2 3\n"), nodes=nodes, node_label="class")
    assert graph.nodes["class"].to_dict() == {1: "x", 2: "y", 3: "x"}
    assert graph.node_labels.tolist() == ["x", "y", "x"]


def test_a_node_table_with_unknown_names(file):
    graph = nm.read_graph(file("a b\nb c\n"), nodes=file("who,team\na,x\nb,y\nc,x\n", "n.csv"))
    assert graph.nodes["team"].to_dict() == {"a": "x", "b": "y", "c": "x"}
    graph = nm.read_graph(file("a b\nb c\n"), nodes=file("z,x\nb,y\nc,x\n", "n.csv"))
    assert plain(graph.nodes["class"]) == ["x", "y", "x", None]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,x\n8,a\n9,b\n", "none of its ids"),
        ("id,x\n1,a\n1,b\n", "line 3"),
        ("id,x\n,a\n", "line 2"),
    ],
)
def test_bad_node_tables(file, text, message):
    with pytest.raises(nm.InputError, match=f"n.csv.*{message}"):
        nm.read_graph(file("1 2\n"), nodes=file(text, "n.csv"))


def test_linqs(file):
    content = file("p1\t0\t1\tAI\n7\t0.5\t0\tDB\n", "a.content")
    graph = nm.read_graph(file("p1\t7\np1\tlost\n", "a.cites"), nodes=content, directed=True)
    assert graph.node_features.toarray().tolist() == [[0, 1], [0.5, 0], [0, 0]]
    assert plain(graph.nodes["class"]) == ["AI", "DB", None]
    assert edges(graph) == {("7", "p1"), ("lost", "p1")}
