"""What all commands share."""

import json

import pandas as pd
import pytest

EDGES = "source,target\nAnn,Bob\nBob,Eve\n"
ASSAY = "smiles,active\nCCO,0\nCCCO,0\nc1ccccc1,1\nCc1ccccc1,1\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "e.csv").write_text(EDGES)
    (tmp_path / "a.csv").write_text(ASSAY)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("rank e.csv -o ./e.csv", "would replace"),
        ("convert e.csv e.csv", "would replace"),
        ("classify a.csv --target active --save a.csv", "would replace"),
        ("describe a.csv --rejected x.csv -o x.csv", "would replace"),
        ("rank e.csv -o r.gexf", "Use .csv"),
        ("rank a.csv", "table of molecules"),
        ("rank e.csv --jobs 0 --by closeness", "--jobs must be"),
        ("rank e.csv --by fame", "--by must be"),
        ("classify a.csv", "with --target: 'active'"),
    ],
)
def test_a_mistake_is_named_and_loses_nothing(cli, words, message, tmp_path):
    done = cli(*words.split())
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr
    assert {file.read_text() for file in tmp_path.iterdir()} == {EDGES, ASSAY}


def test_a_test_matrix_comes_with_its_targets(cli):
    assert cli(*"kernel a.csv --test a.csv --target active -o K.npy".split()).exit_code == 0  # noqa: SIM905
    assert pd.read_csv("K.rows.csv")["target"].tolist() == [0, 0, 1, 1]


def test_predict_takes_typed_smiles(cli):
    cli("classify", "a.csv", "--target", "active", "--folds", 2, "--save", "m.nm")
    assert (
        json.loads(cli("predict", "m.nm", "CCCCO", "--json").stdout)["rows"][0]["prediction"] == 0
    )
