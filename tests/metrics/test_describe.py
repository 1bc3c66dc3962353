import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import netmine as nm
from netmine import metrics
from netmine.metrics import ranking, summary


def test_karate_agrees_with_networkx():
    club = nx.karate_club_graph()
    found = metrics.describe(club)
    expected = {
        "n_nodes": 34,
        "n_edges": 78,
        "n_triangles": 45,
        "max_degree": 17,
        "max_core": 4,
        "density": nx.density(club),
        "diameter": nx.diameter(club),
        "average_path_length": nx.average_shortest_path_length(club),
        "average_clustering": nx.average_clustering(club),
        "degree_assortativity": nx.degree_assortativity_coefficient(club),
        "small_world_sigma": metrics.small_world(club).sigma,
    }
    assert {name: getattr(found, name) for name in expected} == pytest.approx(expected)
    assert found.homophily["club"].share_alike == pytest.approx(67 / 78)
    assert found.exact
    assert found.table.set_index("measure")["value"]["average path length"] == "2.408"


def test_a_directed_network():
    found = metrics.describe(nx.DiGraph([(0, 1), (1, 0), (1, 2), (3, 3)]))
    assert (found.n_components, found.n_strong_components, found.n_self_loops) == (2, 3, 1)
    assert (found.reciprocity, found.connected_share, found.density) == (2 / 3, 4 / 12, 3 / 12)


def test_it_says_so_where_it_samples(monkeypatch):
    graph = nx.cycle_graph(2000)
    monkeypatch.setattr(summary, "_SECONDS", 1e-3)
    found = metrics.describe(graph)
    assert not found.exact
    assert abs(found.average_path_length - 2000**2 / 4 / 1999) < 3 * found.path_length_error
    assert found.diameter <= 1000 <= found.diameter_upper
    assert "sampled from 64 nodes" in repr(found)


def test_a_database():
    found = metrics.describe(nm.datasets.load("MUTAG"))
    assert (found.n_graphs, found.n_nodes, found.n_edges) == (188, 3371, 3721)
    assert (found.n_node_labels, found.n_edge_labels, found.classes) == (7, 4, {1: 125, -1: 63})
    assert (found.node_labels.sum(), found.edge_labels.sum()) == (3371, 3721)


def test_a_database_with_amounts_gaps_and_salts():
    found = metrics.describe(nm.as_database(["CCO", "[Na+].[Cl-]", "C"], [0.5, np.nan, 2.0]))
    assert (found.n_disconnected_graphs, found.n_missing_targets, found.classes) == (1, 1, None)
    assert found.targets == {"min": 0.5, "median": 1.25, "mean": 1.25, "max": 2}
    assert metrics.describe([]).n_graphs == 0


def test_the_describe_command(cli):
    assert "average path length" in cli("describe", "karate").stdout
    assert json.loads(cli("describe", "karate", "--json").stdout)["n_triangles"] == 45
    assert json.loads(cli("describe", "MUTAG", "--json").stdout)["classes"] == {"1": 125, "-1": 63}
    assert "standard error" in cli("describe", "karate", "--samples", 10).stderr
    wrong = cli("describe", "karate", "--homophily", "age")
    assert wrong.exit_code == 2
    assert "club" in wrong.stderr


def test_the_describe_command_on_growth(cli, tmp_path):
    (tmp_path / "mail.csv").write_text("source,target,day\na,b,1\nb,c,2\nc,d,3\na,c,4\n")
    result = cli("describe", tmp_path / "mail.csv", "--time", "day", "--growth", "--json")
    found = json.loads(result.stdout)
    assert found["closing_share"] == 0.25
    assert [row["diameter"] for row in found["snapshots"]] == [1, 2, 3, 2]


def test_the_rank_command(cli, tmp_path):
    every = ",".join(ranking._MEASURES)
    assert cli("rank", "karate", "--by", every, "-o", tmp_path / "all.csv").exit_code == 0
    table = pd.read_csv(tmp_path / "all.csv", index_col="node")
    expected = nx.pagerank(nm.datasets.load("karate").to_networkx(), tol=1e-12, max_iter=999)
    assert table["pagerank"].to_dict() == pytest.approx(expected, abs=1e-8)
    assert table["pagerank"].is_monotonic_decreasing
    near = cli("rank", "karate", "--personalize", 16, "-k", 1, "--json")
    assert [row["node"] for row in json.loads(near.stdout)["nodes"]] == [16]


def test_the_help_names_every_measure(cli):
    text = cli("rank", "--help").stdout
    assert all(name in text and name in metrics.rank.__doc__ for name in ranking._MEASURES)


@pytest.mark.parametrize(
    "words", [["--by", "fame"], ["--length", "weight"], ["--personalize", "nobody"], ["-k", 0]]
)
def test_bad_rank_options_exit_with_a_message(cli, words):
    result = cli("rank", "karate", *words)
    assert result.exit_code == 2
    assert "Error" in result.stderr
