"""The transformer over frequent subgraphs, and the files and commands for features."""

import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import netmine as nm
from netmine.features import FrequentSubgraphs, read_features, selection, write_features


@pytest.fixture(scope="module")
def molecules():
    return nm.datasets.load("MUTAG")


@pytest.mark.parametrize("method", ["all", "diverse", "discriminative"])
def test_training_vectors_equal_those_of_a_search(molecules, method):
    words = FrequentSubgraphs(0.3, k=20, method=method, max_edges=5)
    vectors = words.fit_transform(molecules)
    assert (vectors != words.transform(molecules)).nnz == 0
    assert vectors.shape[1] == len(set(words.get_feature_names_out()))
    if method != "all":
        assert np.unique(vectors.toarray(), axis=1).shape == vectors.shape


def test_picks_equal_the_plain_greedy_rule():
    random = np.random.default_rng(0)
    presence = random.random((150, 60)) < random.uniform(0.1, 0.9, 60)
    merits, squared = random.random(60), np.corrcoef(presence.T) ** 2
    expected = []
    for _ in range(25):
        expected.append(np.argmax(merits * (1 - squared[expected].max(axis=0, initial=0))))
    assert selection.pick(sparse.csc_array(presence), merits, 25, False).tolist() == expected


@pytest.mark.parametrize("targets", [[0, 1, 1], ["a", "b", None], [0.5, 2.0, np.nan]])
def test_merit_is_the_squared_correlation(targets):
    random = np.random.default_rng(0)
    presence, codes = random.random((90, 5)) < 0.4, random.integers(3, size=90)
    y = pd.Series(targets).to_numpy()[codes]
    known = ~pd.isna(y)
    expected = np.corrcoef(codes[known] > 0, presence[known].T)[0, 1:] ** 2
    assert selection.explained_variance(sparse.csc_array(presence), y) == pytest.approx(expected)


def test_targets_guide_the_choice():
    graphs, y = ["CCN", "CCCN", "CCO", "CCCO", "CCCS", "CCS"], [0, 0, 0, 0, 1, 1]
    assert FrequentSubgraphs(2, k=1).fit(graphs).get_feature_names_out().tolist() == ["CCC"]
    assert FrequentSubgraphs(2, k=1).fit(graphs, y).get_feature_names_out().tolist() == ["CS"]


def test_unseen_labels_match_nothing_and_misuse_is_clear(molecules):
    words = FrequentSubgraphs(1).fit(["CO", "CC"])
    assert words.transform(["NN", "OC"]).sum(axis=1).tolist() == [0, 1]
    assert words.transform([]).shape == (0, 2)
    with pytest.raises(nm.InputError, match="labels cannot be compared"):
        words.transform([nm.Graph.from_edges([(0, 1)])])
    with pytest.raises(nm.InputError, match="need targets"):
        FrequentSubgraphs(method="discriminative").fit(["CO"])
    with pytest.raises(nm.InputError, match="Lower min_support"):
        FrequentSubgraphs(2).fit(["CO", "CC"])


def test_the_default_size_shrinks_around_hubs(molecules):
    network = nm.as_graph(nx.barabasi_albert_graph(2000, 2, seed=0))
    assert FrequentSubgraphs().fit(molecules).max_edges_ == 8
    assert FrequentSubgraphs().fit([network]).max_edges_ == 3


def test_in_a_pipeline_and_in_the_classifier(molecules):
    words = FrequentSubgraphs(0.2, k=40, max_edges=5, counts=True)
    pipeline = make_pipeline(words, LogisticRegression(max_iter=2000))
    for model in (pipeline, nm.learn.GraphClassifier(nm.kernels.VectorKernel(words))):
        assert nm.learn.evaluate(molecules, model, folds=3).scores["accuracy"].mean() > 0.75


def test_named_features_read_back_equal(tmp_path):
    path, matrix = tmp_path / "f.npz", sparse.csr_array([[0, 1.5], [2, 0]])
    write_features(matrix, ["é", "=1"], path)
    read, names = read_features(path)
    assert (read != matrix).nnz == (sparse.load_npz(path) != matrix).nnz == 0
    assert names == ["é", "=1"]
    with pytest.raises(nm.InputError, match="2 columns, but 1 names"):
        write_features(matrix, ["a"], path)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(nm.InputError, match="not a whole file"):
        read_features(path)


def test_mine_command(cli, tmp_path):
    source = tmp_path / "m.csv"
    source.write_text("smiles\nCCO\nnot-a-molecule\nCCN\nOCCO\n")
    for support in ("2", "0.5", "50%"):
        result = json.loads(cli("mine", source, "--min-support", support, "--json").stdout)
        assert [row["pattern"] for row in result["patterns"]] == ["CC", "CO", "CCO"]
    cli(
        "mine",
        source,
        "--min-support",
        2,
        "--kind",
        "maximal",
        "--holders",
        "-o",
        tmp_path / "p.csv",
    )
    table = pd.read_csv(tmp_path / "p.csv")
    assert table[["pattern", "graphs", "lines"]].to_numpy().tolist() == [["CCO", "0 2", "2 5"]]
    for wrong in (["--min-support", "often"], ["--min-support", "2", "--max-patterns", "1"]):
        assert cli("mine", source, *wrong).exit_code == 2


def test_features_command(cli, tmp_path):
    source = tmp_path / "m.csv"
    source.write_text("smiles,y\nCCO,1\nnot-a-molecule,0\nOCCO,0\n")
    cli("features", source, "--names", "wiener, hosoya", "--target", "y", "-o", tmp_path / "d.csv")
    table = pd.read_csv(tmp_path / "d.csv")[["line", "target", "wiener", "hosoya"]]
    assert table.to_numpy().tolist() == [[2, 1, 4, 3], [4, 0, 10, 5]]

    cli("features", source, "--kernel", "wl", "--n-iter", 0, "-o", tmp_path / "wl.npz")
    matrix, names = read_features(tmp_path / "wl.npz")
    assert (matrix.toarray().tolist(), names) == ([[2, 1], [2, 2]], ["0:C", "0:O"])
    assert pd.read_csv(tmp_path / "wl.rows.csv")["line"].tolist() == [2, 4]

    test = tmp_path / "t.csv"
    test.write_text("smiles\nOCN\n")
    result = cli("features", source, "--subgraphs", "--counts", "--test", test, "--json")
    row = json.loads(result.stdout)["rows"][0]
    assert (row["CO"], row["CC"]) == (1, 0)
    for wrong in (["--kernel", "wwl"], ["--kernel", "wl", "--subgraphs"], ["--counts"]):
        assert cli("features", source, *wrong).exit_code == 2
