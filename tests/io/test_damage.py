"""Damaged copies of valid files give a sound graph or an InputError, and nothing else."""

# ruff: noqa: E501

import gzip
import os
import random
import re

import numpy as np
import pytest

import netmine as nm
from tests.io.test_databases import GXL, TU
from tests.io.test_molecules import sdf_text

N_COPIES = int(os.environ.get("NETMINE_DAMAGED_COPIES", 50))
PIECES = [
    *(b"", b"\n", b" ", b",", b";", b"\t", b'"', b"#", b"% ", b"[", b"]", b"{}", b"<", b"*", b"\0"),
    *(b"\xff", "é²".encode(), b"0", b"-1", b"1e999", b"nan", b"null", b"x", b"1.5", b"9" * 13),
    *(b"9" * 19, b"9" * 5000, b"[]", b"true", b"2024-13-01", b"source", b"weight", b"label"),
]
FILES = {
    "a.csv": 'Title\nSource,Target,Weight,Type,date\na,"b, c",1.5,Directed,2024-01-02\n7,a,2,Mutual,2024-01-03\n',
    "a.txt": "# Directed\n1 2 3 1082040961\n2 3 4 1082040962\n3 1 0.5 1082040963\n",
    "a.edges": "1 2 {'weight': 2}\n2 3 {}\n",
    "out.a": "% bip positive\n1 2 1\n2 2 3\n",
    "matrix.csv": ",a,b,c\na,0,2,0\nb,2,0,3\nc,0,3,\n",
    "bare.csv": "0 1 0\n1 0 1\n0 1 0\n",
    "a.graph": "% c\n4 2 011\n5 2 7\n6 1 7 4 9\n0\n8 2 9\n",
    "a.net": '*Vertices 3\n1 "a" 0.1 0.2\n*Arcs\n1 2 2\n*Edgeslist\n3 1 2\n*Matrix\n0 1 0\n0 0 0\n2 0 0\n',
    "a.mtx": "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 1.5\n3 3 2\n",
    "a.gml": 'graph [ directed 1 node [ id 1 label "a" g [ x 1 ] ] node [ id 2 ] edge [ source 1 target 2 value 2 ] ]',
    "a.json": '{"directed": true, "nodes": [{"id": 1, "features": [1]}, {"id": "b", "features": [2]}], "links": [{"source": 1, "target": "b", "value": 2}]}',
    "a.jsonl": '{"n": 2, "labels": ["C", "O"], "edges": [[0, 1]], "y": 1}\n{"labels": ["C"], "edges": [], "y": 0}\n',
    "a.graphml": '<graphml><key id="w" attr.name="weight" attr.type="int"><default>1</default></key><graph edgedefault="directed"><node id="1"/><edge source="1" target="1"><data key="w">2</data></edge></graph></graphml>',
    "a.gexf": '<gexf><graph><attributes class="node"><attribute id="0" type="float"/></attributes><node id="a" start="1"><attvalues><attvalue for="0" value="1"/></attvalues><size value="2"/></node><edge source="a" target="a" weight="2"/></graph></gexf>',
    "a.gxl": GXL.format("O"),
    "a.gspan": "t # 0 1\nv 0 C\nv 1 N\ne 0 1 2\nt # 1\nx 0\nv 0 C\nt # -1\n",
    "molecules.csv": "name,smiles,y\na,CCO,1.5\nb,c1ccccc1.[Na+],0\n",
    "a.smi": "CCO ethyl alcohol\nc1ccccc1\n",
    "a.sdf": sdf_text(("[O-]", {"y": "1"}), ("O", {"y": "2"})),
}  # fmt: skip


def damaged(content, rng):
    for _ in range(rng.randint(1, 3)):
        parts = rng.choice([content.splitlines(True), re.findall(rb"\w+|\W", content)])
        place = rng.randrange(len(parts) + 1)
        action = rng.randrange(6)
        if action == 0:
            del parts[place:]
        elif action == 1:
            del parts[place : place + 1]
        else:
            piece = rng.choice(parts or PIECES) if action == 2 else rng.choice(PIECES)
            parts[place : place + rng.randint(0, 1)] = [piece]
        content = b"".join(parts)
    return content


def check(content, save, read):
    read(save(content))
    rng = random.Random(len(content))
    for _ in range(N_COPIES):
        copy = damaged(content, rng)
        try:
            data = read(save(copy))
        except nm.InputError:
            continue
        except Exception as error:
            raise AssertionError(copy[:400]) from error
        graph = data if isinstance(data, nm.Graph) else data.graph
        graph.adjacency().check_format(full_check=True)
        assert graph.weights is None or np.isfinite(graph.weights).all()
        assert (len(graph.nodes), len(graph.edges)) == (graph.n_nodes, graph.n_edges)


pytestmark = pytest.mark.filterwarnings("ignore:.*gave no molecule")


@pytest.mark.parametrize("name", FILES)
def test_files(file, name):
    check(FILES[name].encode(), lambda content: file(content, name), nm.io.read)


@pytest.mark.parametrize("part", TU)
def test_parts_of_a_tu_dataset(file, part):
    for other, text in TU.items():
        file(text, f"X_{other}.txt")
    check(TU[part].encode(), lambda content: file(content, f"X_{part}.txt").parent, nm.io.read)


@pytest.mark.parametrize(
    ("name", "text"),
    [("n.csv", "id,club,age\n1,a,2.5\n2,,3\n"), ("n.content", "1 0 1 a\n2 1 0 b\n")],
)
def test_node_tables(file, name, text):
    edges = file("1 2\n2 3\n")
    check(text.encode(), lambda content: file(content, name), lambda n: nm.read_graph(edges, n))


def test_archives(file, tmp_path):
    check(gzip.compress(b"1 2\n2 3\n" * 9, mtime=0), lambda x: file(x, "a.txt.gz"), nm.io.read)
    nm.write(nm.as_database(["CCO", "CN"]), tmp_path / "a.zip")
    check((tmp_path / "a.zip").read_bytes(), lambda x: file(x, "a.zip"), nm.io.read)
