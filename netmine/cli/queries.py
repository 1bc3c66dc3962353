"""Graphs that are named on the command line, and the table rows of those that are found."""

import os
import re
from typing import Any

import netmine as nm
from netmine.cli.inputs import AnyInput, names_a_dataset

_SUFFIX = re.compile(r"\.(?!(?:Br|Cl|[bcnops])+$)[a-z]\w+$")  # a dot in SMILES joins fragments


def names_a_source(text: str) -> bool:
    """Tell whether a word is a dataset or a file, even a mistyped one."""
    return names_a_dataset(text) or os.path.lexists(text) or bool(_SUFFIX.search(text))


def is_smiles(text: str) -> bool:
    """Tell SMILES also from the mistyped name of a folder."""
    if names_a_source(text):
        return False
    if not re.fullmatch(r"\w[\w-]*", text):
        return True
    from rdkit import Chem, rdBase

    with rdBase.BlockLogs():
        return Chem.MolFromSmiles(text, sanitize=False) is not None


def load_other(data: AnyInput, source: str) -> Any:
    """Read a second source, with the first one's direction, and its labels where present."""
    other = AnyInput(source, directed=data.directed).load()
    graph = other if isinstance(other, nm.Graph) else other.graph
    chosen = {
        "node_label": (data.node_label, graph.nodes),
        "edge_label": (data.edge_label, graph.edges),
    }
    roles: dict[str, Any] = {
        role: name != "none" and name
        for role, (name, table) in chosen.items()
        if name == "none" or name in table
    }
    return (nm.as_graph if other is graph else nm.as_database)(other, **roles)


def rows_of(database: Any, positions: Any) -> Any:
    """Return a row for each of these graphs: its position, its columns and its target."""
    rows = database.table.drop(columns="graph", errors="ignore")
    if database.targets is not None and database.columns is None:
        rows["target"] = database.targets
    return rows.iloc[positions].reset_index(names="graph")
