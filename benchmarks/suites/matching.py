"""Matching: subgraph search, edit distance, common subgraphs and isomorphism.

Patterns are connected pieces cut at random from the data. Both netmine and RDKit get a prepared
database, and RDKit's has pattern fingerprints. The network is a generated one of 9,000 nodes and
35,000 edges, with heavy-tailed degrees and many triangles. Slow peers are timed on a sample or
stopped early, as each row says; a stopped peer makes the ratio a lower bound. Counts are checked
against igraph's on a third of the network.
"""

import json
import signal

import numpy as np

import netmine as nm
from benchmarks import measure
from benchmarks.measure import Row, duration, race, ratio, second_core, timed
from netmine import matching


def _shuffled(graph, rng):
    new = rng.permutation(graph.n_nodes)
    labels = graph.node_labels and graph.node_labels.take(np.argsort(new))
    pairs = new[np.column_stack(graph.endpoints())]
    return nm.Graph.from_edges(pairs, graph.n_nodes, node_labels=labels)


def _piece(graph, size, rng):
    """A connected induced subgraph that grows from a random node, or None if it gets stuck."""
    nodes, reachable = [], [int(rng.integers(graph.n_nodes))]
    while reachable and len(nodes) < size:
        nodes.append(node := reachable[rng.integers(len(reachable))])
        reachable += graph.indices[graph.indptr[node] : graph.indptr[node + 1]].tolist()
        reachable = [other for other in reachable if other not in nodes]
    return _shuffled(graph.take(nodes), rng) if len(nodes) == size else None


def _pieces(graph, sizes, rng):
    return [next(p for _ in range(999) if (p := _piece(graph, size, rng))) for size in sizes]


def _network(n_labels=0):
    import networkx as nx

    pairs = list(nx.powerlaw_cluster_graph(8_760, 4, 0.4, seed=0).edges)
    shares = 1 / np.arange(1, n_labels + 1)
    rng = np.random.default_rng(0)
    labels = rng.choice(n_labels, 8_760, p=shares / shares.sum()) if n_labels else None
    return nm.Graph.from_edges(pairs, node_labels=labels)


def _colored(graph):
    return graph.to_igraph(), graph.node_labels.codes.tolist()


def _molecule(graph):
    from rdkit import Chem

    molecule = Chem.RWMol()
    for code in graph.node_labels.codes.tolist():
        atom = Chem.Atom(code + 2)
        atom.SetNoImplicit(True)
        molecule.AddAtom(atom)
    for pair in np.column_stack(graph.endpoints()).tolist():
        molecule.AddBond(*pair, Chem.BondType.SINGLE)
    molecule.UpdatePropertyCache(strict=False)
    Chem.FastFindRings(molecule)
    return molecule.GetMol()


def _at_most(seconds, function, *arguments):
    """Return how long a call ran, and whether it ended before its processor time was up."""
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    start = measure.clock()
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        function(*arguments)
    except KeyboardInterrupt:
        if signal.getitimer(signal.ITIMER_VIRTUAL)[0]:
            raise
        return measure.clock() - start, False
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    return measure.clock() - start, True


def _pairs(database, count):
    chosen = np.random.default_rng(0).integers(len(database), size=(count, 2)).tolist()
    return [(database[first], database[second]) for first, second in chosen]


