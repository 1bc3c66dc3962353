"""Kernels and classification.

GraKeL gets edge dictionaries for WL, and otherwise the dense matrices that its answers need.
Kernels are raw and ignore edge labels, as GraKeL's do. GraKeL's labelled walk kernel gives other
values than the definition, so there only time is compared. The GraKeL script does the job of
`netmine classify`: it reads the files, computes normalised optimal assignment with 3 iterations,
and fits ten SVM folds. It is stopped after 40 s, which makes that ratio a lower bound.
"""

import json
import tempfile
import warnings
from pathlib import Path

import numpy as np

import netmine as nm
from benchmarks.measure import Row, duration, process, race, ratio, second_core, size, timed
from netmine.kernels import OptimalAssignment, RandomWalk, ShortestPath, WeisfeilerLehman

RAW = {"normalize": False, "n_jobs": 1}
SCRIPT = """
import os, signal, sys, zipfile
signal.signal(signal.SIGALRM, lambda *_: os._exit(0))
signal.alarm(40)
import grakel
from grakel.datasets.base import read_data
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.svm import SVC
archive, name, folder, kernel = sys.argv[1:]
zipfile.ZipFile(archive).extractall(folder)
os.chdir(folder)
data = read_data(name)
matrix = getattr(grakel, kernel)(n_iter=3, normalize=True).fit_transform(data.data)
svm = SVC(kernel="precomputed", C=5, class_weight="balanced")
print(cross_val_score(svm, matrix, data.target, cv=StratifiedKFold(10, shuffle=True)).mean())
"""
MEMORY = """
import sys, psutil, netmine as nm
graphs, kernel = nm.read_database(sys.argv[1]), nm.kernels.WeisfeilerLehman(5)
kernel.fit_transform(graphs[:300])
print(psutil.Process().memory_info().rss)
kernel.fit_transform(graphs)
features = kernel.embed().features
print(features.data.nbytes + features.indices.nbytes)
"""


def tu(data, name):
    return nm.read_database(data / "tu" / f"{name}.zip")


def triples(graphs, dense=False):
    def edges(graph):
        return dict(enumerate(map(list, np.split(graph.indices.tolist(), graph.indptr[1:-1]))))

    return [
        [g.adjacency().toarray() if dense else edges(g), dict(enumerate(g.node_labels))]
        for g in graphs
    ]


def peer(name, graphs, dense=False, **options):
    import grakel

    inputs = triples(graphs, dense)

    def run():
        with warnings.catch_warnings(action="ignore"):
            return getattr(grakel, name)(**options).fit_transform(inputs)

    return run


def bench_weisfeiler_lehman(data):
    graphs, kernel = tu(data, "NCI1"), WeisfeilerLehman(5, **RAW)
    theirs, matrix = timed(peer("WeisfeilerLehman", graphs, n_iter=5), warm=False)
    plain = [graph.to_networkx() for graph in graphs]
    for work, given, target in (("", graphs, 20), (", from networkx", plain, 5)):
        ours, answer = timed(lambda given=given: kernel.fit_transform(given))
        assert np.array_equal(answer, matrix)
        yield ratio(f"WL, 5 iterations, NCI1{work}", ours, "GraKeL", theirs, target)

    subtree = timed(lambda: kernel.fit_transform(graphs))[0]
    kernel = OptimalAssignment(5, **RAW)
    ours = timed(lambda: kernel.fit_transform(graphs))[0]
    yield ratio("Optimal assignment, same", ours, "our WL", subtree, 0.5)
    sample = graphs[:1000]
    yield race(
        "Optimal assignment, its first 1,000 graphs",
        lambda: kernel.fit_transform(sample),
        "GraKeL",
        peer("WeisfeilerLehmanOptimalAssignment", sample, dense=True, n_iter=5),
        np.array_equal,
        300,
    )


def bench_shortest_path(data):
    graphs = tu(data, "NCI1")
    yield race(
        "Shortest path, NCI1",
        lambda: ShortestPath(**RAW).fit_transform(graphs),
        "GraKeL",
        peer("ShortestPath", graphs, dense=True),
        np.array_equal,
        80,
    )
    large = tu(data, "DD")
    yield second_core("Shortest path, DD", lambda n: ShortestPath(n_jobs=n).fit_transform(large))
    for name in ("DD", "REDDIT-BINARY"):
        with tempfile.TemporaryDirectory() as folder:
            words = "kernel", data / "tu" / f"{name}.zip", "--kernel", "sp", "-o", f"{folder}/K.npy"
            seconds, peak, _ = process("-m", "netmine", *words)
        work = f"`netmine kernel --kernel sp`, {name}"
        yield Row(work, duration(seconds), "", size(peak), "2 GB", peak < 2e9)


def bench_random_walk(data):
    graphs = tu(data, "MUTAG")
    plain = RandomWalk(0.01, None, node_labels=False, edge_labels=False, **RAW)
    yield race(
        "Geometric random walk, MUTAG",
        lambda: plain.fit_transform(graphs),
        "GraKeL",
        peer("RandomWalk", graphs, dense=True, lamda=0.01),
        lambda ours, theirs: np.allclose(ours, theirs, rtol=1e-5),
        1000,
    )
    yield race(
        "Geometric random walk, MUTAG, labelled",
        lambda: RandomWalk(0.01, None, edge_labels=False, **RAW).fit_transform(graphs),
        "GraKeL",
        peer("RandomWalkLabeled", graphs, dense=True, lamda=0.01),
        lambda ours, theirs: ours.shape == theirs.shape,
        60,
    )


def bench_memory(data):
    _, peak, printed = process("-c", MEMORY, data / "tu" / "NCI1.zip")
    before, features = map(int, printed.split())
    allowed = 1.2 * 8 * len(tu(data, "NCI1")) ** 2 + features
    used = peak - before
    yield Row("Memory of WL, NCI1", size(used), "", "", size(allowed), used <= allowed)


def bench_commands(data):
    def script(name, kernel="WeisfeilerLehmanOptimalAssignment"):
        with tempfile.TemporaryDirectory() as folder:
            return process("-c", SCRIPT, data / "tu" / f"{name}.zip", name, folder, kernel)[0]

    command = "-m", "netmine", "classify"
    with tempfile.TemporaryDirectory() as folder:
        first = process(*command, "MUTAG", NUMBA_CACHE_DIR=folder)[0]
        later = min(process(*command, "MUTAG", NUMBA_CACHE_DIR=folder)[0] for _ in range(3))
    yield Row("`netmine classify MUTAG`, first run", duration(first), "", "", "15 s", first <= 15)
    theirs = min(script("MUTAG") for _ in range(3))
    yield ratio("`netmine classify MUTAG`, later runs", later, "GraKeL script", theirs, 1)

    nci1 = Path(data, "tu", "NCI1.zip")
    seconds, _, printed = process(*command, nci1, "--split", "random", "--json")
    work, stopped = "`netmine classify`, NCI1", "GraKeL script, stopped after"
    yield ratio(work, seconds, stopped, script("NCI1"), 3)
    quicker = script("NCI1", "WeisfeilerLehman")
    yield ratio(work, seconds, "the script with the quicker WL kernel", quicker, 3)
    accuracy = json.loads(printed)["accuracy"]
    yield Row("Its accuracy, 10 random folds", f"{accuracy:.1%}", "", "", "86%", accuracy >= 0.86)
