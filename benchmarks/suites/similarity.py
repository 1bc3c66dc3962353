"""Retrieval, clustering and unusual graphs.

Queries are 1,000 molecules held out of HIV, and their time includes computing their features.
RDKit gets ready Morgan count fingerprints of radius 2, and is timed on 50 of the queries. It ranks
by another similarity, so netmine's answer is checked against the sorted kernel matrix. The 400,000
graphs each join two halves of the other HIV molecules, cut at a random single bond, so none is made
from a query. For unusual graphs, the smaller class is thinned to 5% of the graphs in ten seeded
ways, all with the default settings. The detector's defaults were chosen on these datasets, with
other seeds. Clustering is compared with scikit-learn on netmine's kernel matrix.
"""

import warnings
from functools import cache

import numpy as np
from scipy.sparse.csgraph import connected_components

import netmine as nm
from benchmarks.measure import Row, duration, race, ratio, second_core, timed
from netmine.core.arrays import group_by, owners
from netmine.core.ego import subgraphs
from netmine.learn import NeighborIndex, retrieval_scores

UNUSUAL = {"AIDS": 0.95, "BZR": 0.70, "COX2": 0.60} | dict.fromkeys(
    ["MUTAG", "PTC_MR", "NCI1", "PROTEINS", "ENZYMES", "DD", "IMDB-BINARY"]
)


@cache
def hiv(data):
    """Return the queries and the database."""
    with warnings.catch_warnings(action="ignore"):
        molecules = nm.read_database(data / "molecules" / "HIV.csv.gz")
    asked = np.random.default_rng(0).permutation(len(molecules)) < 1000
    return molecules[asked], molecules[~asked]


def recombined(molecules, count):
    """Cut each molecule at a single bond outside rings, and join random pairs of halves."""
    import igraph

    graph, random = molecules.graph, np.random.default_rng(0)
    ends = np.column_stack(graph.endpoints())
    bridges = random.permutation(igraph.Graph(graph.n_nodes, ends).bridges())
    bridges = bridges[np.asarray(graph.edge_labels)[graph.edge_arcs()[bridges]] == "single"]
    cuts = bridges[np.unique(owners(molecules.offsets)[ends[bridges, 0]], return_index=True)[1]]
    rest = nm.Graph.from_edges(np.delete(ends, cuts, axis=0), graph.n_nodes)
    n_parts, part_of = connected_components(rest.adjacency())
    members, offsets = group_by(part_of, n_parts)
    stumps = random.choice(ends[cuts].ravel(), 2 * count)
    bare = subgraphs(graph, members, offsets)
    halves = nm.GraphDatabase(graph=bare.graph, offsets=bare.offsets)[part_of[stumps]]
    joints = halves.offsets[:-1] + np.argsort(members)[stumps] - offsets[part_of[stumps]]
    bonds = halves.graph.edge_labels.take(halves.graph.edge_arcs())
    single = np.full(count, list(bonds.values).index("single"), bonds.codes.dtype)
    joined = nm.Graph.from_edges(
        np.concatenate([np.column_stack(halves.graph.endpoints()), joints.reshape(-1, 2)]),
        node_labels=halves.graph.node_labels,
        edge_labels=type(bonds)(np.concatenate([bonds.codes, single]), bonds.values),
    )
    return nm.GraphDatabase(graph=joined, offsets=halves.offsets[::2])


def bench_exact_search(data):
    from rdkit import Chem, DataStructs, rdBase
    from rdkit.Chem.rdFingerprintGenerator import GetMorganGenerator

    queries, database = hiv(data)
    index = NeighborIndex(n_jobs=1).fit(database)
    seconds, found = timed(lambda: index.query(queries, 10))
    expected = -np.sort(-index.kernel_.transform(queries[:50]))[:, :10]
    assert np.array_equal(found.similarities[:50], expected)

    def fingerprints(graphs):
        molecules = map(Chem.MolFromSmiles, graphs.table["smiles"])
        with rdBase.BlockLogs():
            return list(map(GetMorganGenerator(radius=2).GetCountFingerprint, molecules))

    asked, stored = fingerprints(queries[:50]), fingerprints(database)

    def peer():
        rows = (DataStructs.BulkTanimotoSimilarity(query, stored) for query in asked)
        return [np.argpartition(row, -10)[-10:] for row in rows]

    work = f"Exact top 10 of {len(database):,} molecules, 1,000 queries"
    yield ratio(work, seconds, "RDKit", 20 * timed(peer, warm=False)[0], target=5)
    many = database[:2500]
    yield second_core(
        "Exact top 10, 2,500 queries", lambda n: nm.learn.top_k(index.kernel_.gram(many), 10, n)
    )