def bench_database_search(data):
    from rdkit.Chem import rdSubstructLibrary as libraries

    database = nm.read_database(data / "tu" / "NCI1.zip")
    sizes = np.linspace(4, 16, 20).round().astype(int)
    patterns, graphs = _pieces(database.graph, sizes, np.random.default_rng(0)), list(database)

    def ours(database=database):
        return [matching.contains(database, p, n_jobs=1).nonzero()[0].tolist() for p in patterns]

    library = libraries.SubstructLibrary(libraries.MolHolder(), libraries.PatternHolder())
    for graph in graphs:
        library.AddMol(_molecule(graph))
    queries = list(map(_molecule, patterns))

    def rdkit():
        return [sorted(library.GetMatches(q, numThreads=1, maxResults=-1)) for q in queries]

    work = "20 patterns of 4-16 nodes in NCI1"
    yield race(work, ours, "RDKit", rdkit, lambda a, b: a == b, target=10)

    targets, wanted = list(map(_colored, graphs[::5])), list(map(_colored, patterns))
    seconds, hits = timed(ours)
    peer_seconds, peer_hits = timed(
        lambda: [
            [5 * i for i, (g, c) in enumerate(targets) if g.subisomorphic_vf2(p, c, colors)]
            for p, colors in wanted
        ],
        warm=False,
    )
    assert peer_hits == [[hit for hit in found if hit % 5 == 0] for found in hits]
    yield ratio(f"{work} (peer: every fifth graph)", seconds, "igraph", 5 * peer_seconds, 40)
    yield Row(f"{work}, with preparing", duration(timed(lambda: ours(database[:]))[0]))


def bench_large_patterns(data):
    for n_labels in (300, 20):
        graph = _network(n_labels)
        patterns = _pieces(graph, np.repeat([10, 15, 20, 25, 30], 8), np.random.default_rng(1))
        seconds = []
        for pattern in [patterns[0], *patterns]:  # the first run prepares the network
            start = measure.clock()
            assert matching.contains(graph, pattern, timeout=5).all()
            seconds.append(measure.clock() - start)
        del seconds[0]
        yield Row(
            f"40 patterns of 10-30 nodes in a network with {n_labels} labels",
            f"median {duration(np.median(seconds))}",
            result=f"{len(seconds)} found, slowest {duration(max(seconds))}",
            target="all in milliseconds",
            met=max(seconds) < 0.1,
        )


def bench_counting(data):
    import networkx as nx

    graph = _network()
    large = graph.to_igraph()
    sample = graph.take(np.random.default_rng(0).permutation(graph.n_nodes)[:3_000])
    shapes = {
        "4-cliques": nx.complete_graph(4),
        "diamonds": nx.diamond_graph(),
        "4-cycles": nx.cycle_graph(4),
    }
    for name, shape in shapes.items():
        pattern = nm.as_graph(shape)
        small = pattern.to_igraph()
        expected = sample.to_igraph().count_subisomorphisms_vf2(small)
        assert matching.count_subgraphs(sample, pattern) * small.count_automorphisms() == expected
        seconds, _ = timed(lambda p=pattern: matching.count_subgraphs(graph, p, n_jobs=1))
        spent, finished = _at_most(150 * seconds, large.count_subisomorphisms_vf2, small)
        peer = "igraph" if finished else "igraph, stopped after"
        yield ratio(f"Count {name} in 35,000 edges", seconds, peer, spent, 100)
    facebook = nm.read_graph(data / "networks" / "facebook_combined.txt.gz")
    yield second_core(
        "Count 4-cycles in Facebook",
        lambda n_jobs: matching.count_subgraphs(facebook, shapes["4-cycles"], n_jobs=n_jobs),
    )


def bench_aids700(data):
    import networkx as nx

    lines = (data / "ged" / "AIDS700nef.graphs.jsonl").read_text().splitlines()
    database = nm.as_database(
        nm.Graph.from_edges(g["edges"], g["n"], node_labels=g["labels"])
        for g in map(json.loads, lines)
    )
    published = np.loadtxt(data / "ged" / "AIDS700nef.ged.csv.gz", delimiter=",")
    train, test = database[:560], database[560:]

    def distances(*parts, n_jobs=1):
        return matching.edit_distances(*parts, timeout=None, n_jobs=n_jobs).upper

    distances(test[:2])
    seconds, found = timed(lambda: np.vstack([distances(train), distances(test, train)]), False)
    n_right = np.count_nonzero(np.tril(found == published[:, :560], -1))
    result, met = f"{n_right:,} as published", n_right == 234_920 and seconds <= 15
    yield Row("Edit distance, AIDS700", duration(seconds), "", result, "234,920 in 15 s", met)

    same = nx.isomorphism.categorical_node_match("label", None)
    pairs = [(a.to_networkx(), b.to_networkx()) for a, b in _pairs(train, 10)]
    spent = [_at_most(0.5, nx.graph_edit_distance, *pair, same)[0] for pair in pairs]
    work = "Edit distance, AIDS700, a pair (peer: 10 pairs, each stopped after 0.5 s)"
    yield ratio(work, seconds / 234_920, "networkx", np.mean(spent), 1000)
    yield second_core("Edit distance, 200 graphs", lambda n: distances(train[:200], n_jobs=n))


