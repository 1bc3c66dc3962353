"""The data argument of a command, with the options for reading it."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import netmine as nm
from netmine.cli.output import note


@dataclass(frozen=True)
class _Input:
    data: Annotated[str, Argument(help="A file, a folder, or the name of a dataset.")]
    format: Annotated[str | None, Option(help="File format, if the name does not tell.")] = None
    encoding: Annotated[str | None, Option(help="Text encoding.  [default: UTF-8]")] = None
    header: Annotated[
        bool | None, Option("--header/--no-header", help="Whether a table has column names.")
    ] = None

    def _load(self, reader: Any, source: str | None, wanted: type | None, **changes: Any) -> Any:
        source = self.data if source is None else source
        options = {field.name: getattr(self, field.name) for field in fields(self)[1:]} | changes
        if Path(source).exists():
            data = reader(source, **{k: v for k, v in options.items() if v is not None})
        else:
            data = nm.datasets.load(source)
        if wanted is not None and not isinstance(data, wanted):
            needed = "one network" if wanted is nm.Graph else "a database of graphs"
            raise nm.InputError(f"this command needs {needed}.", file=source)
        for text in data.notes:
            note(text)
        return data


@dataclass(frozen=True)
class NetworkInput(_Input):
    nodes: Annotated[Path | None, Option(help="A table with a row for each node.")] = None
    directed: Annotated[
        bool | None, Option("--directed/--undirected", help="Override the file's direction.")
    ] = None
    weight: Annotated[str | None, Option(help="The column of edge weights.")] = None
    time: Annotated[str | None, Option(help="The column of edge times.")] = None
    node_label: Annotated[str | None, Option(help="The column of labels to compare.")] = None

    def load(self, source: str | None = None, **changes: Any) -> Any:
        """Read the data argument, or another source with the same options, and print its notes."""
        return self._load(nm.read_graph, source, nm.Graph, **changes)


@dataclass(frozen=True)
class DatabaseInput(_Input):
    target: Annotated[str | None, Option(help="The column of classes or values.")] = None
    smiles: Annotated[str | None, Option(help="The column of SMILES.")] = None

    def load(self, source: str | None = None, **changes: Any) -> Any:
        """Read the data argument, or another source with the same options, and print its notes."""
        return self._load(nm.read_database, source, nm.GraphDatabase, **changes)


@dataclass(frozen=True)
class AnyInput(NetworkInput, DatabaseInput):
    def load(self, source: str | None = None, **changes: Any) -> Any:
        """Read a network or a database, whichever the source holds."""
        return self._load(nm.io.read, source, None, **changes)
