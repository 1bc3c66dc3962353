import gzip
import zipfile
from datetime import datetime

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest

import netmine as nm
from tests.io.helpers import edges, noted

TRIANGLE = {("Ann", "Bob", 1.5), ("Bob", "Eve", 2.0), ("Ann", "Eve", 3.0)}
CLEAN = "source,target,weight\nAnn,Bob,1.5\nBob,Eve,2\nEve,Ann,3\n"
BARE = CLEAN.partition("\n")[2]

SPELLINGS = {
    "clean": CLEAN,
    "no header": BARE,
    "no last newline": CLEAN.rstrip(),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": "\ufeff" + CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "bars": CLEAN.replace(",", "|"),
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "bare semicolons": BARE.replace(",", ";").replace(".", ","),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "quoted decimal comma": CLEAN.replace("1.5", '"1,5"'),
    "sep line": "sep=:\n" + CLEAN.replace(",", ":"),
    "padded": CLEAN.replace(",", " , ").replace("Bob ", "Bob\xa0"),
    "quoted": '"' + CLEAN.rstrip().replace(",", '","').replace("\n", '"\n"') + '"',
    "capitals": CLEAN.replace("source,target,weight", "FROM,To,Weight"),
    "other order": "weight,target,source\n1.5,Bob,Ann\n2,Eve,Bob\n3,Ann,Eve\n",
    "titles": "Friends, 2024\nClass 4b,,\n,,\n" + CLEAN,
    "title without header": "My friends\n" + BARE,
    "title above spaces": "All my good friends\n" + BARE.replace(",", " "),
    "comments": '# a "survey\n% second\n#\n' + CLEAN + "# the end\n",
    "commented header": "# weight source target\n1.5 Ann Bob\n2 Bob Eve\n3 Eve Ann\n",
    "empty rows": "\n\n" + CLEAN.replace("\n", "\n,,\n\n"),
    "trailing commas": CLEAN.replace("\n", ",,\n"),
    "trailing commas below the header": "source,target,weight\n" + BARE.replace("\n", ",\n"),
    "many trailing commas": "weight,source,target\n1.5,Ann,Bob,,,\n2,Bob,Eve,,,\n3,Eve,Ann,,,\n",
    "empty first column": "," + CLEAN.replace("\n", "\n,"),
    "pandas index": ",a,b,weight\n0,Ann,Bob,1.5\n1,Bob,Eve,2\n2,Eve,Ann,3\n",
    "r table": '"from" "to" "weight"\n"1" "Ann" "Bob" 1.5\n"2" "Bob" "Eve" 2\n"3" "Eve" "Ann" 3\n',
    "networkx": "Ann Bob {'weight': 1.5, 'a': 1}\nBob Eve {'weight': 2}\nEve Ann {'weight': 3}\n",
    "header repeated": CLEAN.replace("Eve,Ann", "source,target,weight\nEve,Ann"),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_gives_the_same_graph(file, name):
    graph = nm.read_graph(file(SPELLINGS[name]))
    assert (edges(graph), graph.n_nodes, graph.directed) == (TRIANGLE, 3, False)


def test_compressed_files_and_workbooks(file, tmp_path):
    assert edges(nm.read_graph(file(gzip.compress(CLEAN.encode()), "a.csv.gz"))) == TRIANGLE
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.csv", CLEAN)
        archive.writestr("__MACOSX/._a.csv", "junk")
    assert edges(nm.read_graph(tmp_path / "a.zip")) == TRIANGLE
    book = openpyxl.Workbook()
    book.create_sheet("About", 0).append(["A survey"])
    book.active = 1
    for row in [["Friends"], [], ["Source", "Target", "Weight"], *TRIANGLE]:
        book.active.append(row)
    second = book.create_sheet("Mail")
    for row in [["from", "to", "day"], [1, 2, datetime(2024, 3, 1)], [2, None, None]]:
        second.append(row)
    book.save(tmp_path / "a.xlsx")
    graph = nm.read_graph(tmp_path / "a.xlsx")
    assert edges(graph) == TRIANGLE and noted(graph, "sheet=")
    with pytest.raises(nm.InputError, match="line 3: the target is missing"):
        nm.read_graph(tmp_path / "a.xlsx", sheet="mail")


def test_ids_stay_as_written(file):
    graph = nm.read_graph(file('source,target\n007,7\nNA,null\n#MeToo,"Smith, John"\n'))
    assert graph.node_ids.tolist() == ["007", "7", "NA", "null", "#MeToo", "Smith, John"]
    graph = nm.read_graph(file("from,to\nZo\u00eb,zo\u00eb\n Zoe\u0308 ,1.0\n"))
    assert graph.node_ids.tolist() == ["Zo\u00eb", "zo\u00eb", "1.0"]
    assert nm.read_graph(file("from,to\nAl\xa0Bo,Al Bo\n")).n_nodes == 1
    assert noted(nm.read_graph(file("1,2.0\n2,3.0\n")), "also occur with '.0'")
    assert nm.read_graph(file("#a #b\n#b #c\n#c #a\n")).n_edges == 3


@pytest.mark.parametrize("ids", [[-5, 3, 9], [10, 20, 30], [1, 2**53 + 1, 2**53 + 2]])
def test_plain_integers_become_integers(file, ids):
    graph = nm.read_graph(file("{2} {0}\n{0} {1}\n".format(*ids)))
    assert graph.node_ids.tolist() == ids and graph.node_ids.dtype == np.int64


def test_the_longest_ids_stay_apart(file):
    graph = nm.read_graph(file(f"{10**19} {10**19 + 1}\n{10**19 + 2} 1\n"))
    assert graph.n_nodes == 4
    tweets = [1585841080431321088, 1585841080431321089]
    assert nm.read_graph(file("{} {}\n".format(*tweets))).node_ids.tolist() == tweets


def test_an_encoding_is_named_and_never_guessed(file):
    path = file("from,to\nAnn,Bob\nZoë,Bob\n".encode("cp1252"))
    with pytest.raises(nm.InputError, match=r"line 3.*encoding="):
        nm.read_graph(path)
    assert "Zoë" in nm.read_graph(path, encoding="cp1252").node_ids
    for encoding in ("utf-16", "utf-16-le"):
        with pytest.raises(nm.InputError, match="encoding="):
            nm.read_graph(path := file(CLEAN.encode(encoding)))
        assert edges(nm.read_graph(path, encoding=encoding)) == TRIANGLE


def test_a_header_is_recognised_or_asked_for(file):
    assert nm.read_graph(file("giver,taker\n1,2\n2,3\n")).n_nodes == 3
    assert nm.read_graph(file("Ann,Bob\nBob,Eve\n")).n_nodes == 3
    assert nm.read_graph(file("u1,u2\nu3,u4\n")).n_nodes == 4
    assert nm.read_graph(file("source,a\nsource,b\na,sink\n")).n_nodes == 4
    path = file("giver,taker\nAnn,Bob\nBob,Eve\n")
    with pytest.raises(nm.InputError, match=r"line 1.*header="):
        nm.read_graph(path)
    assert [nm.read_graph(path, header=h).n_nodes for h in (True, False)] == [3, 5]
    assert ("Bob", "Ann") in edges(nm.read_graph(path, endpoints=("Taker", "giver"), directed=True))


@pytest.mark.parametrize(
    ("text", "directed", "n_edges"),
    [
        ("1 2\n2 1\n2 3\n", False, 2),
        ("# Directed graph\n1 2\n2 1\n2 3\n", True, 3),
        ("# Directed graph\n1 2\n2 1\n3 3\n", False, 2),
        ("# Undirected graph\n1 2 5\n2 1 6\n", False, 1),
        ("% asym unweighted\n1 2\n2 1\n", True, 2),
        ("% sym positive\n1 2 1\n2 1 3\n", False, 1),
        ("% bip unweighted\n1 1\n2 1\n1 2\n", False, 3),
        ("1 2 5\n2 1 6\n", True, 2),
        ("Source,Target,Type\n1,2,Directed\n2,1,Directed\n", True, 2),
        ("Source,Target,Type\n1,2,Directed\n2,3,Undirected\n", True, 3),
        ("Source,Target,Type\n1,2,friend\n2,1,friend\n", False, 1),
    ],
)
def test_direction(file, text, directed, n_edges):
    graph = nm.read_graph(file(text))
    assert (graph.directed, graph.n_edges) == (directed, n_edges) and noted(graph, "directed=")
    assert nm.read_graph(file(text), directed=not directed).directed != directed


def test_repeated_edges(file):
    path = file("1 2\n1 2\n2 1\n2 3\n")
    graph = nm.read_graph(path)
    assert graph.weights is None and edges(graph, "count") == {(1, 2, 3), (2, 3, 1)}
    assert edges(nm.read_graph(path, weight="count")) == {(1, 2, 3), (2, 3, 1)}
    assert edges(nm.read_graph(file("1 2 1\n1 2 2\n"))) == {(1, 2, 3)}
    assert edges(nm.read_graph(file("1 2 4\n2 1 4\n3 3 -1\n3 1 2\n1 3 2\n"))) == {
        (1, 2, 4),
        (3, 3, -1),
        (1, 3, 2),
    }
    with pytest.raises(nm.InputError, match="different labels"):
        nm.read_graph(file("from,to,kind\n1,2,a\n1,2,b\n"), edge_label="kind")


def test_further_columns(file):
    path = file("from,to,calls,zip,label\n1,2,5,01234,x\n2,3,7,99999,y\n")
    graph = nm.read_graph(path)
    assert graph.weights is None and graph.edge_labels is None and noted(graph, "weight=")
    assert graph.edges["zip"].tolist() == ["01234", "99999"]
    assert edges(nm.read_graph(path, weight="CALLS")) == {(1, 2, 5), (2, 3, 7)}
    with pytest.raises(nm.InputError, match="Present: 'calls', 'zip', 'label'"):
        nm.read_graph(path, weight="cals")


def test_times(file):
    graph = nm.read_graph(file("1 2 1082040961\n1 2 1082155839\n"))
    assert graph.weights is None and graph.events["time"].tolist() == [1082040961, 1082155839]
    graph = nm.read_graph(file("from,to,time\n1,2,5\n2,3,7\n"))
    assert graph.events.equals(graph.edges) and graph.edges["time"].tolist() == [5, 7]
    for dates in (("2024-02-01", "2024-02-13"), ("1/2/2024", "13/2/2024"), ("2/1/24", "2/13/24")):
        graph = nm.read_graph(file("from,to,day\n1,2,{}\n2,3,{}\n".format(*dates)), time="day")
        assert graph.events["time"].tolist() == [datetime(2024, 2, 1), datetime(2024, 2, 13)]
    with pytest.raises(nm.InputError, match=r"line 2.*day or the month"):
        nm.read_graph(file("from,to,day\n1,2,01/02/2024\n"), time="day")


@pytest.mark.parametrize(
    ("cells", "separator", "weights"),
    [
        (["1,234.5", "2"], "\t", [1234.5, 2]),
        (["1.234,5", "2"], ";", [1234.5, 2]),
        (["1,234", "2"], ";", [1.234, 2]),
        (["1.234", "0.5"], ";", [1.234, 0.5]),
        (["1 234", "\u22122"], ",", [1234, -2]),
        (["1.234", "2"], ";", None),
        (["1,234", "2"], "\t", None),
    ],
)
def test_spellings_of_numbers(file, cells, separator, weights):
    path = file("from|to|weight\na|b|{}\nb|c|{}\n".format(*cells).replace("|", separator))
    if weights is None:
        with pytest.raises(nm.InputError, match=r"line 2.*decimal="):
            nm.read_graph(path)
        assert {nm.read_graph(path, decimal=mark).weights[0] for mark in ".,"} == {1.234, 1234}
    else:
        assert nm.read_graph(path).edges["weight"].tolist() == weights


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("# only this\n", "no rows"),
        ("1 2\n3\n4 5\n", "line 2: expected 2 cells"),
        ("1\n2 3\n4 5\n", "line 1: expected 2 cells"),
        ("a,b\n1,2\n\n3,\n", "line 4: the target is missing"),
        ("from,to\nAnn,Bob\nSmith, John,Ann\n", "line 3.*quotes"),
        ("from,to\nSmith, John,Ann\n", "line 2.*quotes"),
        ('from,to\n1,2\n"3,4\n5,6\n', "line 3: a quote"),
        ("from,to,weight\n1,2,1\n2,3,\n", "line 3.*missing"),
        ("from,to,weight\n1,2,nan\n", "line 2.*NaN"),
        ("1 2 3\n2 3 inf\n", "line 2.*infinite"),
        ("1 2 3\n2 3 4\n3 4 5\n4 5 x\n", "line 4.*not a number"),
        ("1 2 x\n2 3 4\n3 4 5\n4 5 6\n", "line 1.*not a number"),
        ("target,kind,place\na,b,c\n", "endpoints="),
        ("1\n2\n3\n", "two columns"),
    ],
)
def test_bad_files_name_the_place(file, text, message):
    with pytest.raises(nm.InputError, match=f"data.csv.*{message}"):
        nm.read_graph(file(text))


