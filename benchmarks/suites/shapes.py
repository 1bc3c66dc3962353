"""Every function, on shapes that nothing was tuned to.

The shapes are a power-law network, a path, a star, a clique, separate triangles, a network with a
label for every five nodes and, for databases, many small graphs; otherwise a database is one graph
of the shape among 19 small ones. Each public function runs with its defaults on 100 edges, and on
ten times as many, up to 100,000, until a call takes over 5 ms. Growth is that of the last step. A
job needs 10x, or 100x if it concerns all pairs or all classes of all nodes, and 32x for a clique's
triangles; twice that is allowed for caches. Left out are the searches that are exponential by
nature (edit distance, common and frequent subgraphs), and functions that only repeat others. Peers
get their own graph objects ready made, and a row shows the shape where netmine fares worst.
"""

import gc
import inspect
import re
import statistics
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

import numpy as np
from threadpoolctl import threadpool_limits

import netmine as nm
from benchmarks import measure
from benchmarks.measure import Row, duration, ratio, times
from benchmarks.suites.kernels import triples
from benchmarks.suites.metrics import fresh, generated

LEFT_OUT = re.compile(
    r"edit_|common_subgraph|frequent_sub|prestige|outlier_scores|network_outliers|tune|compare"
    r"|write_gram|plot.(match|distances|growth|degree|spectral)"
)
OF_ALL_PAIRS = re.compile(
    r"closeness|harmonic|eccentricity|path_lengths|betweenness|describe|small_world|growth"
    r"|ShortestPath|RandomWalk|[dD]escriptors|VectorKernel"
)
OF_LABELS = re.compile(r"kernels|features|matching|collective|homophily|describe|score$")
QUICK = 0.005  # seconds


def chain(n_edges):
    return np.arange(n_edges)[:, None] + [0, 1]


