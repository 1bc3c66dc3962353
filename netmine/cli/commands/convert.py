"""netmine convert: from one file format to another."""

import warnings
from pathlib import Path
from typing import Annotated

import typer

import netmine as nm
from netmine.cli.inputs import AnyInput
from netmine.cli.output import JsonFlag, Output, check_folder, note


def convert(
    data: AnyInput,
    out: Annotated[
        Path | None, typer.Argument(help="The file to write; its name tells the format.")
    ] = None,
    path: Annotated[Path | None, typer.Option("--output", "-o", help="The same as OUT.")] = None,
    to: Annotated[
        str | None, typer.Option(help="The format to write, if the name does not tell.")
    ] = None,
    nodes_out: Annotated[
        Path | None, typer.Option(help="A node table to write beside an edge table.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write a network or a database in another format.

    A network goes to .csv, .tsv, .graphml, .gexf, .gml, .json or .graph (METIS); a database to a
    folder or .zip (TU), .gspan, or .csv if it has SMILES.
    """
    destination = out or path
    if destination is None or (out and path):
        raise nm.InputError("Name one file to write: netmine convert IN OUT.")
    check_folder(destination)
    loaded = data.load()
    with warnings.catch_warnings(record=True) as caught:
        try:
            nm.write(loaded, destination, format=to, nodes=nodes_out)
        except nm.InputError as error:
            raise nm.InputError(_in_own_words(error)) from None
    for warning in caught:
        note(f"Warning: {_in_own_words(warning.message)}")
    graph = loaded if isinstance(loaded, nm.Graph) else loaded.graph
    counts = {} if graph is loaded else {"graphs": len(loaded)}
    counts |= {"nodes": graph.n_nodes, "edges": graph.n_edges}
    Output(as_json).show({"file": str(destination), **counts, "directed": graph.directed})


def _in_own_words(message: object) -> str:
    return str(message).replace("nodes=", "--nodes-out").replace("format=", "--to")
