import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

import netmine as nm


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A local server with one dataset, TOY, and a page that is no archive."""
    served = tmp_path / "served"
    (served / "TOY").mkdir(parents=True)
    for file in (Path(__file__).parents[1] / "datasets" / "MUTAG").glob("MUTAG_*"):
        shutil.copy(file, served / "TOY" / file.name.replace("MUTAG", "TOY"))
    shutil.make_archive(served / "TOY", "zip", served, "TOY")
    (served / "PAGE.zip").write_text("<html>Please log in</html>")
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("NETMINE_TU_URL", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("NETMINE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield served
    server.shutdown()
    server.server_close()


def test_bundled_sizes_are_the_published_ones():
    molecules = nm.datasets.load("MUTAG")
    assert (len(molecules), molecules.graph.n_nodes, molecules.graph.n_edges) == (188, 3371, 3721)
    assert (molecules.targets == 1).sum() == 125
    networks = [nm.datasets.load(name) for name in nm.datasets.BUNDLED[1:]]
    assert [(g.n_nodes, g.n_edges) for g in networks] == [(34, 78), (77, 254), (15, 20), (32, 89)]


def test_a_download_is_kept(mirror):
    assert len(nm.datasets.load("TOY")) == 188
    (mirror / "TOY.zip").unlink()
    assert len(nm.datasets.load("TOY")) == 188


@pytest.mark.parametrize("name", ["ABSENT", "PAGE", "../TOY"])
def test_a_failed_download_leaves_nothing(mirror, tmp_path, name):
    with pytest.raises(nm.InputError, match="MUTAG"):
        nm.datasets.load(name)
    assert not list((tmp_path / "cache").glob("*"))


def test_a_command_downloads_only_when_told(mirror, cli, tmp_path):
    assert "tu:TOY" in cli("describe", "TOY").stderr
    assert not (tmp_path / "cache").exists()
    assert "188" in cli("describe", "tu:TOY").stdout
