"""Find a dataset by name."""

import os
import re
import zipfile
from pathlib import Path
from typing import Any

from netmine.core import Graph, GraphDatabase, InputError, as_graph
from netmine.core.errors import some
from netmine.io import read_database

_TU_URL = "https://www.chrsmrrs.com/graphkerneldatasets"
_NETWORKS = {
    "karate": "karate_club_graph",
    "les_miserables": "les_miserables_graph",
    "florentine": "florentine_families_graph",
    "davis": "davis_southern_women_graph",
}
BUNDLED = ("MUTAG", *_NETWORKS)
"""The datasets that need no download."""


def load(
    name: str, *, cache: str | os.PathLike[str] | None = None, url: str | None = None
) -> Graph | GraphDatabase:
    """Return a bundled dataset, or download one of the TU collection by its exact name.

    Bundled are the molecules `MUTAG` and networkx's social networks `karate`, `les_miserables`,
    `florentine` and `davis`. A download is kept in `cache`: by default `$NETMINE_CACHE`, or the
    user's cache folder. `url`, or `$NETMINE_TU_URL`, names a mirror that serves `NAME.zip`.

    >>> load("karate")
    <Graph: 34 nodes, 78 edges, undirected, weighted>
    """
    if name.lower() in _NETWORKS:
        import networkx as nx

        return as_graph(getattr(nx, _NETWORKS[name.lower()])())
    if name.upper() == "MUTAG":
        return read_database(_bundled_folder() / "MUTAG")
    if not re.fullmatch(r"\w[\w-]*", name):
        raise InputError(f"{name!r} is not the name of a dataset. Bundled: {some(BUNDLED)}.")
    return read_database(_downloaded(name, cache, url or os.environ.get("NETMINE_TU_URL", _TU_URL)))


def _bundled_folder() -> Path:
    in_wheel = Path(__file__).with_name("bundled")
    return in_wheel if in_wheel.is_dir() else Path(__file__).parents[2] / "datasets"


def _downloaded(name: str, cache: str | os.PathLike[str] | None, url: str) -> str:
    import pooch

    def fetch_archive(address: str, file: str, _pooch: Any) -> None:
        pooch.HTTPDownloader(timeout=30)(address, file, None)
        if not zipfile.is_zipfile(file):  # such as a login page, which must not be cached
            raise OSError("the answer is not a zip archive")

    folder = cache or os.environ.get("NETMINE_CACHE") or pooch.os_cache("netmine")
    store = pooch.create(folder, url.rstrip("/") + "/", registry={f"{name}.zip": None})
    try:
        return store.fetch(f"{name}.zip", downloader=fetch_archive)
    except OSError as error:
        raise InputError(
            f"{name!r} is no file and no bundled dataset ({some(BUNDLED)}), and it could not be "
            f"downloaded as a TU dataset, whose names are case-sensitive: {error}"
        ) from None
