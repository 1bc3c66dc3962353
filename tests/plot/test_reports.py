import os
import re
import shutil
import subprocess

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import netmine as nm

NAMES = ["<script>console.error(1)</script>", "=1+1", '"><img src=x>', "</script><b>", r"$\no$"]
HOVER = """<script>addEventListener("load", () => {
  const box = image.getBoundingClientRect();
  image.dispatchEvent(new PointerEvent("pointermove", {
    clientX: box.left + nodes.x[0] * box.width / 1e4,
    clientY: box.top + nodes.y[0] * box.height / 1e4}));
});</script>"""


@pytest.fixture(scope="module")
def network_page(tmp_path_factory):
    graph = nx.relabel_nodes(
        nx.karate_club_graph(), dict(zip([33, 0, 1, 2, 3], NAMES, strict=True))
    )
    return nm.plot.report(graph, tmp_path_factory.mktemp("report") / "n.html", title=NAMES[2])


@pytest.fixture(scope="module")
def molecule_page(tmp_path_factory):
    smiles = [body + "C" * n for body in ("OCO", "c1ccncc1") for n in range(8)]
    table = {
        "smiles": [*smiles, NAMES[3]],
        "name": (NAMES * 4)[:17],
        "y": [NAMES[0]] * 8 + ["b"] * 9,
    }
    with pytest.warns(UserWarning, match="gave no molecule"):
        database = nm.read_database(pd.DataFrame(table), "y")
    return nm.plot.report(database, tmp_path_factory.mktemp("report") / "m.html")


def in_browser(page, folder):
    """Return the page's DOM once loaded, and its console messages."""
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if browser is None:
        pytest.skip("Chromium is not installed")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync enable-logging=stderr dump-dom"
    flags += " no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    words = [browser, *(f"--{flag}" for flag in flags.split()), f"--user-data-dir={folder}/profile"]
    done = subprocess.run([*words, page.as_uri()], capture_output=True, text=True, timeout=120)
    return done.stdout, re.findall(r"CONSOLE.*", done.stderr)


@pytest.mark.parametrize("name", ["network_page", "molecule_page"])
def test_a_page_is_one_file_in_which_text_stays_text(name, request, tmp_path):
    page = request.getfixturevalue(name)
    html = page.read_text(encoding="utf-8")
    assert all(link.startswith("data:") for link in re.findall(r'(?:src|href)="([^"]*)', html))
    assert "&lt;script&gt;console.error(1)" in html
    assert not any(name in html for name in (NAMES[0], NAMES[2], NAMES[3]))
    # The page's policy forbids every request, so an attempt would show in the console.
    dom, console = in_browser(page, tmp_path)
    assert "Methods" in dom
    assert console == []


def test_hovering_names_a_node(network_page, tmp_path):
    probe = tmp_path / "probe.html"
    html = network_page.read_text(encoding="utf-8")
    probe.write_text(html + HOVER + "<script>console.error('heard')</script>", encoding="utf-8")
    dom, console = in_browser(probe, tmp_path)
    assert re.search(
        r'id="tip"[^>]*>&lt;script&gt;console.error\(1\)&lt;/script&gt;\ndegree 17', dom
    )
    assert len(console) == 1


def test_the_content(network_page, molecule_page):
    assert "34 nodes and 78 edges" in network_page.read_text(encoding="utf-8")
    html = molecule_page.read_text(encoding="utf-8")
    for part in (
        "Rejected rows",
        "cannot be parsed",
        "roc_auc",
        "fragments that matter",
        "Unusual",
    ):
        assert part in html


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (nm.Graph.from_edges([], 1), "1 nodes"),
        (nm.Graph.from_edges([(0, 1), (1, 2)], 4, True, weights=[-1, 2], times=[1, 2]), "negative"),
        (["C", "CC", "CCO"], "No model was fitted"),
        (nm.as_database(["C" * n for n in range(1, 16)], np.arange(15) / 2), "rmse"),
        (nm.as_database([nx.path_graph(n) for n in range(18)], np.arange(18) // 6), "class 2"),
    ],
    ids=["one node", "signed and timed", "no targets", "values", "three classes"],
)
def test_odd_data(data, expected, tmp_path):
    assert expected in nm.plot.report(data, tmp_path / "r.html").read_text(encoding="utf-8")


def test_command(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("report", "florentine").exit_code == 0
    assert "Medici" in (tmp_path / "florentine-report.html").read_text(encoding="utf-8")
    assert cli("report", "florentine", "-o", "edges.csv").exit_code == 2
