"""Reading files.

Each time is from the file on disk to a checked graph or database, on one thread. pandas only
parses the table, and RDKit only the SMILES. GraKeL reads the unpacked dataset, and netmine the
zip archive. The long edge lists are random, with one node for ten edges; their memory is the peak
of the whole process.
"""

import contextlib
import tempfile
import warnings
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import netmine as nm
from benchmarks.measure import Row, duration, process, race, ratio, size, timed

_READ = """
import sys, time, netmine as nm
nm.read_graph(sys.argv[2])
start = time.process_time()
print(nm.read_graph(sys.argv[1]).n_edges, time.process_time() - start)
"""


def _within(work, ours, peer_name, theirs, most):
    peer = f"{peer_name} {duration(theirs)}"
    result, target = f"{ours / theirs:.2f} of its time", f"at most {most}"
    return Row(work, duration(ours), peer, result, target, ours <= most * theirs)


def _same_size(ours, theirs):
    return (ours.n_nodes, ours.n_edges) == (theirs.number_of_nodes(), theirs.number_of_edges())


def bench_enron(data):
    import networkx as nx

    path, work = data / "networks" / "email-Enron.txt.gz", "email-Enron, file to graph"
    ours, graph = timed(lambda: nm.read_graph(path))
    theirs, peer = timed(lambda: nx.read_edgelist(path, nodetype=int), warm=False)
    assert _same_size(graph, peer)
    del peer
    yield ratio(work, ours, "networkx", theirs, 10)
    theirs, table = timed(lambda: pd.read_csv(path, sep="\t", comment="#", header=None))
    assert len(table) == 2 * graph.n_edges
    yield _within(work, ours, "pandas", theirs, 2)


def bench_long_lists(data):
    for kind, line in (("integer", "%d,%d\n"), ("text", "user%d,user%d\n")):
        figures = []
        with tempfile.TemporaryDirectory() as folder:
            path, tiny = Path(folder, "edges.csv"), Path(folder, "tiny.csv")
            tiny.write_text("source,target\n" + line % (1, 2))
            idle = process("-c", _READ, tiny, tiny)[1]
            for n_edges in (2_500_000, 10_000_000):
                pairs = np.random.default_rng(0).integers(n_edges // 10, size=(n_edges, 2))
                with path.open("w") as file:
                    file.write("source,target\n")
                    for part in np.array_split(pairs, 100):
                        file.write(line * len(part) % tuple(part.ravel().tolist()))
                _, peak, printed = process("-c", _READ, path, tiny)
                keys = np.sort(pairs.min(axis=1) * n_edges + pairs.max(axis=1))
                assert int(printed.split()[0]) == np.count_nonzero(np.diff(keys)) + 1
                figures.append((float(printed.split()[1]), peak))
        (short_time, short_peak), (seconds, peak) = figures
        growth = seconds / short_time / 4, (peak - idle) / (short_peak - idle) / 4
        work = f"10 million edges, {kind} ids"
        result = "an edge takes {:.1f}x the time and {:.1f}x the memory".format(*growth)
        peer = f"a quarter of them {duration(short_time)}"
        yield Row(work, duration(seconds), peer, result, "linear (1.5x)", max(growth) <= 1.5)
        limit = ("under 1 GB", peak < 1e9) if kind == "integer" else ("", None)
        yield Row(f"{work}, memory", size(peak), "", "", *limit)


def bench_tu(data):
    from grakel.datasets.base import read_data

    path = data / "tu" / "NCI1.zip"

    def agree(ours, theirs):
        sizes = [len(labels) for _, labels, _ in theirs.data]
        return ours.sizes.tolist() == sizes and np.array_equal(ours.targets, theirs.target)

    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        with zipfile.ZipFile(path) as archive:
            archive.extractall()
        ours, peer = lambda: nm.read_database(path), lambda: read_data("NCI1")
        yield race("NCI1.zip to database", ours, "GraKeL", peer, agree, 10)


def bench_smiles(data):
    from rdkit import Chem, rdBase

    path = data / "molecules" / "HIV.csv.gz"
    smiles = pd.read_csv(path)["smiles"].tolist()
    nm.as_database(smiles[:10])
    with warnings.catch_warnings(action="ignore"), rdBase.BlockLogs():
        ours, database = timed(partial(nm.read_database, path, "HIV_active"), warm=False)
        theirs, valid = timed(lambda: sum(map(bool, map(Chem.MolFromSmiles, smiles))), warm=False)
    assert len(database) == valid
    yield _within("HIV.csv.gz, 41,127 SMILES", ours, "RDKit", theirs, 1.5)


def bench_nested_formats(data):
    import networkx as nx

    graph = nm.read_graph(data / "networks" / "ca-GrQc.txt.gz", weight="count").to_networkx()
    with tempfile.TemporaryDirectory() as folder:
        for name in ("GraphML", "GEXF", "GML"):
            path = Path(folder, f"graph.{name.lower()}")
            getattr(nx, f"write_{name.lower()}")(graph, path)
            read = getattr(nx, f"read_{name.lower()}")
            ours, peer = lambda p=path: nm.read_graph(p), lambda p=path, read=read: read(p)
            yield race(f"ca-GrQc from {name}", ours, "networkx", peer, _same_size)
