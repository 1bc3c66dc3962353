"""Links

The error is 1 - AUC with 10% of the edges hidden, as the mean of three splits that played no part
in choosing the defaults. Timed pairs are a list of tuples for every library, half of them edges
and half random; networkx is timed on a twentieth of them. Precision is that of ten suggestions.
"""

import numpy as np

import netmine as nm
from benchmarks.measure import Row, duration, race, ratio, second_core, timed

SEEDS = range(1000, 1003)


def read(data, name):
    graph = nm.read_graph(data / "networks" / name).simple()
    return nm.Graph.from_edges(np.column_stack(graph.endpoints()), graph.n_nodes)


def bench_adamic_adar(data):
    import networkit as nk
    import networkx as nx

    nk.setNumberOfThreads(1)
    for name in "ca-GrQc", "email-Enron":
        graph, rng = read(data, f"{name}.txt.gz"), np.random.default_rng(0)
        edges = np.column_stack(graph.endpoints())
        drawn = np.vstack(
            [rng.choice(edges, 50_000), rng.integers(graph.n_nodes, size=(50_100, 2))]
        )
        pairs = list(
            map(tuple, rng.permutation(drawn[drawn[:, 0] != drawn[:, 1]])[:100_000].tolist())
        )
        peer = nk.Graph(graph.n_nodes)
        for source, target in edges.tolist():
            peer.addEdge(source, target)

        def ours(graph=graph, pairs=pairs):
            return nm.links.score(graph, pairs, "adamic_adar", n_jobs=1)

        def agree(scores, theirs, pairs=pairs):
            return np.allclose(scores, list(map(dict(theirs).get, pairs)))

        work, index = f"Adamic-Adar, 100,000 pairs, {name}", nk.linkprediction.AdamicAdarIndex(peer)
        yield race(work, ours, "NetworKit", lambda i=index, p=pairs: i.runOn(p), agree)
        network, (seconds, scores) = graph.to_networkx(), timed(ours)
        slow, theirs = timed(
            lambda g=network, p=pairs: list(nx.adamic_adar_index(g, p[::20])), False
        )
        assert np.allclose(scores[::20], [value for *_, value in theirs])
        yield ratio(work, seconds, "networkx", 20 * slow, 20)


def bench_default_score(data):
    for name, file in ("Cora", "cora.cites"), ("ca-GrQc", "ca-GrQc.txt.gz"):
        graph = read(data, file)
        for split in "random", "forest":
            methods = ["learned", "adamic_adar"]
            runs = [nm.links.evaluate(graph, methods, split=split, random_state=s) for s in SEEDS]
            ours, theirs = 1 - np.mean([run.scores["auc"] for run in runs], axis=0)
            work, peer = f"Default score, error, {name}, {split}", f"Adamic-Adar {theirs:.4f}"
            yield Row(work, f"{ours:.4f}", peer, f"{ours / theirs:.2f}", "0.33", ours <= theirs / 3)
    for name in "wiki-Vote", "CollegeMsg":
        graph = nm.read_graph(data / "networks" / f"{name}.txt.gz")
        run = nm.links.evaluate(graph, ["learned", "adamic_adar"], random_state=SEEDS[0])
        ours, theirs = run.scores["precision"]
        work = f"Default score, precision, {name}, {run.split}"
        yield Row(work, f"{ours:.3f}", f"Adamic-Adar {theirs:.3f}")


def bench_suggest(data):
    graph = read(data, "email-Enron.txt.gz")
    work = "Ten suggestions for each node, email-Enron"
    seconds, _ = timed(lambda: nm.links.suggest(graph, 10, "adamic_adar", n_jobs=1))
    yield Row(f"{work}, Adamic-Adar", duration(seconds))
    graph = read(data, "wiki-Vote.txt.gz")
    work = "Ten suggestions for each node, wiki-Vote, default score"
    yield second_core(work, lambda n_jobs: nm.links.suggest(graph, n_jobs=n_jobs))
