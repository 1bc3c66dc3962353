"""Graphs that came from molecules, and fragments of them, as SMILES."""

import re
from typing import Any

from netmine.core.errors import InputError
from netmine.core.graph import Graph

_ATOM = re.compile(r"([A-Z][a-z]*|\*)(?:([+-])(\d*))?")
_UNBRACKETED = {"B", "C", "N", "O", "P", "S", "F", "Cl", "Br", "I", "*"}


def smiles_of(graph: Graph) -> str:
    """Return the canonical SMILES of a graph labelled with elements, charges and bond types.

    The graph may be any part of a molecule, such as a piece of an aromatic ring. It knows nothing
    of hydrogens, so none are written: the result suits a search better than a registry.

    >>> labels = {"node_labels": ["C", "C", "N+"], "edge_labels": ["aromatic", "single"]}
    >>> smiles_of(Graph.from_edges([(0, 1), (1, 2)], **labels))
    'cc[N+]'
    """
    from rdkit import Chem, rdBase

    with rdBase.BlockLogs():
        return Chem.MolToSmiles(to_molecule(graph))


def to_molecule(graph: Graph) -> Any:
    """Return an unsanitised RDKit molecule whose atoms are in the order of the nodes."""
    from rdkit import Chem, rdBase

    atoms = [None] * graph.n_nodes if graph.node_labels is None else graph.node_labels.tolist()
    bonds = [None] * len(graph.indices) if graph.edge_labels is None else graph.edge_labels.tolist()
    molecule = Chem.RWMol()
    with rdBase.BlockLogs():
        for label in atoms:
            molecule.AddAtom(_atom(label))
        for first, second, label in zip(
            graph.arc_sources().tolist(), graph.indices.tolist(), bonds, strict=True
        ):
            bond = getattr(Chem.BondType, str(label).upper(), None)
            if bond is None or first == second or graph.directed:
                raise InputError(f"The edge ({first}, {second}), labelled {label!r}, is no bond.")
            if first < second:
                molecule.AddBond(first, second, bond)  # an aromatic one marks its atoms too
    return molecule


def _atom(label: Any) -> Any:
    from rdkit import Chem

    parts = _ATOM.fullmatch(str(label))
    try:
        atom = Chem.Atom(parts[1] if parts else "?")
    except RuntimeError:
        raise InputError(f"The node label {label!r} is not an element with its charge.") from None
    if parts and parts[2]:
        atom.SetFormalCharge(int(parts[2] + (parts[3] or "1")))
    atom.SetNoImplicit(label not in _UNBRACKETED)
    return atom
