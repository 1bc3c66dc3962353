"""The data argument of a command, with the options for reading it."""

import os
import re
import warnings
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any, NoReturn

from typer import Argument, Option

import netmine as nm
from netmine.cli.output import note
from netmine.cli.wording import in_command_words

_DOWNLOAD = "tu:"
_ROLES = ("weight", "time", "node_label", "edge_label", "target")
_ON_DATASETS = {"directed", "weight", "node_label", "edge_label", "target"}


@dataclass(frozen=True)
class _Input:
    data: Annotated[str, Argument(help="A file, a folder, a bundled dataset, or tu:NAME.")]
    format: Annotated[str | None, Option(help="File format, if the name does not tell.")] = None
    encoding: Annotated[str | None, Option(help="Text encoding.  [default: UTF-8]")] = None
    header: Annotated[
        bool | None, Option("--header/--no-header", help="Whether a table has column names.")
    ] = None
    decimal: Annotated[str | None, Option(help="The decimal mark, '.' or ',', if unclear.")] = None
    sheet: Annotated[str | None, Option(help="The sheet of a workbook.")] = None
    directed: Annotated[
        bool | None, Option("--directed/--undirected", help="Override the file's direction.")
    ] = None
    node_label: Annotated[str | None, Option(help="The column of node labels, or 'none'.")] = None
    edge_label: Annotated[str | None, Option(help="The column of edge labels, or 'none'.")] = None

    def _load(self, reader: Any, source: str | None, wanted: type | None, **changes: Any) -> Any:
        """`--rejected` belongs to the data argument alone."""
        options = self._options() | changes
        rejected = options.pop("rejected", None) if source is None else None
        options = {k: v for k, v in options.items() if v is not None and k != "rejected"}
        source = self.data if source is None else source
        with warnings.catch_warnings(record=True) as caught:
            if os.path.lexists(source):
                data = reader(source, **options)
            elif names_a_dataset(source):
                data = _dataset(source.removeprefix(_DOWNLOAD), wanted, options)
            else:
                _refuse_missing(source)
        for text in (*data.notes, *(f"Warning: {warning.message}" for warning in caught)):
            note(in_command_words(text, vars(self)))
        if rejected is not None:
            if isinstance(data, nm.Graph):
                raise nm.InputError("--rejected applies only to a database.", file=source)
            nm.io.write_table(data.rejected, rejected)
        return data

    def _options(self) -> dict[str, Any]:
        options = {field.name: getattr(self, field.name) for field in fields(self)[1:]}
        options |= {name: False for name in _ROLES if options.get(name) == "none"}
        if options.get("endpoints") is not None:
            options["endpoints"] = options["endpoints"].split(",")
        return options | {"largest_fragment": options.get("largest_fragment") or None}


@dataclass(frozen=True)
class NetworkInput(_Input):
    nodes: Annotated[Path | None, Option(help="A table with a row for each node.")] = None
    endpoints: Annotated[
        str | None, Option(help="The columns that edges join.", metavar="SOURCE,TARGET")
    ] = None
    weight: Annotated[str | None, Option(help="The column of edge weights, or 'none'.")] = None
    time: Annotated[str | None, Option(help="The column of edge times, or 'none'.")] = None

    def load(self, source: str | None = None, **changes: Any) -> Any:
        """Read the data argument, or another source with the same options, and print its notes."""
        return self._load(nm.read_graph, source, nm.Graph, **changes)


@dataclass(frozen=True)
class DatabaseInput(_Input):
    target: Annotated[str | None, Option(help="The column of classes or values.")] = None
    smiles: Annotated[str | None, Option(help="The column of SMILES.")] = None
    largest_fragment: Annotated[
        bool, Option("--largest-fragment", help="Keep only the largest part of each molecule.")
    ] = False
    rejected: Annotated[
        Path | None, Option(help="Write the rows that gave no molecule to this table.")
    ] = None

    def load(self, source: str | None = None, **changes: Any) -> Any:
        """Read the data argument, or another source with the same options, and print its notes."""
        return self._load(nm.read_database, source, nm.GraphDatabase, **changes)


@dataclass(frozen=True)
class AnyInput(NetworkInput, DatabaseInput):
    def load(self, source: str | None = None, **changes: Any) -> Any:
        """Read a network or a database, whichever the source holds."""
        return self._load(nm.io.read, source, None, **changes)


def names_a_dataset(word: str) -> bool:
    """A download takes a prefix, so that a mistyped path is never sent anywhere."""
    return word.startswith(_DOWNLOAD) or word.lower() in map(str.lower, nm.datasets.BUNDLED)


def _refuse_missing(name: str) -> NoReturn:
    if not re.fullmatch(r"\w[\w-]*", name):
        raise nm.InputError("no such file or folder.", file=name)
    if similar := sorted(Path().glob(f"{name}.*")):
        raise nm.InputError(f"no such file or folder. Did you mean {similar[0]}?", file=name)
    raise nm.InputError(
        f"no such file or folder, and none of {', '.join(nm.datasets.BUNDLED)}. To download a "
        f"dataset of the TU collection, write {_DOWNLOAD}{name}.",
        file=name,
    )


def _dataset(name: str, wanted: type | None, options: dict[str, Any]) -> Any:
    for option in sorted(options.keys() - _ON_DATASETS):
        raise nm.InputError(f"{option}= applies only to files. Leave it out.", file=name)
    data = nm.datasets.load(name)
    if wanted is not None and not isinstance(data, wanted):
        needed = "one network" if wanted is nm.Graph else "a database of graphs"
        raise nm.InputError(f"this command needs {needed}. See netmine --help.", file=name)
    target = options.pop("target", None)
    if isinstance(data, nm.Graph):
        if target:
            raise nm.InputError("target= applies only to a database. Leave it out.", file=name)
        return nm.as_graph(data, **options)
    from netmine.core.graph import column_of

    return nm.as_database(data, column_of(data.table, target) if target else None, **options)