def bench_edit_distance(data):
    pairs = _pairs(nm.datasets.load("MUTAG"), 100)
    seconds, found = timed(lambda: [matching.edit_distance(a, b) for a, b in pairs])
    n_exact = sum(result.exact for result in found)
    work, met = "Edit distance, 100 MUTAG pairs", n_exact == 100 and seconds < 1.2
    yield Row(work, duration(seconds), "", f"{n_exact} exact", "all, in about 1 s", met)

    database = nm.read_database(data / "tu" / "NCI1.zip")
    large = database[database.sizes >= 85]
    seconds, found = timed(
        lambda: matching.edit_distances(large[:3], large[3:6], 0.1, n_jobs=1), False
    )
    result = f"mean bounds {found.lower.mean():.0f} to {found.upper.mean():.0f}"
    yield Row("Edit distance, 9 NCI1 pairs of 85-111 nodes", duration(seconds), result=result)

    queries = list(database[:: len(database) // 10][:10])
    seconds, found = timed(
        lambda: [matching.within_distance(database, q, 5, n_jobs=1) for q in queries]
    )
    result = f"{sum(map(len, found))} hits"
    yield Row("10 range searches in NCI1, radius 5", duration(seconds), result=result)


def bench_common_subgraph(data):
    pairs = _pairs(nm.datasets.load("MUTAG"), 100)
    for name, options, target in (
        ("induced", {}, 0.015),
        ("induced and connected", {"connected": True}, None),
        ("by edges", {"induced": False}, None),
        ("by edges and connected", {"induced": False, "connected": True}, None),
    ):
        seconds, found = timed(lambda o=options: [matching.common_subgraph(*p, **o) for p in pairs])
        n_exact = sum(result.exact for result in found)
        row = Row(
            f"Common subgraph, {name}, 100 MUTAG pairs", duration(seconds), "", f"{n_exact} exact"
        )
        met = target and n_exact == 100 and seconds <= target
        yield row._replace(target=duration(target), met=met) if target else row


def bench_isomorphism(data):
    database = nm.read_database(data / "tu" / "NCI1.zip")
    graphs = list(map(_colored, database))

    def bliss():
        numbers, classes = {}, []
        for graph, colors in graphs:
            canonical = graph.permute_vertices(graph.canonical_permutation(color=colors))
            form = tuple(canonical.vs["label"]), frozenset(canonical.get_edgelist())
            classes.append(numbers.setdefault(form, len(numbers)))
        return classes

    work = "Isomorphism classes of NCI1"
    yield race(
        work, lambda: matching.isomorphism_classes(database), "igraph", bliss, np.array_equal
    )

    graph = nm.read_graph(data / "networks" / "ca-GrQc.txt.gz").simple()
    other = _shuffled(graph, np.random.default_rng(0))
    theirs = graph.to_igraph(), other.to_igraph()
    yield race(
        "Isomorphism of ca-GrQc and a renumbered copy",
        lambda: matching.is_isomorphic(graph, other),
        "igraph",
        lambda: theirs[0].isomorphic_bliss(theirs[1]),
        lambda a, b: a and b,
    )