def triangles(n_edges):
    return (3 * np.arange(n_edges // 3)[:, None, None] + [[0, 1], [1, 2], [0, 2]]).reshape(-1, 2)


EDGES = {
    "power law": lambda m: generated(m // 4, m),
    "path": chain,
    "star": lambda m: chain(m) * [0, 1],
    "clique": lambda m: np.column_stack(np.triu_indices(round((2 * m) ** 0.5), 1)),
    "many components": triangles,
    "many labels": lambda m: generated(m // 4, m),
}
MANY = "many graphs"


@cache
def network(shape, n_edges):
    pairs, rng = EDGES[shape](n_edges), np.random.default_rng(0)
    n_nodes = pairs.max() + 1
    labels = rng.integers(max(2, n_nodes // 5) if shape == "many labels" else 3, size=n_nodes)
    carried = {"node_columns": {"group": labels}, "times": rng.permutation(len(pairs))}
    return nm.Graph.from_edges(pairs, node_labels=labels, **carried)


@cache
def database(shape, n_edges):
    """Many small graphs, or one of this shape among 19 of them."""
    rng = np.random.default_rng(0)
    small = [
        nm.Graph.from_edges(
            np.column_stack([rng.integers(np.arange(1, 11)), np.arange(1, 11)]),
            node_labels=rng.integers(3, size=11),
        )
        for _ in range(n_edges // 10 if shape == MANY else 19)
    ]
    large = (
        []
        if shape == MANY
        else [replace(network(shape, n_edges), node_columns=None, event_rows=None)]
    )
    return nm.as_database(small + large, np.arange(len(small + large)) % 2)


def takes_database(name, item):
    if inspect.isclass(item):
        return not name.startswith("collective")
    return "database" in inspect.signature(item).parameters


def job(name, item, shape, n_edges):
    """Return a call of a function, or a fit of an estimator, with arguments chosen by name."""
    from matplotlib.figure import Figure

    graph = network("power law" if shape == MANY else shape, n_edges)
    graphs = database(shape, n_edges) if takes_database(name, item) else None
    pattern, labels = nm.Graph.from_edges(chain(2), node_labels=[0, 1, 2]), graph.nodes["group"]
    parameters = inspect.signature(item).parameters
    known = {"k": 2, "radius": 1, "column": "group", "y": "group", "time": n_edges // 2}
    known |= {"pattern": pattern, "query": pattern, "queries": [pattern], "patterns": [pattern]}
    known |= {
        "labels": labels,
        "pairs": np.random.default_rng(0).permutation(graph.n_nodes)[chain(9)],
    }
    known |= {"kernel": nm.kernels.WeisfeilerLehman(), "transformer": nm.features.Descriptors()}
    known |= {"kernels": [known["kernel"], nm.kernels.OptimalAssignment()]}
    needed = [n for n, p in parameters.items() if p.default is p.empty and p.kind != p.VAR_KEYWORD]
    options = {n: value for n, value in [("n_jobs", 1), ("folds", 2)] if n in parameters}

    def call():
        fresh = dict.fromkeys(["graph", "a", "b"], replace(graph))
        fresh["database"] = graphs and replace(graphs, graph=replace(graphs.graph))
        axes = {"ax": Figure().subplots()} if "ax" in parameters else {}
        made = item(**{n: (known | fresh)[n] for n in needed}, **options, **axes)
        if not inspect.isclass(item):
            return next(made, None) if isinstance(made, Iterator) else made
        if graphs is None:
            return made.fit_predict(fresh["graph"], labels.iloc[::2])
        return getattr(made, "fit_transform", made.fit)(fresh["database"])

    return call


def seconds(call, patience=0.002):
    """Return the least time of a few calls, or of one that is not quick."""
    found = []
    gc.disable()
    try:
        while len(found) < 5 and sum(found) < patience:
            start = measure.clock()
            call()
            found.append(measure.clock() - start)
    finally:
        gc.enable()
    return min(found)


def growth(name, item, shape):
    """Return the last step's growth, what the job needs, and the larger size with its time."""
    n_edges, now = 100, seconds(job(name, item, shape, 100))
    while n_edges == 100 or (n_edges < 100_000 and now < QUICK):
        n_edges, before = 10 * n_edges, now
        call = job(name, item, shape, n_edges)
        now = seconds(call)
        if now > 20 * before:  # larger inputs may take another way, which has yet to load
            now = min(now, seconds(call))
    classes = shape == "many labels" and name.startswith("collective")
    pairs = OF_ALL_PAIRS.search(name) or classes or shape == MANY
    return now / before, 100 if pairs else 32 if shape == "clique" else 10, n_edges, now


def bench_growth(data):
    from tests.test_sturdiness import PUBLIC

    packages = {}
    for name, item in PUBLIC.items():
        if not LEFT_OUT.search(name):
            packages.setdefault(name.rpartition(".")[0] or "core", {})[name] = item
    for package, items in packages.items():
        tiny, steps = {}, []
        with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
            for name, item in items.items():
                call = job(name, item, "power law", 100)
                call()
                tiny[name] = seconds(call)
                for shape in [*EDGES, MANY] if takes_database(name, item) else EDGES:
                    if shape != "many labels" or OF_LABELS.search(name):
                        with suppress(nm.InputError):  # such as a clique's assortativity
                            steps.append((*growth(name, item, shape), name, shape))
        grown, need, n_edges, taken, name, shape = max(steps, key=lambda s: s[0] / s[1])
        work = f"Worst growth of {len(steps)} in {package}: `{short(name)}`, {shape}"
        target, met = f"at most {times(2 * need)}", grown <= 2 * need
        yield Row(f"{work}, {n_edges:,} edges", duration(taken), "", times(grown), target, met)
        slowest = max(tiny, key=tiny.get)
        work = f"A call on 100 edges in {package}: the median, and `{short(slowest)}`, the slowest"
        yield Row(work, f"{duration(statistics.median(tiny.values()))}, {duration(tiny[slowest])}")


def short(name):
    return name.rpartition(".")[2]


def worst(work, peer_name, cases):
    """Race `{case: (ours, theirs)}`. Show the worst case, and say in how many netmine is faster."""
    found = {}
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for case, calls in cases.items():
            with suppress(nm.InputError):
                ours, theirs = (call() for call in calls)
                assert np.allclose(ours, theirs, atol=1e-6), f"{work}, {case}: they disagree"
                found[case] = [seconds(call, 0.02) for call in calls]
    case = min(found, key=lambda case: found[case][1] / found[case][0])
    wins = sum(ours < theirs for ours, theirs in found.values())
    work = f"{work}: faster on {wins} of {len(found)}; at worst, {case}"
    return ratio(work, found[case][0], peer_name, found[case][1], 1)


def networks(n_edges):
    ring = nm.Graph.from_edges(chain(n_edges) % n_edges)
    return {s: network(s, n_edges) for s in EDGES if s != "many labels"} | {"ring": ring}


def bench_igraph(data):
    import igraph

    metrics, peer = nm.metrics, igraph.Graph
    for work, n_edges, ours, theirs in [
        (
            "Components",
            100_000,
            lambda g: metrics.components(g).max() + 1,
            lambda g: len(g.components()),
        ),
        ("Core numbers", 100_000, metrics.core_numbers, peer.coreness),
        (
            "Transitivity",
            100_000,
            partial(metrics.transitivity, n_jobs=1),
            partial(peer.transitivity_undirected, mode="zero"),
        ),
        ("Degree assortativity", 100_000, metrics.degree_assortativity, peer.assortativity_degree),
        ("PageRank", 100_000, metrics.pagerank, peer.pagerank),
        ("PageRank", 100, metrics.pagerank, peer.pagerank),
        (
            "Harmonic centrality",
            3000,
            partial(metrics.harmonic, n_jobs=1),
            partial(peer.harmonic_centrality, normalized=False),
        ),
        (
            "Betweenness",
            3000,
            partial(metrics.betweenness, normalize=False, n_jobs=1),
            peer.betweenness,
        ),
    ]:
        cases = {
            shape: (
                fresh(ours, g),
                partial(theirs, peer(g.n_nodes, np.column_stack(g.endpoints()))),
            )
            for shape, g in networks(n_edges).items()
        }
        yield worst(f"{work}, {n_edges:,} edges", "igraph", cases)
    cora = nm.read_graph(data / "networks/cora.cites", directed=True)
    cases = {}
    for shape, g in {
        "Cora": cora,
        "path": nm.Graph.from_edges(chain(100_000)[:, ::-1], directed=True),
        "ring": nm.Graph.from_edges(chain(100_000)[:, ::-1] % 100_000, directed=True),
        "acyclic": nm.Graph.from_edges(generated(25_000, 100_000), directed=True),
    }.items():
        theirs = peer(g.n_nodes, np.column_stack(g.endpoints()), directed=True).pagerank
        cases[shape] = fresh(metrics.pagerank, g), theirs
    yield worst("Directed PageRank, Cora or 100,000 edges", "igraph", cases)


def bench_networkit(data):
    import networkit

    def diameter(graph):
        exact = networkit.distance.DiameterAlgo.EXACT
        return networkit.distance.Diameter(graph, exact).run().getDiameter()[0]

    networkit.setNumberOfThreads(1)
    cora, cases = nm.read_graph(data / "networks/cora.cites").simple(), {}
    for shape, graph in (networks(3000) | {"Cora": cora}).items():
        peer = networkit.Graph(graph.n_nodes)
        peer.addEdges(tuple(ends.astype(np.uint64) for ends in graph.endpoints()))
        cases[shape] = fresh(nm.metrics.diameter, graph, n_jobs=1), partial(diameter, peer)
    yield worst("Diameter, Cora or 3,000 edges", "NetworKit", cases)


def bench_from_networkx(data):
    import igraph
    import networkx as nx

    def by_node(function):
        return lambda graph: [value for _, value in sorted(function(graph).items())]

    graphs = {}
    for shape, graph in networks(10_000).items():
        graphs[shape] = nx.empty_graph(graph.n_nodes)
        graphs[shape].add_edges_from(np.column_stack(graph.endpoints()).tolist())
    for work, ours, peer_name, theirs in [
        (
            "Conversion",
            lambda g: nm.as_graph(g).n_edges,
            "igraph",
            lambda g: igraph.Graph.from_networkx(g).ecount(),
        ),
        (
            "Components",
            lambda g: nm.metrics.components(g).max() + 1,
            "networkx",
            nx.number_connected_components,
        ),
        (
            "PageRank",
            nm.metrics.pagerank,
            "networkx",
            by_node(partial(nx.pagerank, tol=1e-12, max_iter=1000)),
        ),
        ("Triangles", partial(nm.metrics.triangles, n_jobs=1), "networkx", by_node(nx.triangles)),
    ]:
        cases = {shape: (partial(ours, g), partial(theirs, g)) for shape, g in graphs.items()}
        yield worst(f"{work} from networkx, 10,000 edges", peer_name, cases)


def bench_grakel(data):
    import grakel

    raw = {"normalize": False, "n_jobs": 1}
    for work, n_edges, ours, theirs in [
        (
            "WL",
            3000,
            nm.kernels.WeisfeilerLehman(3, **raw),
            partial(grakel.WeisfeilerLehman, n_iter=3),
        ),
        ("Shortest paths", 100, nm.kernels.ShortestPath(**raw), grakel.ShortestPath),
    ]:
        cases = {}
        for shape in [*EDGES, MANY]:
            graphs = database(shape, n_edges)
            inputs = triples(graphs, False)
            cases[shape] = (
                partial(ours.fit_transform, graphs),
                lambda kernel=theirs, inputs=inputs: kernel().fit_transform(inputs),
            )
        yield worst(f"{work}, {n_edges:,} edges", "GraKeL", cases)
