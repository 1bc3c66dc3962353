"""The published counts of the public files."""

import pytest

import netmine as nm

NETWORKS = {
    "networks/football.gml": (115, 613, False),
    "networks/polblogs.gml.gz": (1490, 19025, True),
    "networks/netscience.gml": (1589, 2742, False),
    "networks/email-Eu-core.txt": (1005, 16064 + 642, False),
    "networks/facebook_combined.txt.gz": (4039, 88234, False),
    "networks/ca-GrQc.txt.gz": (5242, 14484 + 12, False),
    "networks/wiki-Vote.txt.gz": (7115, 103689, True),
    "networks/email-Enron.txt.gz": (36692, 183831, False),
    "networks/CollegeMsg.txt.gz": (1899, 13838, False),
    "networks/soc-sign-bitcoinotc.csv.gz": (5881, 35592, True),
    "partition/add20.graph": (2395, 7462, False),
    "partition/uk.graph": (4824, 6837, False),
    "partition/mdual.graph.gz": (258569, 513132, False),
    "partition/test.mgraph": (766, 1314, False),
    "formats/got-network.graphml": (107, 352, False),
    "formats/got-edges.csv": (107, 352, False),
    "formats/quakers-network.graphml": (96, 162, False),
    "formats/quaker-edges.csv": (96, 162, False),
    "formats/airlines.graphml": (235, 1297, False),
    "formats/mutag_1.graphml": (23, 27, False),
    "formats/NotesList.graphml": (4, 6, True),
    "formats/karate.gml": (34, 78, False),
    "formats/lesmiserables.gml": (77, 254, False),
    "formats/LesMiserables.gexf": (77, 254, False),
    "formats/USAir97.net": (332, 2126, False),
    "formats/jazz.net": (198, 2742, False),
    "formats/chesapeake.mtx": (39, 170, False),
    "formats/Ragusa16.mtx": (24, 81, True),
    "formats/out.foodweb-baydry": (128, 2137, True),
    "formats/13_AdjacencyDirectedWeighted.csv": (10, 35, True),
    "formats/13_AdjacencyUndirecterWeighted.csv": (28, 378, False),
    "formats/starwars-full-interactions.json": (110, 398, False),
}
DATABASES = {
    "formats/MUTAG.zip": (188, 3371, 3721),
    "tu/PTC_MR.zip": (344, 4915, 5054),
    "tu/NCI1.zip": (4110, 122747, 132753),
    "tu/AIDS.zip": (2000, 31385, 32390),
    "tu/ENZYMES.zip": (600, 19580, 37282),
    "tu/IMDB-BINARY.zip": (1000, 19773, 96531),
    "tu/REDDIT-BINARY.zip": (2000, 859254, 995508),
    "molecules/Chemical_340": (340, 9189, 9317),
    "ged/iam-aids-train.zip": (250, 3880, 3991),
}


@pytest.mark.parametrize("name", NETWORKS)
def test_networks(data, name):
    graph = nm.io.read(data / name)
    assert (graph.n_nodes, graph.n_edges, graph.directed) == NETWORKS[name]


@pytest.mark.parametrize("name", DATABASES)
def test_databases(data, name):
    db = nm.io.read(data / name)
    assert (len(db), db.graph.n_nodes, db.graph.n_edges) == DATABASES[name]


def test_early_and_dynamic_gexf(data):
    worm = nm.read_graph(data / "formats/celegans.gexf")
    assert (worm.n_nodes, worm.edges["count"].sum()) == (306, 2359)
    code = nm.read_graph(data / "formats/photoviz-dynamic.gexf", weight="count")
    assert (code.n_nodes, code.weights.sum()) == (394 - 1, 623)  # one node is listed twice


@pytest.mark.parametrize(
    ("name", "shape", "n_edges", "n_classes"),
    [("cora", (2708, 1433), 5278, 7), ("citeseer", (3327, 3703), 4552, 6)],
)
def test_citations(data, name, shape, n_edges, n_classes):
    folder = data / "networks"
    graph = nm.read_graph(folder / f"{name}.cites", nodes=folder / f"{name}.content.gz")
    assert (graph.node_features.shape, graph.simple().n_edges) == (shape, n_edges)
    assert graph.nodes["class"].nunique() == n_classes


def test_molecules(data):
    with pytest.warns(UserWarning):
        db = nm.read_database(data / "molecules/BBBP.csv", "p_np")
    assert len(db) + len(db.rejected) == 2050 and 61 in db.rejected["line"].tolist()
    assert db.targets.sum() + db.rejected["p_np"].sum() == 1567
    assert len(nm.read_database(data / "molecules/delaney-processed.csv")) == 1128
    db = nm.read_database(data / "molecules/solubility.test.sdf", "SOL_classification")
    assert (len(db), len(set(db.targets))) == (257, 3)
    assert nm.as_database(db.table["smiles"]).edge_counts.tolist() == db.edge_counts.tolist()
