"""Read a file in whichever format it has."""

from typing import Any

from netmine.core import GraphDatabase
from netmine.io.databases import tu
from netmine.io.options import Options
from netmine.io.source import opened


def read_database(path: Any, **options: Any) -> GraphDatabase:
    """Read a TU dataset from a folder or a zip archive."""
    with opened(path, options.get("encoding")) as files:
        assert isinstance(files, dict)
        return tu.read(files, Options(**options), path)