def bench_codes(data):
    queries, molecules = hiv(data)
    database = recombined(molecules, 400_000)
    NeighborIndex(method="codes").fit(queries).query(queries)
    fitting, coded = timed(lambda: NeighborIndex(method="codes", n_jobs=1).fit(database), False)
    seconds, found = timed(lambda: coded.query(queries, 10))
    coded.kernel_.transform(queries[:1])
    exact_seconds, exact = timed(lambda: nm.learn.top_k(coded.kernel_.gram(queries), 10, 1), False)
    work = "Codes of 512 bits, top 10 of 400,000 graphs"
    yield ratio(f"{work}, 1,000 queries", seconds, "exact search", exact_seconds, target=5)
    recall = retrieval_scores(found, exact).recall
    yield Row(f"{work}: recall", f"{recall:.3f}", target="0.9", met=recall >= 0.9)
    yield Row("Features and codes of 400,000 graphs", duration(fitting))

    def search(n_jobs):
        coded.kernel_.set_params(n_jobs=n_jobs)
        return coded.query(molecules[:3000], 10)

    yield second_core("Codes, 3,000 queries", search)


def bench_unusual_graphs(data):
    from sklearn.metrics import roc_auc_score

    for name, target in UNUSUAL.items():
        graphs = nm.read_database(data / "tu" / f"{name}.zip")
        classes, counts = np.unique(graphs.targets, return_counts=True)
        rare = graphs.targets == classes[counts.argmin()]
        usual, areas = np.flatnonzero(~rare), []
        for seed in range(10):
            random = np.random.default_rng(seed)
            few = random.choice(np.flatnonzero(rare), round(len(usual) / 19), replace=False)
            kept = np.union1d(usual, few)
            scores = nm.learn.outlier_scores(graphs[kept], random_state=seed), graphs.sizes[kept]
            areas.append([roc_auc_score(rare[kept], score) for score in scores])
        ours, size = np.mean(areas, axis=0)
        goal = {"target": f"{target:.2f}", "met": ours >= target} if target else {}
        work = f"Unusual graphs of {name}, ROC AUC"
        yield Row(work, f"{ours:.3f}", f"node count {size:.3f}", **goal)


def bench_clustering(data):
    from sklearn.cluster import SpectralClustering
    from sklearn.metrics import silhouette_score

    graphs = nm.read_database(data / "tu" / "NCI1.zip")

    def peer():
        kernel = nm.kernels.OptimalAssignment(normalize="tanimoto", n_jobs=1)
        distances = np.sqrt(2 - 2 * kernel.fit_transform(graphs))
        model = SpectralClustering(8, affinity="precomputed_nearest_neighbors", random_state=0)
        with warnings.catch_warnings(action="ignore"):
            labels = model.fit_predict(distances)
        return silhouette_score(distances, labels, metric="precomputed")

    yield race(
        "Spectral clustering of NCI1 with silhouette, k = 8",
        lambda: nm.learn.cluster(graphs, 8, method="spectral", n_jobs=1).silhouette,
        "scikit-learn",
        peer,
        lambda ours, theirs: ours >= theirs - 0.01,
    )
    molecules = hiv(data)[1]
    for work, function in {
        "Kernel k-means, k = 20,": lambda: nm.learn.cluster(molecules, 20, n_jobs=1),
        "Outlier scores": lambda: nm.learn.outlier_scores(molecules, n_jobs=1),
    }.items():
        yield Row(f"{work} of {len(molecules):,} molecules", duration(timed(function, False)[0]))
