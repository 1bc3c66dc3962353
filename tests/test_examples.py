"""Each script in examples/ runs, and its answers are sensible."""

import runpy
import sys
import tempfile
from pathlib import Path

import pandas as pd
import pytest
from matplotlib import pyplot

import netmine as nm

EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run an example in an empty folder, which must stay empty, and return its variables."""
    for name in ("start", "temporary"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "start")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))

    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        return runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")

    yield run
    pyplot.close("all")
    assert not list((tmp_path / "start").iterdir())


def test_every_example_is_tested_and_in_the_manual():
    manual = (EXAMPLES.parent / "docs" / "index.md").read_text(encoding="utf-8")
    for script in EXAMPLES.glob("*.py"):
        assert f"test_{script.stem}" in globals()
        assert script.name in manual


def test_social_network(run, tmp_path):
    run("social_network", tmp_path / "named")
    people = pd.read_csv(tmp_path / "named" / "people.csv", index_col="Id")
    assert people.index[:2].tolist() == [0, 33]  # the instructor and the president
    truth = nm.datasets.load("karate").nodes["club"]
    guessed = people.loc[people["club"].isna(), "likely_club"]
    assert (guessed == truth[guessed.index]).mean() > 0.8
    assert "The karate club" in (tmp_path / "named" / "report.html").read_text(encoding="utf-8")


def test_molecule_model(run, tmp_path):
    with pytest.warns(UserWarning, match="1 of 109 rows"):
        found = run("molecule_model")
    assert found["predictions"]["prediction"].tolist()[:2] == [1, 0]
    assert found["predictions"]["unfamiliar"].tolist() == [False, False, True]
    assert found["reasons"]["fragment"].str.contains(r"N\+|O-").all()
    assert found["folder"].parent == tmp_path / "temporary"
    assert (found["folder"] / "explanation.png").stat().st_size


def test_kernel_matrices(run):
    found = run("kernel_matrices")
    test = found["test"]
    majority = (test.targets == 1).mean()
    assert found["svm"].score(found["kernel"].transform(test), test.targets) > majority
    assert found["search"].score(test, test.targets) > majority
    assert found["process"].score(test, test.targets) > majority


def test_graph_features(run):
    found = run("graph_features")
    molecules = found["molecules"]
    assert found["tree"].score(molecules, molecules.targets) > 0.85
    assert found["accuracy"] > (molecules.targets == 1).mean()
    assert found["clusters"].max() >= 1
    assert found["oddness"].dropna().shape == (len(molecules), 3)


def test_readme_picture(run):
    found = run("readme_picture")
    assert found["model"].predict([found["first"]]) == [1]
    assert (found["folder"] / "picture.png").stat().st_size
