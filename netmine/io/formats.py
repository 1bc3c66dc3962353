"""The formats, and how a file's name, or else its first lines, tell which one it has."""

import re
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from netmine.core.errors import check_choice
from netmine.io.source import Source
from netmine.io.tables.sheet import WORKBOOKS


class Format(NamedTuple):
    reader: str  # imported when it is first needed
    suffixes: tuple[str, ...] = ()
    start: str | None = None  # a pattern that only this format's files begin with
    options: str = ""  # those that only this format takes

    @property
    def holds_database(self) -> bool:
        return self.reader.startswith("databases")

    @property
    def module(self) -> Any:
        return import_module(f"netmine.io.{self.reader.partition(':')[0]}")

    @property
    def read(self) -> Callable[..., Any]:
        return getattr(self.module, self.reader.partition(":")[2] or "read")


_TABLE = "header decimal sheet endpoints"
_MOLECULES = "decimal target largest_fragment"
_XML = r"(?s)\s*<.{0,2000}?"
FORMATS = {
    "edgelist": Format("networks.tabular", (".edges", ".edgelist", ".el"), options=_TABLE),
    "matrix": Format("networks.tabular", options="decimal sheet"),
    "linqs": Format("networks.linqs", (".cites",), options="header"),
    "graphml": Format("networks.graphml", (".graphml",), _XML + "graphml"),
    "gexf": Format("networks.gexf", (".gexf",), _XML + "gexf"),
    "gxl": Format("networks.gxl", (".gxl",), _XML + "<gxl"),
    "gml": Format("networks.gml", (".gml",), r"\s*((Creator|Version|#).*+\s++)*+graph\s*\["),
    "pajek": Format("networks.pajek", (".net", ".paj"), r"(?i)\s*(%.*+\s++)*+\*(vertices|network)"),
    "mtx": Format("networks.matrix_market", (".mtx",), r"%%MatrixMarket"),
    "metis": Format("networks.metis", (".graph", ".mgraph", ".metis", ".chaco")),
    "json": Format("networks.node_link", (".json", ".cyjs"), r'\s*\{\s*"'),
    "jsonl": Format("networks.node_link:read_lines", (".jsonl", ".ndjson")),
    "smiles": Format("databases.smiles:read_table", options=f"{_MOLECULES} smiles header sheet"),
    "smi": Format(
        "databases.smiles:read_smi",
        (".smi", ".smiles", ".ism"),
        options=f"{_MOLECULES} smiles header",
    ),
    "sdf": Format(
        "databases.sdf", (".sdf", ".sd", ".mol"), r"(.*\n+){1,3}[ \d]{6}.*V[23]000", _MOLECULES
    ),
    "gspan": Format(
        "databases.gspan", (".gspan", ".lg"), r"\s*([#%].*+\s++)*+t[ \t]+#", "directed target"
    ),
}
TABLES = (".csv", ".tsv", ".tab", *WORKBOOKS)
# Other programs' formats, many of which would pass for an edge list.
FOREIGN = (
    *(".adjlist", ".col", ".dimacs", ".dl", ".dot", ".gdf", ".gr", ".gv", ".lgl", ".sif", ".tgf"),
    *(".vna", ".mol2", ".pdb", ".xyz", ".dta", ".mat", ".npy", ".npz", ".parquet", ".pkl"),
    *(".rdata", ".rds", ".sav"),
)
FOLDERS = ("tu", "cxl")


def named_by(suffix: str) -> str | None:
    return next((name for name, entry in FORMATS.items() if suffix in entry.suffixes), None)


def format_of(source: Source, asked: str | None) -> str | None:
    """Return the name of a file's format, or None for a table that may hold anything."""
    if asked is not None:
        return check_choice("format", asked, FORMATS)
    name = named_by(source.suffix)
    if name not in (None, "metis") or source.suffix in TABLES:  # gSpan's files are .graph too
        return name
    head = source.head()
    begun = (name for name, entry in FORMATS.items() if entry.start and re.match(entry.start, head))
    return next(begun, name)
