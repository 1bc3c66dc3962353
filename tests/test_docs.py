"""What the manual names exists, and what it calls equal is equal."""

import re
import warnings
from functools import reduce
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from typer.main import get_command

import netmine as nm
from netmine.cli.app import build_app

ROOT = Path(__file__).parent.parent
PAGES = {
    path.name: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
}
OPTION = r"(?<![\w-])(?:--[a-z][\w-]*|-[a-z]\b)"
OF_OTHER_PROGRAMS = {"--dashboard-address", "--host", "--no-deps", "--suite", "--write"}


@pytest.fixture(scope="module")
def options():
    """The options of each command."""
    return {
        name: {"--help", "-h"}.union(*(p.opts + p.secondary_opts for p in command.params))
        for name, command in get_command(build_app()).commands.items()
    }


def code_in(page):
    """Return the lines of a page's shell blocks, and its inline code."""
    blocks = re.findall(r"^```(?:console|sh|bash)\n(.*?)^```", PAGES[page], re.M | re.S)
    prose = re.sub(r"^```.*?^```", "", PAGES[page], flags=re.M | re.S)
    return "".join(blocks).replace("\\\n", " ").splitlines(), re.findall(r"`([^`]+)`", prose)


@pytest.mark.parametrize("page", PAGES)
def test_commands_and_options_exist(page, options):
    lines, spans = code_in(page)
    for code in lines + spans:
        if call := re.match(r"(?:\$ )?(?:\S*/)?netmine ([a-z]+)\b([^|#]*)", code):
            assert call[1] in options, code
            assert set(re.findall(OPTION, call[2])) <= options[call[1]], code
    known = OF_OTHER_PROGRAMS.union({"--version"}, *options.values())
    for code in spans:
        command = code.split(" ")[0]
        if command in options or command.startswith("--"):
            assert set(re.findall(OPTION, code)) <= options.get(command, known), code


def test_every_command_is_listed(options):
    assert set(re.findall(r"^\| `netmine (\w+)", PAGES["commands.md"], re.M)) == set(options)


@pytest.mark.parametrize("page", PAGES)
def test_python_names_exist(page):
    for name in re.findall(r"(?<![\w.])nm((?:\.\w+)+)", PAGES[page]):
        assert reduce(getattr, name[1:].split("."), nm) is not None


def equivalents(heading):
    """Return the pairs of calls in the migration table that starts with this heading."""
    table = PAGES["migrating.md"].partition(f"| `{heading}` |")[2].partition("\n\n")[0]
    pairs = re.findall(r"^\| `(.+)` \| `(.+)` \|$", table, re.M)
    assert len(pairs) == table.count("\n") - 1 > 0
    return pairs


@pytest.mark.parametrize(("theirs", "ours"), equivalents("grakel."))
def test_grakel_equivalents(theirs, ours):
    graphs = []
    for graph in nm.datasets.load("MUTAG")[:6]:
        bonds = {(a, b): label for a, b, label in graph.edges.itertuples(index=False)}
        bonds |= {(b, a): label for (a, b), label in bonds.items()}
        graphs.append([graph.adjacency().toarray(), dict(enumerate(graph.node_labels)), bonds])
    with warnings.catch_warnings(action="ignore"):
        expected = eval(f"grakel.{theirs}", {"grakel": pytest.importorskip("grakel")})
        expected = expected.fit_transform(graphs)
    kernel = eval(f"nm.kernels.{ours}").set_params(normalize=False)
    np.testing.assert_allclose(kernel.fit_transform(graphs), expected, rtol=1e-6)


@pytest.mark.parametrize(("theirs", "ours"), equivalents("nx."))
def test_networkx_equivalents(theirs, ours):
    names = {"nx": nx, "nm": nm, "G": nx.karate_club_graph()}
    expected, found = eval(f"nx.{theirs}", names), eval(f"nm.{ours}", names)
    if isinstance(expected, dict):
        found = found.to_dict()
    assert found == pytest.approx(expected, abs=1e-4)
