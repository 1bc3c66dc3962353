"""Gather a report's content, and fill its template."""

import os
from pathlib import Path
from typing import Any

import jinja2

from netmine import __version__
from netmine.core import DatabaseLike, GraphLike, InputError, as_database, as_graph
from netmine.core.convert import is_one_graph
from netmine.io.atomic import replacing
from netmine.plot.reports.database import database_content
from netmine.plot.reports.network import network_content
from netmine.plot.reports.parts import cell


def report(
    data: GraphLike | DatabaseLike,
    path: str | os.PathLike[str],
    *,
    title: str | None = None,
    random_state: int = 0,
    n_jobs: int | None = None,
) -> Path:
    """Write a report on a network or a database, as one HTML file that works offline.

    The file shows the data: every node's name, or some molecules and the rejected rows.
    """
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError("a report is an .html file.", file=path)
    with replacing(path) as temporary:
        if is_one_graph(data):
            kind, content = "network", network_content(as_graph(data), random_state, n_jobs)
        else:
            kind, content = "database", database_content(as_database(data), random_state, n_jobs)
        facts = {"title": title or f"A {kind}", "version": __version__, "seed": random_state}
        temporary.write_text(_template(kind).render(content | facts), encoding="utf-8")
    return Path(path)


def _template(kind: str) -> Any:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("netmine.plot.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    pages.filters["cell"] = cell
    return pages.get_template(f"{kind}.html")