def test_missing_and_truncated_files(file, tmp_path):
    with pytest.raises(nm.InputError, match="no such file"):
        nm.read_graph(tmp_path / "absent.csv")
    for name in ("a.csv.gz", "a.zip", "a.xlsx"):
        with pytest.raises(nm.InputError, match="damaged"):
            nm.read_graph(file(gzip.compress(CLEAN.encode())[:-12], name))


def test_data_frames():
    frame = pd.DataFrame(sorted(TRIANGLE))
    assert edges(nm.read_graph(frame)) == TRIANGLE
    named = frame.set_axis(["Source", "Target", "Weight"], axis=1).astype({"Source": "category"})
    before = named.copy()
    assert edges(nm.read_graph(named)) == TRIANGLE and named.equals(before)
    assert nm.read_graph(pd.DataFrame({"a": [1.0, 2.0], "b": [2, 3]})).node_ids.tolist() == [
        1,
        2,
        3,
    ]
    assert nm.read_graph(pd.DataFrame({"source": [], "target": []})).n_nodes == 0
    with pytest.raises(nm.InputError, match="row 'y': the source is missing"):
        nm.read_graph(pd.DataFrame({"source": [1, None], "target": [2, 3]}, index=["x", "y"]))


@pytest.mark.parametrize("directed", [False, True])
def test_random_lists_agree_with_networkx(tmp_path, directed):
    peer = nx.gnm_random_graph(300, 2000, seed=1, directed=directed)
    nx.write_edgelist(peer, tmp_path / "a.txt")
    graph = nm.read_graph(tmp_path / "a.txt", directed=directed)
    assert nx.utils.graphs_equal(graph.to_networkx(), peer)
